<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<@file "org.jshmem" "Shmem" "Shmem"/>

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.Version;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.mailbox.MailboxLayout;
import org.jshmem.internal.mailbox.Mailboxes;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.session.Allocations;
import org.jshmem.internal.session.Lifecycle;
import org.jshmem.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * A PE's handle on its job. All methods are thread-safe.
 *
 * {@snippet :
 * try (Shmem shmem = Shmem.init()) {
 *     LongArray hits = shmem.allocLongs(1);
 *     hits.on(0).atomicInc(0);
 *     shmem.barrierAll();
 *     if (shmem.myPe() == 0) {
 *         shmem.printf("%d PEs were here", hits.get(0));
 *     }
 * }
 * }
 *
 * <p>Allocations are collectives of the world: every PE makes them, in one order and with equal arguments. If there is
 * no room, every PE gets an {@link OutOfSymmetricMemoryException}.
 */
public final class Shmem implements AutoCloseable {
    /** Guards the static fields. The outermost init holds it while it waits, when no handle is open to be closed. */
    private static final Object LOCK = new Object();

    private static @Nullable Lifecycle lifecycle;

    /** The handle that began the present session, whose objects all handles share. */
    private static volatile @Nullable Shmem outermost;

    private static int openHandles;

    private final Session session;
    private final Team world;
    private final Team shared;
    private final Context defaultContext;
    private final StoreCounter storeCounter;
    private final Mailboxes mailboxes;

    /** Written under this object's lock. A thread that races with the last close fails on the objects' own checks. */
    private boolean closed;

    private Shmem(Session session) {
        this.session = session;
        world = new Team(session.world(), session.slots(), session.staging());
        shared = new Team(session.shared(), session.slots(), session.staging());
        defaultContext = new Context(world, true);
        storeCounter = new StoreCounter(session.world(), session.allocations(), null);
        mailboxes = new Mailboxes(session.world(), session.allocations());
    }

    private Shmem(Shmem outermost) {
        session = outermost.session;
        world = outermost.world;
        shared = outermost.shared;
        defaultContext = outermost.defaultContext;
        storeCounter = outermost.storeCounter;
        mailboxes = outermost.mailboxes;
    }

    /**
     * Joins the job: the launcher's, the one that {@link #join} or the variable {@code JSHMEM_JOIN} names, that of
     * the tasks of {@code mpirun}, {@code mpiexec} or {@code srun}, or else a job of one PE. Calls nest, and only the
     * outermost waits for the other PEs. After the last {@link #close} it starts afresh.
     * C: {@code shmem_init}, {@code shmem_init_thread}.
     *
     * @return a handle of its own, to be closed
     */
    public static Shmem init() {
        Shmem shmem;
        synchronized (LOCK) {
            if (outermost != null) {
                shmem = new Shmem(outermost);
            } else {
                if (lifecycle == null) {
                    lifecycle = Lifecycle.attach(name(), majorVersion(), minorVersion());
                }
                shmem = new Shmem(lifecycle.start());
                outermost = shmem;
            }
            openHandles++;
        }
        Listeners.load();
        return shmem;
    }

    /**
     * As {@link #init}, for JVMs of one user on one host that were started in any way and in any order. It waits for
     * all of them, however long that takes. The name is free for another job once they have met.
     *
     * <p>A JVM stays in its first job until it ends: a later {@code init}, or an equal {@code join}, opens that job
     * again. Once a PE has ended without {@link #close}, untimed waits that may be for it throw {@link
     * DeadlockException}. Waits are fastest if every JVM has {@code --enable-native-access}. C has no such call.
     *
     * @param name what all the job's PEs call it; at most 72 bytes in UTF-8
     * @param pe this PE's number, from 0
     * @param pes the number of PEs
     * @return a handle of its own, to be closed
     * @throws ShmemException if the number is taken, or those that have come gave another {@code pes}; it names them
     * @throws IllegalStateException if this JVM is in another job
     */
    public static Shmem join(String name, int pe, int pes) {
        Lifecycle.join(name, pe, pes, null);
        return init();
    }

    /**
     * As {@link #join(String, int, int)}, with a limit on the wait for the others to come.
     *
     * @return a handle of its own, to be closed
     * @throws ShmemException also if the time runs out; this JVM is then in no job, and may try again
     */
    public static Shmem join(String name, int pe, int pes, Duration timeout) {
        Lifecycle.join(name, pe, pes, Objects.requireNonNull(timeout, "timeout"));
        return init();
    }

