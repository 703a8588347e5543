package org.jshmem.bench.messages;

import org.jshmem.Mailbox;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** Small {@link Traffic} through a mailbox as a record, and as the same four fields put and got one by one. */
public final class RecordTraffic extends Traffic {
    private record Quad(long a, long b, long c, long d) {}

    private final Mailbox mailbox;

    private RecordTraffic(Pe pe, boolean asRecord) {
        super(pe);
        mailbox = pe.shmem.allocMailbox(asRecord ? this::readRecord : this::readFields);
        pe.atEnd(mailbox::free);
    }

    public static Workload recordRate(Pe pe) {
        RecordTraffic traffic = new RecordTraffic(pe, true);
        return traffic.between(traffic::streamRecords, traffic::consume, false);
    }

    public static Workload fieldsRate(Pe pe) {
        RecordTraffic traffic = new RecordTraffic(pe, false);
        return traffic.between(traffic::streamFields, traffic::consume, false);
    }

    public static Workload recordRoundTrip(Pe pe) {
        RecordTraffic traffic = new RecordTraffic(pe, true);
        return traffic.between(traffic::exchangeRecords, traffic::exchangeRecords, true);
    }

    public static Workload fieldsRoundTrip(Pe pe) {
        RecordTraffic traffic = new RecordTraffic(pe, false);
        return traffic.between(traffic::exchangeFields, traffic::exchangeFields, true);
    }

    private void streamRecords(long first, int n) {
        for (int i = 0; i < n; i++) {
            sendRecord(first + i);
        }
        mailbox.flush();
    }

    private void streamFields(long first, int n) {
        for (int i = 0; i < n; i++) {
            sendFields(first + i);
        }
        mailbox.flush();
    }

    /** PE 1 waits before it sends, and PE 0 afterwards. */
    private void exchangeRecords(long first, int n) {
        for (long i = first; i < first + n; i++) {
            pollUntil(i + pe.me);
            sendRecord(i);
            mailbox.flush();
        }
        pollUntil(first + n);
    }

    private void exchangeFields(long first, int n) {
        for (long i = first; i < first + n; i++) {
            pollUntil(i + pe.me);
            sendFields(i);
            mailbox.flush();
        }
        pollUntil(first + n);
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

    private void sendRecord(long i) {
        mailbox.send(1 - pe.me, new Quad(i, i + 1, i + 2, i + 3));
    }

    private void sendFields(long i) {
        mailbox.to(1 - pe.me)
                .putLong(i)
                .putLong(i + 1)
                .putLong(i + 2)
                .putLong(i + 3)
                .send();
    }

    private void readRecord(Mailbox.Message message) {
        Quad quad = message.getRecord(Quad.class);
        checkSmall(quad.a, quad.b, quad.c, quad.d);
    }

    private void readFields(Mailbox.Message message) {
        checkSmall(message.getLong(), message.getLong(), message.getLong(), message.getLong());
    }
}
