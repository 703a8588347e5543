package org.jshmem.internal.lines;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** Reads a file's lines from some offset on. A line ends at LF, CR, CR LF or the end of the file. */
final class LineReader {
    /** Little-endian, so that a word's lowest byte is the first in the file. */
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

    private final TextFile file;
    private final byte[] buffer;

    /** The file offset of the buffer's first byte. */
    private long base;

    /** The buffer's bytes from {@code position} to {@code limit} are the next ones to read. */
    private int position;

    private int limit;

    LineReader(TextFile file, long offset) {
        this.file = file;
        buffer = new byte[file.bufferBytes];
        base = offset;
    }

    /** Returns the file offset of the next byte. */
    long offset() {
        return base + position;
    }

    /** Reads the line that starts at {@link #offset}, which lies before the end of the file. */
    String readLine() throws IOException {
        int end = findTerminator(position);
        if (end == limit) {
            int searched = limit - position;
            refill();
            end = findTerminator(searched);
            if (end == buffer.length) {
                return readLongLine();
            }
        }
        String line = decode(buffer, position, end - position, offset());
        position = end;
        skipTerminator();
        return line;
    }

    /** Goes on to the start of the next line. If the present one lasts until {@code bound}, stops there or later. */
    void skipLine(long bound) throws IOException {
        skipToTerminator(bound);
        if (offset() < bound) {
            skipTerminator();
        }
    }

    /** Measures the line before it holds any of it, so that one that is too long is refused in little memory. */
    private String readLongLine() throws IOException {
        long start = offset();
        skipToTerminator(Math.min(file.size, start + file.mostLineBytes + 1));
        if (offset() - start > file.mostLineBytes) {
            throw new IOException("the line at byte " + start + " has more than " + file.mostLineBytes
                    + " bytes (1 GiB), which is the most; is this a text file?");
        }
        byte[] line = new byte[(int) (offset() - start)];
        file.read(start, line, 0, line.length);
        skipTerminator();
        return decode(line, 0, line.length, start);
    }

    private void skipToTerminator(long bound) throws IOException {
        position = findTerminator(position);
        while (position == limit && offset() < bound) {
            refill();
            position = findTerminator(0);
        }
    }

    /** The next byte is a terminator in the buffer, or else the file has ended. */
    private void skipTerminator() throws IOException {
        if (position < limit && buffer[position++] == '\r') {
            if (position == limit) {
                refill();
            }
            if (position < limit && buffer[position] == '\n') {
                position++;
            }
        }
    }

    /** Moves the unread bytes to the front, and fills the buffer unless the file ends first. */
    private void refill() throws IOException {
        int kept = limit - position;
        System.arraycopy(buffer, position, buffer, 0, kept);
        base += position;
        position = 0;
        limit = kept;
        int count = (int) Math.min(buffer.length - kept, file.size - base - kept);
        file.read(base + kept, buffer, kept, count);
        limit += count;
    }

    /** Returns the index of the first CR or LF, or {@link #limit}. It looks at eight bytes at a time. */
    private int findTerminator(int from) {
        int at = from;
        for (; at <= limit - Long.BYTES; at += Long.BYTES) {
            long word = (long) WORD.get(buffer, at);
            long found = zeroBytes(word ^ (EACH_BYTE * '\n')) | zeroBytes(word ^ (EACH_BYTE * '\r'));
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < limit && buffer[at] != '\n' && buffer[at] != '\r') {
            at++;
        }
        return at;
    }

    /** Sets the top bit of the lowest byte that is 0, and of no lower byte. A borrow may mark higher ones wrongly. */
    private static long zeroBytes(long word) {
        return (word - EACH_BYTE) & ~word & (EACH_BYTE << 7);
    }

    /** The constructor is fast, but hides bad bytes as U+FFFD. So only a line with that character is decoded strictly. */
    private static String decode(byte[] bytes, int from, int count, long offset) throws IOException {
        String line = new String(bytes, from, count, StandardCharsets.UTF_8);
        if (line.indexOf('\uFFFD') >= 0) {
            checkUtf8(ByteBuffer.wrap(bytes, from, count), offset);
        }
        return line;
    }

    private static void checkUtf8(ByteBuffer line, long offset) throws IOException {
        try {
            StandardCharsets.UTF_8.newDecoder().decode(line);
        } catch (CharacterCodingException e) {
            throw new IOException(
                    "it is not UTF-8, in the line at byte " + offset + "; convert it, as with iconv -t UTF-8", e);
        }
    }
}
