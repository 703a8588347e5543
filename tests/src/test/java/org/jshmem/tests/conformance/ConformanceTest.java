package org.jshmem.tests.conformance;

import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestClassOrder;

/**
 * The conformance suite, by the chapters of the OpenSHMEM specification. They are nested in one class so that they share
 * its four jobs. To run one, name it: {@code -Dtest='ConformanceTest$Teams'}.
 */
@TestClassOrder(ClassOrderer.OrderAnnotation.class)
class ConformanceTest {
    @Nested
    class Setup extends SetupChapter {}

    @Nested
    class Memory extends MemoryChapter {}

    @Nested
    class LocalAccess extends LocalAccessChapter {}

    @Nested
    class Teams extends TeamsChapter {}

    @Nested
    class Contexts extends ContextsChapter {}

    @Nested
    class RemoteAccess extends RemoteAccessChapter {}

    @Nested
    class RemoteRefusals extends RemoteRefusalsChapter {}

    @Nested
    class Atomics extends AtomicsChapter {}

    @Nested
    class Signalling extends SignallingChapter {}

    @Nested
    class Collectives extends CollectivesChapter {}

    @Nested
    class LargeArrays extends LargeArraysChapter {}

    @Nested
    class CollectiveRefusals extends CollectiveRefusalsChapter {}

    @Nested
    class Ragged extends RaggedChapter {}

    @Nested
    class TeamFiles extends FilesChapter {}

    @Nested
    class Records extends RecordsChapter {}

    @Nested
    class MailboxRecords extends MailboxRecordsChapter {}

    @Nested
    class Lines extends LinesChapter {}

    @Nested
    class GlobalArrays extends GlobalArraysChapter {}

    @Nested
    class ForEach extends ForEachChapter {}

    @Nested
    class Domains extends DomainChapter {}

    @Nested
    class DomainRefusals extends DomainRefusalsChapter {}

    @Nested
    class Waiting extends WaitingChapter {}

    @Nested
    class Locks extends LocksChapter {}

    @Nested
    class Ordering extends OrderingChapter {}

    @Nested
    class Mailboxes extends MailboxChapter {}

    @Nested
    class MailboxRefusals extends MailboxRefusalsChapter {}

    @Nested
    class MailboxPeers extends MailboxPeersChapter {}

    @Nested
    class SeveralMailboxes extends SeveralMailboxesChapter {}

    @Nested
    class MailboxTraffic extends MailboxTrafficChapter {}

    /** Before any virtual thread, as {@link Deadlock} is. */
    @Nested
    @Order(1)
    class MailboxDeadlock extends MailboxDeadlockChapter {}

    @Nested
    class Threads extends ThreadsChapter {}

    /** First, because once a JVM has run a virtual thread the library cannot prove that all its threads wait. */
    @Nested
    @Order(0)
    class Deadlock extends DeadlockChapter {}

    @Nested
    class Endurance extends EnduranceChapter {}

    /** Last, so that the JIT has seen every type, operator and kind of buffer. */
    @Nested
    @Order(Integer.MAX_VALUE)
    class Garbage extends GarbageChapter {}
}
