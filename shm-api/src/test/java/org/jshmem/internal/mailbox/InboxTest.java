package org.jshmem.internal.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.atomics.Words;
import org.junit.jupiter.api.Test;

class InboxTest {
    /** A thread that waits in another mailbox may look at this one just after its memory has been freed and reused. */
    @Test
    void doorbellBitsOfNoSenderAreNoFrame() throws ReflectiveOperationException {
        try (Shmem shmem = Shmem.init()) {
            Field field = Mailbox.class.getDeclaredField("endpoint");
            field.setAccessible(true);
            Endpoint endpoint = (Endpoint) field.get(shmem.allocMailbox(_ -> {}));
            long doorbell = endpoint.ledger.place() + MailboxLayout.DOORBELL_OFFSET;

            Words.set(doorbell, -1);

            assertThat(endpoint.inbox.hasFrame()).isFalse();
        }
    }
}