    /** {@return whether a handle is open in this JVM} C: {@code shmem_query_initialized}. */
    public static boolean isInitialized() {
        return outermost != null;
    }

    /** {@return {@code JShmem} and its version} C: {@code shmem_info_get_name}. */
    public static String name() {
        return "JShmem " + Version.RELEASE;
    }

    /** {@return the major version of OpenSHMEM that is implemented} C: {@code shmem_info_get_version}. */
    public static int majorVersion() {
        return 1;
    }

    /** {@return the minor version of OpenSHMEM that is implemented} C: {@code shmem_info_get_version}. */
    public static int minorVersion() {
        return 6;
    }

    /**
     * Completes this PE's operations and closes this handle. It waits for no PE, and a second call does nothing. The last
     * close ends the use of this PE's arrays, teams and locks; other PEs can go on using its copies. C's {@code
     * shmem_finalize} is {@link #barrierAll} and then this.
     *
     * <p>The last close also flushes what fits of every {@link Mailbox}. Messages that are never handled fail the job.
     *
     * @throws ShmemException after closing, if it finds such messages and no launcher is there to report them
     */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            if (ThisPe.OBSERVED) {
                Observers.OBSERVER.quiet(0);
            }
            Peer.quiet();
        } finally { // A close that has failed cannot be tried again, so it must not stop halfway.
            synchronized (LOCK) {
                if (--openHandles == 0) {
                    outermost = null;
                    try {
                        mailboxes.close();
                    } finally {
                        session.close();
                    }
                }
            }
        }
    }

    /** {@return this PE's number, from 0} C: {@code shmem_my_pe}. */
    public int myPe() {
        open("myPe");
        return ThisPe.NUMBER;
    }

    /** {@return the number of PEs} C: {@code shmem_n_pes}. */
    public int nPes() {
        open("nPes");
        return ThisPe.PES;
    }

    /**
     * {@return false once a PE has closed, exited or died} It learns of that within 2 s. It never waits, and is cheap
     * enough for a loop. C has no such call.
     *
     * @param pe a world number
     * @throws IllegalArgumentException if there is no such PE
     */
    public boolean isAlive(int pe) {
        open("isAlive");
        Checks.pe("isAlive", pe, ThisPe.PES);
        return !session.epoch().hasLeft(pe);
    }

    /** {@return the team of all PEs} C: {@code SHMEM_TEAM_WORLD}. */
    public Team world() {
        return open("world").world;
    }

    /** {@return the team of the PEs that share memory: those of this host} C: {@code SHMEM_TEAM_SHARED}. */
    public Team shared() {
        return open("shared").shared;
    }
<#list types as type>

    /** {@return a new symmetric array of zeroes, aligned to 64 bytes} C: {@code shmem_malloc}, {@code shmem_calloc}. */
    public ${type.T}Array alloc${type.T}s(long length) {
        open("alloc${type.T}s");
        return allocAligned${type.T}s(length, Allocation.DEFAULT_ALIGNMENT);
    }

    /** {@return a new symmetric array of zeroes, aligned to a power of two up to 16 MiB} C: {@code shmem_align}. */
    public ${type.T}Array allocAligned${type.T}s(long length, long alignmentBytes) {
        Allocations allocations = open("allocAligned${type.T}s").session.allocations();
        Element element = Element.${type.t?upper_case};
        return new ${type.T}Array(allocations, allocations.array(element, length, alignmentBytes), true);
    }

    /**
     * {@return a new global array of zeroes} Its largest share counts against every PE's heap. C has no such call.
     *
     * @param length the number of elements, in all shares together
     */
    public Global${type.T}s allocGlobal${type.T}s(long length) {
        return new Global${type.T}s(open("allocGlobal${type.T}s").session, length);
    }
