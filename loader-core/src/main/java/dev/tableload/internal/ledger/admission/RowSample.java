package dev.tableload.internal.ledger.admission;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/**
 * The smallest hashes of a source's rows. Two sources that share rows share those hashes too, whatever their order and
 * size, as far as both samples reach.
 *
 * @param hashes in rising order
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record RowSample(long[] hashes) {
    static final int SIZE = 1024;
    static final int BITS = 48;

    /** Reads the ledger's form: six bytes for each hash, in Base64. */
    static RowSample parse(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text));
        long[] hashes = new long[bytes.remaining() / 6];
        Arrays.setAll(hashes, i -> Integer.toUnsignedLong(bytes.getInt(6 * i)) << 16 | bytes.getChar(6 * i + 4));
        return new RowSample(hashes);
    }

    String text() {
        ByteBuffer bytes = ByteBuffer.allocate(6 * hashes.length);
        Arrays.stream(hashes).forEach(hash -> bytes.putInt((int) (hash >>> 16)).putChar((char) hash));
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    int size() {
        return hashes.length;
    }

    /** The hash up to which it has all of its source's rows. */
    long reach() {
        return hashes.length < SIZE ? Long.MAX_VALUE : hashes[SIZE - 1];
    }

    /** How many of its hashes another sample would have too, if it had their rows. */
    int within(RowSample other) {
        int found = Arrays.binarySearch(hashes, other.reach());
        return found >= 0 ? found + 1 : -found - 1;
    }

    RowSample plus(long[] more) {
        long[] all = Arrays.copyOf(hashes, hashes.length + more.length);
        System.arraycopy(more, 0, all, hashes.length, more.length);
        Arrays.sort(all);
        int count = 0;
        for (int i = 0; i < all.length && count < SIZE; i++) {
            if (i == 0 || all[i] != all[count - 1]) {
                all[count++] = all[i];
            }
        }
        return new RowSample(Arrays.copyOf(all, count));
    }
}
