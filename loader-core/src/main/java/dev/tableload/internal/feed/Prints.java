package dev.tableload.internal.feed;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.batch.Words;
import dev.tableload.schema.FieldType;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Tuned code: a 64-bit hash of each row's key, and another of its other values, made a column at a time. Values with the same
 * hashes are taken to be the same. Values that the database calls equal may still have different ones.
 */
final class Prints implements Batch.Attachment {
    /** Stands for a key that a row lacks, or for values that cannot be compared here. */
    static final long NONE = 0;

    /** So that no file can be made to have two rows' hashes meet. */
    private static final long SEED = new SplittableRandom().nextLong();

    private static final long NULL = SEED * 31;

    long[] keys = new long[0];
    long[] values = new long[0];
    private boolean isCurrent;

    /** Hashes a batch's rows, unless that was done ahead. */
    static Prints of(Batch batch, Vector[] key, Vector[] others) {
        Prints prints = batch.attachment(Prints.class, Prints::new);
        if (!prints.isCurrent) {
            prints.keys = hash(key, batch.size(), false, prints.keys);
            prints.values = hash(others, batch.size(), true, prints.values);
            prints.isCurrent = true;
        }
        return prints;
    }

    private static long[] hash(Vector[] vectors, int size, boolean takesNull, long[] spare) {
        long[] hashes = spare.length >= size ? spare : new long[size];
        Arrays.fill(hashes, 0, size, SEED | 1);
        for (Vector vector : vectors) {
            add(vector, size, takesNull, hashes);
        }
        return hashes;
    }

    private static void add(Vector vector, int size, boolean takesNull, long[] hashes) {
        boolean bytes = vector.isBytes();
        boolean simple = !bytes && vector.extra.length == 0 && vector.kind != FieldType.ARRAY;
        for (int row = 0; row < size; row++) {
            long hash = hashes[row];
            long value = vector.values[row];
            if (hash == NONE) {
                continue;
            }
            if (!vector.has(row) || (takesNull && vector.isNewOnly(row))) {
                hashes[row] = takesNull && isNull(vector, row) ? Words.mix(hash, NULL) : NONE;
            } else if (simple) {
                hashes[row] = Words.mix(hash, value);
            } else if (bytes || vector.isCell(row)) {
                hashes[row] = Words.mix(hash, vector.bytes.array, Cell.from(value), Cell.to(value));
            } else if (vector.kind != FieldType.ARRAY) {
                hashes[row] = Words.mix(Words.mix(hash, value), vector.extra[row]);
            } else {
                hashes[row] =
                        String.valueOf(vector.text(row)).chars().asLongStream().reduce(Words.mix(hash, 1), Words::mix);
            }
        }
    }

    /** Whether a stored value is NULL, or a given one would make it so. One that leaves the stored value alone says nothing about it. */
    private static boolean isNull(Vector vector, int row) {
        return vector.isNewOnly(row) ? !vector.keepsStored(row) : vector.state(row) == Vector.MISSING;
    }

    @Override
    public void reset() {
        isCurrent = false;
    }

    @Override
    public long footprint() {
        return 16L * keys.length;
    }
}
