package org.jshmem.ucx;

import static org.jshmem.ucx.Ucp.NATIVE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The results that one agent owes this PE, in order, each with the place where it belongs. */
final class Results {
    /** These two limit what an agent may have to keep for a PE that is not reading. */
    static final int MOST_RESULTS = 4096;

    private static final long MOST_BYTES = 4 << 20;

    /** Rings, which grow only when pings confirm posts that came while the limits were reached. */
    private @Nullable MemorySegment[] buffers = new MemorySegment[MOST_RESULTS];

    private long[] places = new long[MOST_RESULTS];
    private int[] lengths = new int[MOST_RESULTS];
    private long asked;
    private long answered;
    private long owedBytes;
    private final AtomicBoolean undelivered = new AtomicBoolean();

    /** A copy of {@link #answered} for threads without the lock. Volatile: the store releases the results' bytes. */
    private volatile long published;

    /** How many results have been asked for, in all. That is also the number of the last result. */
    long asked() {
        return asked;
    }

    /** Whether the result with this number is in its buffer. Any thread may ask. */
    boolean has(long number) {
        return published >= number;
    }

    boolean isFull() {
        return asked - answered >= MOST_RESULTS || owedBytes >= MOST_BYTES;
    }

    void expect(MemorySegment buffer, long at, int bytes) {
        if (asked - answered == buffers.length) {
            grow();
        }
        int slot = (int) asked & (buffers.length - 1);
        buffers[slot] = buffer;
        places[slot] = at;
        lengths[slot] = bytes;
        owedBytes += bytes;
        asked++;
    }

    /** Whether a result has found its buffer's arena closed, since the last call. Any thread may ask. */
    boolean takeUndelivered() {
        return undelivered.get() && undelivered.getAndSet(false);
    }

    /** Takes the next bytes of the agent's answers. */
    void deliver(long address, long bytes) {
        if (bytes > owedBytes) {
            throw new IllegalStateException("an agent has sent " + bytes + " bytes, but owed " + owedBytes);
        }
        owedBytes -= bytes;

        for (long done = 0; done < bytes; ) {
            int slot = (int) answered & (buffers.length - 1);
            int count = (int) Math.min(lengths[slot], bytes - done);
            try {
                MemorySegment.copy(NATIVE, address + done, Objects.requireNonNull(buffers[slot]), places[slot], count);
            } catch (IllegalStateException e) {
                undelivered.set(true); // This thread may be in the middle of a send, or not be the program's.
            }
            done += count;
            places[slot] += count;
            lengths[slot] -= count;
            if (lengths[slot] == 0) {
                buffers[slot] = null;
                answered++;
            }
        }
        published = answered;
    }

    private void grow() {
        int half = buffers.length;
        buffers = Arrays.copyOf(buffers, 2 * half);
        places = Arrays.copyOf(places, 2 * half);
        lengths = Arrays.copyOf(lengths, 2 * half);
        for (long number = answered; number < asked; number++) {
            int slot = (int) number & (2 * half - 1);
            if (slot >= half) {
                buffers[slot] = buffers[slot - half];
                buffers[slot - half] = null;
                places[slot] = places[slot - half];
                lengths[slot] = lengths[slot - half];
            }
        }
    }
}
