<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<@file "org.jshmem" "Mailbox" "Mailbox"/>

import java.lang.foreign.ValueLayout;
import java.time.Duration;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.mailbox.Endpoint;
import org.jshmem.internal.mailbox.Mailboxes;
import org.jshmem.internal.mailbox.MessageReader;
import org.jshmem.internal.mailbox.MessageWriter;
import org.jshmem.internal.mailbox.Sender;
import org.jshmem.internal.observer.Observers;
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
 * handler sees what the sender had put on that PE before it sent the message. A message that is never handled fails
 * the job, unless it was discarded or an exception has reported it.
 *
 * <p><b>Handlers</b> run only inside this mailbox's {@code poll}, {@code receive}, {@code finish} and {@code free}, and
 * inside a {@code send} or {@code flush} that finds no room. They run on the calling thread and are never nested. A
 * handler may send and flush, on any mailbox, and then never waits: what finds no room is kept in the Java heap.
 *
 * <p><b>A handler's exception</b> comes out of the call that ran it, and the mailbox stays usable. That message counts
 * as handled, and one that the handler had started but not sent is dropped. A {@code send} that is interrupted so has
 * sent its whole message: do not send it again.
 *
 * <p><b>Threads.</b> A mailbox belongs to the thread that first uses it, until that thread ends or its {@link #finish}
 * returns. Any other gets an {@link IllegalStateException}, as does a handler that calls {@code poll}, {@code receive},
 * {@code finish} or {@code free}. A thread that waits in one mailbox takes the messages of its others into the Java
 * heap, until their next call.
 *
 * <p><b>Leaving.</b> {@link Shmem#close}, and an exit without it, flush what fits. A {@code send} or {@code flush} that
 * finds messages for a PE that has left drops them and throws {@link DeadlockException}, unless a handler has called it.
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
    private final Sender sender;
    private final Writer programsWriter;
    private final Writer handlersWriter;
    private final Message message;

    Mailbox(Mailboxes mailboxes, Handler handler, long capacityBytes) {
        endpoint = mailboxes.allocate(capacityBytes, handler == null ? null : new Delivery(handler));
        sender = endpoint.sender;
        programsWriter = new Writer(sender.programsWriter);
        handlersWriter = new Writer(sender.handlersWriter);
        message = new Message(this, endpoint.reader);
    }

    /**
     * Starts a message. No other may be started or sent until its {@link Writer#send}, except by a handler.
     *
     * @param pe the target's world number, which may be the caller's
     * @return the message's writer, an object that is reused
     */
    public Writer to(int pe) {
        return sender.begin(pe) ? handlersWriter : programsWriter;
    }

    /**
     * Sends a message of one {@code long}, as {@link Writer#send} does.
     *
     * @param pe the target's world number
     * @param value what {@link Message#getLong} will return
     */
    public void send(int pe, long value) {
        sender.send(pe, value);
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
        sender.send(pe, source, from, count);
    }

    /**
     * Sends a message of one record, as {@link Writer#putRecord} and {@link Writer#send} do.
     *
     * @param pe the target's world number
     * @param message what {@link Message#getRecord} will return a copy of
     * @throws IllegalArgumentException if the record cannot travel
     */
    public void send(int pe, Record message) {
        sender.withRecord("send", pe, message).send();
    }

    /**
     * Sends a message of one record if there is room, as {@link Writer#trySend} does.
     *
     * @param pe the target's world number
     * @param message what {@link Message#getRecord} will return a copy of
     * @return whether the message was taken
     * @throws IllegalArgumentException if the record cannot travel, or can never fit
     */
    public boolean trySend(int pe, Record message) {
        return sender.withRecord("trySend", pe, message).trySend();
    }

    /**
     * Sends a message of one {@code long} if there is room, as {@link Writer#trySend} does.
     *
     * @param pe the target's world number
     * @param value what {@link Message#getLong} will return
     * @return whether the message was taken
     */
    public boolean trySend(int pe, long value) {
        return sender.trySend(pe, value);
    }

    /**
     * Sends a message of bytes if there is room, as {@link Writer#trySend} does.
     *
     * @param pe the target's world number
     * @param source holds the bytes
     * @param from the index of the first
     * @param count how many
     * @return whether the message was taken
     * @throws IllegalArgumentException if the message can never fit
     */
    public boolean trySend(int pe, byte[] source, int from, int count) {
        return sender.trySend(pe, source, from, count);
    }

    /**
     * Lets every target see what was sent so far. While one has no room, it handles messages and waits; a handler's
     * call flushes only what fits.
     *
     * @throws DeadlockException if it has dropped messages for a PE that has left; the others have been flushed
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
     * Flushes what fits, waits until it has handled at least one message, and flushes what fits of the handlers' sends.
     *
     * @return the number of messages handled
     * @throws DeadlockException if no message can come any more, or a PE of a joined job has died
     * @throws IllegalStateException after {@link #discard}
     */
    public int receive() {
        return endpoint.receive(Wait.FOREVER);
    }

    /**
     * As {@link #receive()}, for a limited time.
     *
     * @param timeout how long to wait for a message
     * @return the number of messages handled; 0 if the time ran out first
     */
    public int receive(Duration timeout) {
        return endpoint.receive(LocalWait.nanosOf(timeout));
    }

    /**
     * Says that this PE wants no more from this mailbox. What waits for it, and what comes until {@link #free}, is
     * dropped and is no loss. Senders never wait for this PE, nor throw once it has left. It may still send and finish.
     * A handler may call this too.
     */
    public void discard() {
        endpoint.discard();
    }

    /**
     * Handles messages until every PE has called it and every message, those sent by handlers too, has been handled. What
     * any PE or handler wrote before is then visible to all, as after a barrier. The mailbox can be used again, by any
     * thread, and no message sent afterwards is handled inside a peer's present call. Other threads may meanwhile finish
     * other mailboxes, or call the world's collectives.
     *
     * <p>If a handler throws, this PE has not finished, and the others go on waiting for it. It may send more, and must
     * call this or {@link #free} again before it makes a collective call of the world.
     *
     * @throws DeadlockException if a PE has left, or waits for something else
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

        /**
         * Adds a copy of a record, with nine bytes that tell its type. {@link Team#route} says which records can travel.
         *
         * @param value a record, a string or a box; its declared type may be a sealed interface
         * @return this writer
         * @throws IllegalArgumentException if the value cannot travel
         */
        public Writer putRecord(Object value) {
            writer.putRecord("putRecord", value);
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
         *
         * @throws DeadlockException if it finds that the target has left, and drops the target's messages; or if the
         *     target provably makes no room, in which case the message stays queued
         */
        public void send() {
            writer.send();
        }

        /**
         * Sends the message if the target has room for it. It never waits, and runs no handler.
         *
         * @return true if the room is reserved, so that the next {@code poll}, {@code flush} or {@code close} delivers
         *     the message without waiting. False if the target has no room, has discarded, left or died: the message
         *     is then dropped, and earlier ones to that target are flushed as far as they fit
         * @throws IllegalArgumentException if the message can never fit, being larger than three quarters of a
         *     sender's share of the capacity; it is dropped
         */
        public boolean trySend() {
            return writer.trySend();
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

        /**
         * Reads the next record, and builds it by its canonical constructor.
         *
         * @param type the record's class or a sealed interface that permits it; or {@code String}, or a box
         * @return a copy of what {@link Writer#putRecord} was given
         * @throws IllegalArgumentException if anything else comes next. Nothing has then been read
         */
        @SuppressWarnings("unchecked") // The reader builds only what the type permits.
        public <T> T getRecord(Class<T> type) {
            return (T) reader.getRecord(type);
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
