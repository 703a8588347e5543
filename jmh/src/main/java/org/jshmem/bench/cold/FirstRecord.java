package org.jshmem.bench.cold;

import org.jshmem.Mailbox;
import org.jshmem.Shmem;

/** The time that PE 0 takes to send itself a job's first record and to read it, after a first message of fields. */
public final class FirstRecord {
    private record Trade(long id, double price, int shares, String symbol) {}

    private static long sum;

    private FirstRecord() {}

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            Mailbox mailbox = shmem.allocMailbox(
                    message -> sum += sum == 0 ? message.getLong() : message.getRecord(Trade.class).id);
            if (shmem.myPe() == 0) {
                mailbox.to(0).putLong(1).send();
                mailbox.receive();
                long start = System.nanoTime();
                mailbox.send(0, new Trade(2, 1.5, 100, "ABC"));
                mailbox.receive();
                long nanos = System.nanoTime() - start;
                if (sum != 3) {
                    throw new AssertionError("wrong result");
                }
                System.out.println("nanos\t" + nanos);
            }
            mailbox.free();
        }
    }
}
