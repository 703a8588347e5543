package org.jshmem.internal.jit;

import java.util.ArrayList;
import java.util.List;

/**
 * The methods that make up a call on one element, or the send of one number. The JIT must inline them wherever they are called.
 *
 * <p>Left to itself, C2 inlines only where the caller's profile shows frequent calls. When it compiles a program's loop
 * before that profile is mature, which is a matter of timing, the calls stay calls for good, and the loop is about twelve
 * times slower. Only a method of up to 6 bytes is exempt, and the JDK's own annotation counts only in the JDK.
 */
public final class HotMethods {
    /** Tells a PE that its command line has the {@link #jvmOptions}. */
    static final String PROPERTY = "jshmem.internal.inlines";

    /** As {@code -XX:CompileCommand} takes them. A star can stand only at either end of a class's or a method's name. */
    public static final List<String> PATTERNS = List.of(
            "org.jshmem.*::get",
            "org.jshmem.*::set",
            "org.jshmem.*::put",
            "org.jshmem.*::on",
            "org.jshmem.*::atomic*",
            "org.jshmem.*::checkedAddress",
            "org.jshmem.*::checkedStoreAddress",
            "org.jshmem.*::checkElement",
            "org.jshmem.*::observeFetched",
            "org.jshmem.GlobalArray::targetOf",
            "org.jshmem.GlobalArray::isOwn",
            "org.jshmem.heap.ThisPe::isFar",
            "org.jshmem.internal.listener.Listeners::before",
            "org.jshmem.internal.listener.Listeners::after",
            "org.jshmem.Mailbox::send",
            "org.jshmem.Mailbox::trySend",
            "org.jshmem.internal.memory.Checks::pe",
            "org.jshmem.internal.mailbox.Sender::send",
            "org.jshmem.internal.mailbox.Sender::trySend",
            "org.jshmem.internal.mailbox.Sender::checkSender",
            "org.jshmem.internal.mailbox.Sender::isWriting",
            "org.jshmem.internal.mailbox.Sender::announce",
            "org.jshmem.internal.mailbox.Sender::endSend",
            "org.jshmem.internal.mailbox.Ownership::check",
            "org.jshmem.internal.mailbox.Outboxes::to",
            "org.jshmem.internal.mailbox.Outbox::fits",
            "org.jshmem.internal.mailbox.Outbox::reserve",
            "org.jshmem.internal.mailbox.Outbox::hasReserved",
            "org.jshmem.internal.mailbox.Outbox::addFitting",
            "org.jshmem.internal.mailbox.Outbox::commit",
            "org.jshmem.internal.mailbox.Link::accepts",
            "org.jshmem.atomics.Addresses::*",
            "org.jshmem.atomics.RawMemory::*",
            "org.jshmem.atomics.Peer::*",
            "org.jshmem.atomics.*::*AtAddress",
            "org.jshmem.atomics.*::*Opaque",
            "org.jshmem.atomics.*::fetch*",
            "org.jshmem.atomics.*::swap",
            "org.jshmem.atomics.*::compareSwap");

    /**
     * The waits and the slow paths, which the JIT must compile once and not again inside every caller. While the JIT
     * compiles, it has a PE's CPU. A loop that holds them takes half a second to compile, and again after each rare branch.
     */
    public static final List<String> NEVER_INLINED = List.of(
            "org.jshmem.atomics.sync.Wait::await",
            "org.jshmem.atomics.sync.Wait::block",
            "org.jshmem.atomics.sync.Rendezvous::meet",
            "org.jshmem.atomics.sync.FlatRendezvous::isOver",
            "org.jshmem.internal.waiting.ElementWait::isOver",
            "org.jshmem.internal.waiting.ElementWait::await",
            "org.jshmem.internal.mailbox.Outbox::makeRoom",
            "org.jshmem.internal.mailbox.Endpoint::awaitRoom",
            "org.jshmem.internal.mailbox.Endpoint::finish",
            "org.jshmem.ucx.UcxTransport::add",
            "org.jshmem.ucx.Streams::flush",
            "org.jshmem.ucx.Streams::flushAll",
            "org.jshmem.ucx.Streams::poll");

    private HotMethods() {}

    /** The options with which HotSpot follows both lists. */
    public static List<String> jvmOptions() {
        List<String> options = new ArrayList<>(List.of("-D" + PROPERTY + "=true", "-XX:CompileCommand=quiet"));
        for (String pattern : PATTERNS) {
            options.add("-XX:CompileCommand=inline," + pattern);
        }
        for (String method : NEVER_INLINED) {
            options.add("-XX:CompileCommand=dontinline," + method);
        }
        return options;
    }
}
