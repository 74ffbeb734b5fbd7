package dev.tableload.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Tuned code: searches bytes eight at a time. Arrays must have {@link Bytes#SLACK} beyond the range searched. */
public final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Words() {}

    /** A byte in the form that the searches take. */
    public static long spread(int oneByte) {
        return ONES * (oneByte & 0xFF);
    }

    /** The first place of a byte, or {@code to}. */
    public static int find(byte[] bytes, int from, int to, long wanted) {
        for (int i = from; i < to; i += 8) {
            long hits = zeros((long) LONGS.get(bytes, i) ^ wanted);
            if (hits != 0) {
                return Math.min(to, i + (Long.numberOfTrailingZeros(hits) >>> 3));
            }
        }
        return to;
    }

    /** A bit for each of the 64 bytes from here on that is the wanted one. It has no branch to mispredict. */
    public static long matches(byte[] bytes, int from, long wanted) {
        long bits = 0;
        for (int i = 0; i < 64; i += 8) {
            long word = (long) LONGS.get(bytes, from + i) ^ wanted;
            long zeros = ~(((word & ~HIGH_BITS) + ~HIGH_BITS) | word | ~HIGH_BITS);
            bits |= (((zeros >>> 7) * 0x0102040810204080L) >>> 56) << i;
        }
        return bits;
    }

    /** The first place of either byte or of a control character up to CR, which takes in both line ends; or {@code to}. */
    public static int findOrControl(byte[] bytes, int from, int to, long wanted, long alsoWanted) {
        for (int i = from; i < to; i += 8) {
            long word = (long) LONGS.get(bytes, i);
            long hits = zeros(word ^ wanted) | zeros(word ^ alsoWanted) | ((word - ONES * 14) & ~word & HIGH_BITS);
            if (hits != 0) {
                return Math.min(to, i + (Long.numberOfTrailingZeros(hits) >>> 3));
            }
        }
        return to;
    }

    /** The first place of NUL or of a byte that is not ASCII, or {@code to}. */
    public static int findUnusual(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i += 8) {
            long word = (long) LONGS.get(bytes, i);
            long hits = ((word - ONES) | word) & HIGH_BITS;
            if (hits != 0) {
                return Math.min(to, i + (Long.numberOfTrailingZeros(hits) >>> 3));
            }
        }
        return to;
    }

    /** Exact for the lowest zero byte, which is all that the searches use. */
    private static long zeros(long word) {
        return (word - ONES) & ~word & HIGH_BITS;
    }

    public static boolean isUtf8(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] < 0) {
                // Decoding puts this sign in place of bad bytes, but the text may have had the sign itself.
                String decoded = new String(text, at, to - at, UTF_8);
                return decoded.indexOf('\uFFFD') < 0
                        || Arrays.equals(decoded.getBytes(UTF_8), Arrays.copyOfRange(text, at, to));
            }
        }
        return true;
    }

    /** Adds a number to a hash. Each of its bits reaches all of the result's. */
    public static long mix(long hash, long value) {
        long mixed = (hash ^ value) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        return mixed ^ (mixed >>> 29);
    }

    /** Adds some bytes to a hash, with their length. */
    public static long mix(long hash, byte[] bytes, int from, int to) {
        long mixed = mix(hash, to - from);
        int at = from;
        for (; at + 8 <= to; at += 8) {
            mixed = mix(mixed, (long) LONGS.get(bytes, at));
        }
        return at == to ? mixed : mix(mixed, (long) LONGS.get(bytes, at) << (8 * (at - to)));
    }
}
