<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<@file "org.jshmem" "Mailbox" "Mailbox"/>

import java.lang.foreign.ValueLayout;
import java.time.Duration;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.mailbox.Endpoint;
import org.jshmem.internal.mailbox.MessageReader;
import org.jshmem.internal.mailbox.MessageWriter;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.session.Allocations;
import org.jshmem.internal.team.TeamState;
import org.jshmem.internal.waiting.LocalWait;

/**
 * Messages between PEs: batched for speed, at once on {@link #flush}, with back-pressure and a known end. OpenSHMEM has
 * no such calls; bale's Conveyors and YGM are the models.
 *
 * {@snippet :
 * Map<String, Long> counts = new HashMap<>();
 * Mailbox words = shmem.allocMailbox(message -> counts.merge(message.getString(), message.getLong(), Long::sum));
 * for (String word : myWords) {
 *     words.to(Math.floorMod(word.hashCode(), shmem.nPes())).putString(word).putLong(1).send();
 * }
 * words.finish(); // Every PE's counts are now complete.
 * }
 *
 * <p><b>Delivery.</b> Each message is handled exactly once, and those from one PE to another in the order sent. The
 * handler sees what the sender had put on that PE before it sent the message.
 *
 * <p><b>Handlers</b> run only inside this mailbox's {@code poll}, {@code receive}, {@code finish} and {@code free}, and
 * inside a {@code send} or {@code flush} that finds no room. They run on the calling thread and are never nested. A
 * handler may send and flush, on any mailbox, and then never waits: what finds no room is kept in the Java heap.
 *
 * <p><b>A handler's exception</b> comes out of the call that ran it, and the mailbox stays usable. That message counts
 * as handled, and one that the handler had started but not sent is dropped. A {@code send} that is interrupted so, or
 * by a {@link DeadlockException}, has sent its whole message: do not send it again.
 *
 * <p><b>Threads.</b> A mailbox belongs to the thread that first uses it, until {@link #finish} returns. Any other gets
 * an {@link IllegalStateException}, as does a handler that calls {@code poll}, {@code receive}, {@code finish} or
 * {@code free}.
 *
 * <p>A wait that can no longer end throws {@link DeadlockException}. A PE that closes with messages that it has not
 * flushed or handled says so on standard error.
 */
public final class Mailbox {
    /** What a PE does with each message that it is sent. */
    @FunctionalInterface
    public interface Handler {
        /**
         * Handles one message.
         *
         * @param message valid only until this returns; it need not be read to its end
         */
        void handle(Message message);
    }

    private final Endpoint endpoint;
    private final Writer programsWriter;
    private final Writer handlersWriter;
    private final Message message;

    Mailbox(TeamState world, Allocations allocations, Handler handler, long capacityBytes) {
        endpoint = Endpoint.allocate(world, allocations, capacityBytes, handler == null ? null : new Delivery(handler));
        programsWriter = new Writer(endpoint.programsWriter);
        handlersWriter = new Writer(endpoint.handlersWriter);
        message = new Message(this, endpoint.reader);
    }

    /**
     * Starts a message. No other may be started or sent until its {@link Writer#send}, except by a handler.
     *
     * @param pe the target's world number, which may be the caller's
     * @return the message's writer, an object that is reused
     */
    public Writer to(int pe) {
        return endpoint.begin(pe) ? handlersWriter : programsWriter;
    }

    /**
     * Sends a message of one {@code long}, as {@link Writer#send} does.
     *
     * @param pe the target's world number
     * @param value what {@link Message#getLong} will return
     */
    public void send(int pe, long value) {
        endpoint.send(pe, value);
    }

    /**
     * Sends a message of bytes, as {@link Writer#send} does. They have been copied before any handler runs.
     *
     * @param pe the target's world number
     * @param source holds the bytes
     * @param from the index of the first
     * @param count how many, from 0 to 1 GiB
     */
    public void send(int pe, byte[] source, int from, int count) {
        endpoint.send(pe, source, from, count);
    }

    /**
     * Lets every target see what was sent so far. While one has no room, it handles messages and waits; a handler's
     * call flushes only what fits.
     */
    public void flush() {
        endpoint.flush();
    }

    /**
     * Handles what has arrived, and flushes what fits. It never waits.
     *
     * @return the number of messages handled
     */
    public int poll() {
        return endpoint.poll();
    }

    /**
     * Flushes, waits until it has handled at least one message, and flushes what fits of the handlers' sends.
     *
     * @return the number of messages handled
     */
    public int receive() {
        return endpoint.receive(Wait.FOREVER);
    }

