package org.jshmem.bench.messages;

import org.jshmem.Mailbox;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** {@link Traffic} through a mailbox of the default capacity. */
public final class MailboxTraffic extends Traffic {
    private final Mailbox mailbox;

    private MailboxTraffic(Pe pe, boolean small) {
        super(pe);
        mailbox = pe.shmem.allocMailbox(small ? this::readSmall : this::readLarge);
        pe.atEnd(mailbox::free);
    }

    public static Workload roundTrip(Pe pe) {
        MailboxTraffic traffic = new MailboxTraffic(pe, true);
        return traffic.between(traffic::ping, traffic::pong, true);
    }

    public static Workload smallRate(Pe pe) {
        MailboxTraffic traffic = new MailboxTraffic(pe, true);
        return traffic.between(traffic::streamSmall, traffic::consume, false);
    }

    public static Workload smallTryRate(Pe pe) {
        MailboxTraffic traffic = new MailboxTraffic(pe, true);
        return traffic.between(traffic::tryStreamSmall, traffic::consume, false);
    }

    public static Workload largeRate(Pe pe) {
        MailboxTraffic traffic = new MailboxTraffic(pe, false);
        return traffic.between(traffic::streamLarge, traffic::consume, false);
    }

    private void ping(long first, int n) {
        for (long i = first; i < first + n; i++) {
            sendSmall(1, i);
            mailbox.flush();
            pollUntil(i + 1);
        }
    }

    private void pong(long first, int n) {
        for (long i = first; i < first + n; i++) {
            pollUntil(i + 1);
            sendSmall(0, i);
            mailbox.flush();
        }
    }

    private void streamSmall(long first, int n) {
        for (int i = 0; i < n; i++) {
            sendSmall(1, first + i);
        }
        mailbox.flush();
    }

    private void tryStreamSmall(long first, int n) {
        for (int i = 0; i < n; i++) {
            while (!mailbox.trySend(1, numberedSmall(first + i), 0, SMALL_BYTES)) {
                idle();
            }
        }
        mailbox.flush();
    }

    private void streamLarge(long first, int n) {
        for (int i = 0; i < n; i++) {
            mailbox.send(1, numberedLarge(first + i), 0, LARGE_BYTES);
        }
        mailbox.flush();
    }

    private void consume(long first, int n) {
        pollUntil(first + n);
    }

    private void pollUntil(long count) {
        while (received < count) {
            if (mailbox.poll() == 0) {
                idle();
            }
        }
    }

    private void sendSmall(int target, long i) {
        mailbox.send(target, numberedSmall(i), 0, SMALL_BYTES);
    }

    private void readSmall(Mailbox.Message message) {
        checkSmall(message.getLong(), message.getLong(), message.getLong(), message.getLong());
    }

    private void readLarge(Mailbox.Message message) {
        message.get(large, 0, LARGE_BYTES);
        checkLarge();
    }
}
