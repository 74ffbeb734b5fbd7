package dev.tableload.internal.feed;

/** The {@link Prints} of a table's rows, numbered in the order in which they were read, and what a load has done to each. */
final class StoredHashes implements AutoCloseable {
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory() / 64;

    // The two lowest bits of a hash of values.
    /** The source has the row's key. */
    private static final long SEEN = 1;
    /** Its hash says nothing about what the row holds now. */
    private static final long STALE = 2;

    /** For each row, the hash of its key and then that of its values. */
    private final LongFile rows = new LongFile(HEAP_BYTES);
    /** An open hash table of the rows' numbers plus one. It is made only if a source has another order than the table. */
    private final LongFile index = new LongFile(HEAP_BYTES);

    private long size;
    private long seen;
    private long mask;
    private long expected;

    void add(long key, long values) {
        rows.ensure(2 * size + 2);
        rows.set(2 * size, key);
        rows.set(2 * size++ + 1, values == Prints.NONE ? STALE : values & ~(SEEN | STALE));
    }

    long size() {
        return size;
    }

    long unseen() {
        return size - seen;
    }

    /** A row's number, or -1. */
    long find(long key) {
        long row = expected < size && rows.get(2 * expected) == key ? expected : index.get(place(key)) - 1;
        expected = row < 0 ? expected : row + 1;
        return row;
    }

    private long place(long key) {
        if (mask == 0) {
            mask = Long.highestOneBit(3 * size + 2) - 1;
            index.ensure(mask + 1);
            for (long row = 0; row < size; row++) {
                long free = rows.get(2 * row) & mask;
                while (index.get(free) != 0) {
                    free = (free + 1) & mask;
                }
                index.set(free, row + 1);
            }
        }
        long place = key & mask;
        while (index.get(place) != 0 && rows.get(2 * index.get(place) - 2) != key) {
            place = (place + 1) & mask;
        }
        return place;
    }

    /** Notes that the source has a row. True if the table still holds it with these values; if not, it is about to be changed. */
    boolean meet(long row, long values) {
        long stored = rows.get(2 * row + 1);
        boolean same = values != Prints.NONE && (stored & ~SEEN) == (values & ~(SEEN | STALE));
        seen += ~stored & SEEN;
        rows.set(2 * row + 1, stored | SEEN | (same ? 0 : STALE));
        return same;
    }

    boolean isSeen(long row) {
        return (rows.get(2 * row + 1) & SEEN) != 0;
    }

    @Override
    public void close() {
        rows.close();
        index.close();
    }
}