    /**
     * As {@link #receive()}, for a limited time.
     *
     * @param timeout how long to wait, for room and for a message together
     * @return the number of messages handled; 0 if the time ran out first
     */
    public int receive(Duration timeout) {
        return endpoint.receive(LocalWait.nanosOf(timeout));
    }

    /**
     * Handles messages until every PE has called it and every message, those sent by handlers too, has been handled; a
     * collective of the world. What any PE or handler wrote before is then visible to all, as after a barrier. The
     * mailbox can be used again, and no message sent afterwards is handled inside a peer's present call.
     *
     * <p>If a handler throws, this PE has not finished, and the others go on waiting for it. It may send more, and must
     * call this or {@link #free} again before any other collective of the world.
     */
    public void finish() {
        endpoint.finish("finish");
    }

    /** Calls {@link #finish}, and frees the mailbox; a collective of the world. */
    public void free() {
        endpoint.free();
    }

    private final class Delivery implements Runnable {
        private final Handler handler;

        Delivery(Handler handler) {
            this.handler = handler;
        }

        @Override
        public void run() {
            handler.handle(message);
        }
    }

    /**
     * A message that is being written, of 0 bytes to 1 GiB. No {@code put} waits or runs a handler. One that throws has
     * added nothing, and the message may then be continued, or given up by starting another.
     */
    public static final class Writer {
        private final MessageWriter writer;

        private Writer(MessageWriter writer) {
            this.writer = writer;
        }
<#list types as type>

        /**
         * Adds a number.
         *
         * @param value what {@link Message#get${type.T}} will return
         * @return this writer
         */
        public Writer put${type.T}(${type.t} value) {
            writer.put${type.word?cap_first}("put${type.T}", ${toBits(type, "value")});
            return this;
        }
</#list>

        /**
         * Adds a string. It takes four bytes, and one for each char, or two if any is beyond Latin-1.
         *
         * @param value what {@link Message#getString} will return
         * @return this writer
         */
        public Writer putString(String value) {
            writer.putString(value);
            return this;
        }
<#list types as type>

        /**
         * Adds elements of an array, as that many calls of {@link #put${type.T}} would. Their count is not added.
         *
         * @param source holds the elements
         * @param from the index of the first
         * @param count how many
         * @return this writer
         */
        public Writer put(${type.t}[] source, int from, int count) {
            writer.put(source, source == null ? 0 : source.length, from, count, ${layout(type)});
            if (ThisPe.OBSERVED) {
                Observers.used("Writer.put", false, source, from, count);
            }
            return this;
        }
</#list>

        /**
         * Sends the message. It may stay in a batch until the mailbox is flushed. While the target has no room, this
         * handles the caller's own messages and waits, unless a handler has called it.
         */
        public void send() {
            writer.send();
        }
    }

    /**
     * The message that a handler is given, to be read in the order written. A read past its end throws {@link
     * IndexOutOfBoundsException} and reads nothing. The object is reused, and valid only inside the handler.
     */
    public static final class Message {
        private final Mailbox mailbox;
        private final MessageReader reader;

        private Message(Mailbox mailbox, MessageReader reader) {
            this.mailbox = mailbox;
            this.reader = reader;
        }

        /** {@return the mailbox that it came to, for a handler that answers or forwards} */
        public Mailbox mailbox() {
            return mailbox;
        }

        /** {@return the sender's world number} */
        public int source() {
            return reader.source();
        }

        /** {@return the bytes that have not been read} */
        public int remaining() {
            return reader.remaining();
        }
<#list types as type>

        /** {@return the next {@code ${type.t}}} */
        public ${type.t} get${type.T}() {
            return ${fromBits(type, 'reader.get${type.word?cap_first}("get${type.T}")')};
        }
</#list>

        /** {@return the next string} */
        public String getString() {
            return reader.getString();
        }
<#list types as type>

        /**
         * Reads the next elements into an array.
         *
         * @param dest gets the elements
         * @param from the index of the first
         * @param count how many
         */
        public void get(${type.t}[] dest, int from, int count) {
<#if type.t == "byte">
            reader.get(dest, from, count);
<#else>
            reader.get(dest, dest.length, from, count, ${layout(type)});
</#if>
            if (ThisPe.OBSERVED) {
                Observers.used("Message.get", true, dest, from, count);
            }
        }
</#list>
    }
}
<#function layout type>
  <#return "ValueLayout.JAVA_" + type.t?upper_case + (type.t == "byte")?then("", "_UNALIGNED")>
</#function>
