package dev.tableload.internal.ledger.admission;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The hashes of many samples together, so that one look-up finds all that have a row. */
final class SampleIndex {
    /** A sample's number shares a long with each of its hashes. */
    static final int MOST_SAMPLES = 1 << (63 - RowSample.BITS);

    private final long[] entries;

    /** Has a bit for each hash's last digits, which spares nearly all rows of a new file the search. */
    private final BitSet filter = new BitSet();

    private final int mask;

    SampleIndex(List<RowSample> samples) {
        this.entries = IntStream.range(0, Math.min(samples.size(), MOST_SAMPLES))
                .boxed()
                .flatMapToLong(
                        number -> Arrays.stream(samples.get(number).hashes()).map(hash -> hash * MOST_SAMPLES + number))
                .sorted()
                .toArray();
        this.mask = Integer.highestOneBit(Math.min(entries.length, 1 << 20) + 1) * 32 - 1;
        Arrays.stream(entries).forEach(entry -> filter.set((int) (entry / MOST_SAMPLES) & mask));
    }

    /** Marks the places of a hash's entries. */
    void mark(long hash, BitSet places) {
        if (filter.get((int) hash & mask)) {
            int found = Arrays.binarySearch(entries, hash * MOST_SAMPLES);
            for (int at = found >= 0 ? found : -found - 1;
                    at < entries.length && entries[at] / MOST_SAMPLES == hash;
                    at++) {
                places.set(at);
            }
        }
    }

    /** How many of some marked places each sample has, by its number. */
    Map<Integer, Integer> count(BitSet places) {
        Map<Integer, Integer> counts = new TreeMap<>();
        places.stream().forEach(at -> counts.merge((int) (entries[at] % MOST_SAMPLES), 1, Integer::sum));
        return counts;
    }

    /** How many hashes each sample shares with this one. */
    Map<Integer, Integer> shared(RowSample sample) {
        BitSet places = new BitSet();
        Arrays.stream(sample.hashes()).forEach(hash -> mark(hash, places));
        return count(places);
    }
}
