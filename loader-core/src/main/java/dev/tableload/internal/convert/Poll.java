package dev.tableload.internal.convert;

import static java.util.stream.Collectors.joining;

import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Settles a choice between two spellings for a whole file, from the values that prove one. It is asked only when a value
 * needs it, and stops at a hundred proofs that agree; a value that contradicts those makes it read everything.
 */
final class Poll<T> {
    private static final int ENOUGH = 100;

    /** A value of the file, in a field of the kind that the poll concerns. */
    record Sample(String column, long line, String text, DataType type) {
        String describe() {
            return "\"" + text + "\" in " + column + " on line " + line;
        }
    }

    /** Passes samples on for as long as the visitor says so. */
    interface Samples {
        void scan(Predicate<Sample> visitor);
    }

    private final String source;
    private final String question;
    private final Samples samples;
    private final Function<Sample, @Nullable T> proof;
    private volatile boolean asked;
    private volatile boolean complete;
    private volatile @Nullable T answer;

    Poll(String source, String question, Samples samples, Function<Sample, @Nullable T> proof) {
        this.source = source;
        this.question = question;
        this.samples = samples;
        this.proof = proof;
    }

    /** The answer so far, without reading anything. */
    @Nullable
    T settled() {
        return answer;
    }

    /** The file's choice, or null if no value proves one. {@code proven} is what the value at hand proves. */
    @Nullable
    T answer(@Nullable T proven) {
        if (!asked || (!complete && proven != null && !proven.equals(answer))) {
            synchronized (this) {
                if (!asked) {
                    count(false);
                }
                if (!complete && proven != null && !proven.equals(answer)) {
                    count(true);
                }
            }
        }
        return answer;
    }

    private void count(boolean all) {
        Map<T, Sample> firsts = new LinkedHashMap<>();
        Map<T, Long> votes = new HashMap<>();
        Map<String, Map<T, Long>> byColumn = new HashMap<>();
        boolean[] stopped = {false};
        samples.scan(sample -> {
            T proven = proof.apply(sample);
            if (proven != null) {
                firsts.putIfAbsent(proven, sample);
                byColumn.computeIfAbsent(sample.column, column -> new HashMap<>())
                        .merge(proven, 1L, Long::sum);
                stopped[0] = votes.merge(proven, 1L, Long::sum) == ENOUGH && votes.size() == 1 && !all;
            }
            return !stopped[0];
        });
        T winner = votes.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
        // Rare is one in ten at most, in each column: a whole column in the other spelling is no stray value.
        boolean divided = byColumn.values().stream().anyMatch(column -> {
            long total = column.values().stream().mapToLong(Long::longValue).sum();
            long against = total - column.getOrDefault(winner, 0L);
            return against * 10 > total;
        });
        if (divided || (all && !Objects.equals(winner, answer))) {
            throw new LoadException(source + ": the values disagree, as "
                    + firsts.values().stream().map(Sample::describe).collect(joining(" and ")) + " do; " + question
                    + ", or give each column its --pattern");
        }
        answer = winner;
        complete = !stopped[0];
        asked = true;
    }

    Optional<Sample> first(Predicate<Sample> wanted) {
        List<Sample> first = new ArrayList<>();
        samples.scan(sample -> !(wanted.test(sample) && first.add(sample)));
        return first.stream().findFirst();
    }

    /** The error for a file in which nothing proves either choice; it shows the first value that needed one. */
    LoadException unproven(Predicate<Sample> ambiguous) {
        return new LoadException(source
                + first(ambiguous)
                        .map(sample -> ":" + sample.line + ": " + sample.column + ": \"" + sample.text + "\"")
                        .orElse(": a value")
                + " can be read in two ways, and no value in the file shows which; " + question);
    }
}