</#list>

    /** {@return the bytes of the live arrays, on each PE} Nothing else counts. C has no such call. */
    public long heapUsed() {
        return open("heapUsed").session.heap().used();
    }

    /** {@return an estimate, from every limit in force, of the bytes that each PE can still allocate} */
    public long heapAvailable() {
        return open("heapAvailable").session.heap().available();
    }

    /** {@return a new lock for the whole job} C: {@code shmem_calloc} of one {@code long}. */
    public GlobalLock allocLock() {
        return GlobalLock.allocate(open("allocLock").session.allocations(), 1).getFirst();
    }

    /** {@return new locks, each of which is freed by itself} C: {@code shmem_calloc} of that many {@code long}s. */
    public List<GlobalLock> allocLocks(int count) {
        return GlobalLock.allocate(open("allocLocks").session.allocations(), count);
    }

    /** {@return a new counter of signalling stores, with a copy on every PE} Titanium has these; C does not. */
    public StoreCounter allocStoreCounter() {
        Allocations allocations = open("allocStoreCounter").session.allocations();
        return new StoreCounter(session.world(), allocations, allocations.counter());
    }

    /** {@return the job's built-in counter of signalling stores} A library should allocate its own. */
    public StoreCounter storeCounter() {
        return open("storeCounter").storeCounter;
    }

    /**
     * {@return a new mailbox, with room for 256 KiB from each PE, and for 2 MiB in all beyond 8 PEs} Each PE gives its
     * own handler. C has no such call.
     */
    public Mailbox allocMailbox(Mailbox.Handler handler) {
        return allocMailbox(handler, MailboxLayout.defaultCapacity());
    }

    /**
     * {@return a new mailbox} The capacity is the room on each PE, from 4 KiB. The senders have equal shares, and it is
     * raised to give each 4 KiB.
     */
    public Mailbox allocMailbox(Mailbox.Handler handler, long capacityBytes) {
        return new Mailbox(open("allocMailbox").mailboxes, handler, capacityBytes);
    }

    /**
     * {@return a new domain, cut among all PEs} It holds no points itself, and does not count against the heap's cap.
     *
     * @param shape equal on all PEs
     * @throws IllegalArgumentException on every PE, if the shape's parts do not multiply to the number of PEs, or if
     *     each cut leaves a block that is narrower than its halo or too large for a Java array
     */
    public Domain allocDomain(Domain.Shape shape) {
        return new Domain(open("allocDomain").session, shape);
    }

    /** {@return the context of the calls that name none} C: {@code SHMEM_CTX_DEFAULT}. */
    public Context defaultContext() {
        return open("defaultContext").defaultContext;
    }

    /** {@return a new context with the world's PE numbers} C: {@code shmem_ctx_create}. */
    public Context createContext(Context.Option... options) {
        return open("createContext").world.createContext(options);
    }

    /** Returns once every PE has called, and all their earlier writes are visible. C: {@code shmem_barrier_all}. */
    public void barrierAll() {
        open("barrierAll").world.barrier();
    }

    /** Returns once every PE has called, and their earlier plain stores are visible. C: {@code shmem_sync_all}. */
    public void syncAll() {
        open("syncAll").world.sync();
    }

    /** Makes earlier puts, atomics and plain stores reach a PE before later ones. C: {@code shmem_fence}. */
    public void fence() {
        open("fence");
        Context.fenceNow(0);
    }

    /** Makes earlier operations visible to every PE before any later access. C: {@code shmem_quiet}. */
    public void quiet() {
        open("quiet");
        Context.quietNow(0);
    }

    /** As {@link #quiet()}, for the operations aimed at some PEs. C: {@code shmem_pe_quiet}. */
    public void quiet(int... pes) {
        open("quiet").defaultContext.quiet(pes);
    }

    /**
     * Ends every PE, and never returns. The job's exit status is the low 8 bits of this one, or 1 if only they are 0.
     * C: {@code shmem_global_exit}.
     */
    public void globalExit(int status) {
        Lifecycle.globalExit(status);
    }

    /**
     * Prints one whole, flushed line on standard output, after {@code PE <n>: }. The format is {@link String#format}'s.
     * C has only {@code printf}.
     */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of every user's.
    public void printf(String format, Object... args) {
        String text = "PE " + myPe() + ": " + String.format(format, args);
        System.out.print(text.endsWith("\n") ? text : text + "\n");
        System.out.flush();
    }

    /**
     * Pauses this PE's {@link ShmemListener}s with 0 or less, and resumes them with more. C: {@code shmem_pcontrol}.
     */
    public void pcontrol(int level) {
        open("pcontrol");
        Listeners.pcontrol(level);
    }

    private Shmem open(String call) {
        if (closed) {
            throw Epoch.closed(call);
        }
        return this;
    }
}
