package dev.tableload.internal.migrate.verify;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.migrate.Workers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares two sets of rows in any order, in bounded memory. Each row's hash is added to one of many sums, which its key chooses;
 * the other side's are subtracted. Only if a sum is left are the rows read again, to keep those that belong to it.
 */
final class Comparison {
    private static final int SUMS = 1 << 16;
    private static final int MOST_VALUES = 200_000;
    private static final int MOST_FINDINGS = 5;

    /**
     * Rows that can be read more than once.
     *
     * @param sign 1 for the source's rows, and -1 for those that account for them
     */
    record Rows(int sign, RowSpeller speller, Consumer<BiConsumer<Bytes, long[]>> reader) {}

    /** A row, and how many more times the source has it than the target. */
    private record Odd(long key, long[] parts, List<String> shown, long surplus) {}

    private final List<String> columns;
    private final int keyParts;
    private final List<Rows> all;
    private final long[] sums = new long[SUMS];

    /** How many there are of each of the rows given. */
    final List<Long> counts;

    Comparison(List<String> columns, int keyParts, List<Rows> all) {
        this.columns = columns;
        this.keyParts = keyParts;
        this.all = all;
        this.counts = Workers.map(2, all, this::add);
    }

    private static int sumOf(long keyHash) {
        return (int) keyHash & (SUMS - 1);
    }

    private long add(Rows rows) {
        long[] own = new long[SUMS];
        long[] count = {0};
        rows.reader.accept((block, cells) -> {
            long hash = rows.speller.take(block, cells);
            own[sumOf(rows.speller.keyHash(hash))] += hash;
            count[0]++;
        });
        synchronized (sums) {
            Arrays.setAll(sums, i -> sums[i] + rows.sign * own[i]);
        }
        return count[0];
    }

    /** The first few, in words; none if the rows are equal. */
    List<String> differences() {
        BitSet chosen = new BitSet();
        long rowsInEach = Collections.max(counts) / SUMS + 1;
        IntStream.range(0, SUMS)
                .filter(i -> sums[i] != 0)
                .limit(Math.max(1, MOST_VALUES / (rowsInEach * columns.size())))
                .forEach(chosen::set);
        if (chosen.isEmpty()) {
            return List.of();
        }
        Map<Long, Odd> odd = new LinkedHashMap<>();
        for (Rows rows : all) {
            rows.reader.accept((block, cells) -> {
                long hash = rows.speller.take(block, cells);
                long key = rows.speller.keyHash(hash);
                if (chosen.get(sumOf(key))) {
                    odd.merge(
                            hash,
                            new Odd(key, rows.speller.partHashes(), rows.speller.shown(block, cells), rows.sign),
                            (known, more) -> known.surplus + more.surplus == 0
                                    ? null
                                    : new Odd(key, known.parts, known.shown, known.surplus + more.surplus));
                }
            });
        }
        List<String> findings = odd.values().stream()
                .collect(groupingBy(Odd::key, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .limit(MOST_FINDINGS + 1)
                .map(this::describe)
                .toList();
        if (findings.isEmpty()) {
            return List.of("its rows changed while they were compared; run this again");
        }
        return findings.size() <= MOST_FINDINGS
                ? findings
                : Stream.concat(findings.stream().limit(MOST_FINDINGS), Stream.of("more rows differ"))
                        .toList();
    }

    private String describe(List<Odd> ofOneKey) {
        Odd first = ofOneKey.get(0);
        Odd last = ofOneKey.get(ofOneKey.size() - 1);
        String row = IntStream.range(0, keyParts > 0 ? keyParts : Math.min(8, columns.size()))
                .mapToObj(i -> columns.get(i) + " = " + first.shown.get(i))
                .collect(joining(", ", "the row with ", ""));
        if (Long.signum(first.surplus) == Long.signum(last.surplus)) {
            return row
                    + (first.surplus > 0
                            ? " is missing in the target"
                            : " is in the target, or among its rejects, more often than in the source");
        }
        return row
                + IntStream.range(0, columns.size())
                        .filter(i -> first.parts[i] != last.parts[i])
                        .limit(MOST_FINDINGS)
                        .mapToObj(i -> columns.get(i) + " is " + first.shown.get(i) + " in the source and "
                                + last.shown.get(i) + " in the target")
                        .collect(joining("; ", ": ", ""));
    }
}
