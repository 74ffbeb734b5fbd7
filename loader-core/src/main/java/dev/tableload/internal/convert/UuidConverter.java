package dev.tableload.internal.convert;

import dev.tableload.internal.batch.Vector;
import org.jspecify.annotations.Nullable;

/** Thirty-two hexadecimal digits, with the usual dashes or none, in braces or not. */
final class UuidConverter extends Converter {
    private static final Flaw INVALID = Flaw.invalid("is not a UUID");
    private static final byte[] DIGITS = new byte[256];

    static {
        for (int b = 0; b < 256; b++) {
            DIGITS[b] = (byte) (b < 128 ? Character.digit(b, 16) : -1);
        }
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        int brace = text[from] == '{' && text[to - 1] == '}' ? 1 : 0;
        int at = from + brace;
        int length = to - from - 2 * brace;
        int dash = length == 36
                        && text[at + 8] == '-'
                        && text[at + 13] == '-'
                        && text[at + 18] == '-'
                        && text[at + 23] == '-'
                ? 1
                : 0;
        if (length != 32 + 4 * dash) {
            return INVALID;
        }
        long a = four(text, at);
        long b = four(text, at + 4);
        long c = four(text, at + 8 + dash);
        long d = four(text, at + 12 + 2 * dash);
        long e = four(text, at + 16 + 3 * dash);
        at += 20 + 4 * dash;
        long f = four(text, at);
        long g = four(text, at + 4);
        long h = four(text, at + 8);
        if ((a | b | c | d | e | f | g | h) < 0) {
            return INVALID;
        }
        out.set(row, a << 48 | b << 32 | c << 16 | d);
        out.extra[row] = e << 48 | f << 32 | g << 16 | h;
        return null;
    }

    /** Negative if any of the four is not a digit. */
    private static int four(byte[] text, int at) {
        return DIGITS[text[at] & 0xFF] << 12
                | DIGITS[text[at + 1] & 0xFF] << 8
                | DIGITS[text[at + 2] & 0xFF] << 4
                | DIGITS[text[at + 3] & 0xFF];
    }
}
