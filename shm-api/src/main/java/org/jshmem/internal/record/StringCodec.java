package org.jshmem.internal.record;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codec of {@code String}. UTF-8 would be slower, and cannot hold a lone surrogate. */
final class StringCodec extends Codec {
    @Override
    void write(@Nullable Object value, Encoder out) {
        if (value == null) {
            out.putInt(NULL_LENGTH);
            return;
        }
        String text = (String) value;
        int length = text.length();
        int at = out.reserve((long) Integer.BYTES + length);
        byte[] to = out.bytes();
        Bytes.put(to, at, length);
        int allBits = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            allBits |= c;
            to[at + Integer.BYTES + i] = (byte) c;
        }
        if (allBits > 0xFF) {
            out.truncate(at);
            writeWide(text, out);
        }
    }

    @Override
    @Nullable
    Object read(Decoder in) {
        int length = in.getInt();
        if (length >= 0) {
            return new String(in.bytes, in.take(length), length, StandardCharsets.ISO_8859_1);
        }
        return length == NULL_LENGTH ? null : readWide(in, ~length);
    }

    @Override
    long hashContent(long hash, Object value) {
        return Hash.add(hash, (String) value);
    }

    @Override
    void describe(StringBuilder text, List<RecordCodec> spelled) {
        text.append("String");
    }

    @Override
    boolean isImmutable() {
        return true;
    }

    /** A wide string is never empty, so its length's complement is never that of null. */
    private static void writeWide(String text, Encoder out) {
        out.putInt(~text.length());
        int at = out.reserve((long) Character.BYTES * text.length());
        byte[] to = out.bytes();
        for (int i = 0; i < text.length(); i++) {
            Bytes.put(to, at + Character.BYTES * i, text.charAt(i));
        }
    }

    private static String readWide(Decoder in, int length) {
        int at = in.take((long) Character.BYTES * length);
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) {
            chars[i] = Bytes.getChar(in.bytes, at + Character.BYTES * i);
        }
        return new String(chars);
    }
}
