package dev.tableload.internal.convert;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.text.Values;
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
 * Settles a choice between two spellings for a whole file, such as day first or month first. A <em>proof</em> is a value
 * that is valid under only one of them, and an <em>ambiguous</em> value is one that the two read differently.
 *
 * <p>The vote is held only when a value needs it, and stops at a hundred proofs that agree. A later value that
 * contradicts those has the whole file counted.
 */
public final class SpellingVote<T> {
    private static final int ENOUGH = 100;

    /** A proof may be a typing mistake, so one decides for no more ambiguous values than this. */
    private static final int AMBIGUOUS_PER_PROOF = 100;

    /** A value of the file, in a field of the kind that the vote concerns. */
    public record Sample(String column, long line, String text, DataType type) {
        String describe() {
            return "\"" + text + "\" in " + column + " on line " + line;
        }
    }

    /** Passes samples on for as long as the visitor says so. */
    interface Samples {
        void scan(Predicate<Sample> visitor);
    }

    /**
     * What is to be settled.
     *
     * @param remedy the options that settle it
     * @param usual the choice that needs no proof, if there is one
     */
    record Question<T>(
            String remedy, @Nullable T usual, Function<Sample, @Nullable T> proof, Predicate<Sample> ambiguous) {}

    private final String source;
    private final Question<T> question;
    private final Samples samples;
    private volatile boolean asked;
    private volatile boolean complete;
    private volatile @Nullable T answer;

    SpellingVote(String source, Question<T> question, Samples samples) {
        this.source = source;
        this.question = question;
        this.samples = samples;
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

    private void count(boolean wholeFile) {
        Ballots ballots = new Ballots();
        samples.scan(sample -> {
            ballots.add(sample);
            return wholeFile || !ballots.areEnough();
        });
        T winner = ballots.winner();
        if (ballots.isDivided() || (wholeFile && !Objects.equals(winner, answer))) {
            throw new LoadException(source + ": the values disagree, as "
                    + ballots.firsts.values().stream().map(Sample::describe).collect(joining(" and "))
                    + " do; " + question.remedy + ", or give each column its --pattern");
        }
        if (winner != null && !winner.equals(question.usual) && ballots.areThin()) {
            throw new LoadException(source + ": " + Values.count(ballots.ambiguous, "value") + ", such as "
                    + first(question.ambiguous).orElseThrow().describe()
                    + ", can be read in two ways, and too few others show which: "
                    + requireNonNull(ballots.firsts.get(winner)).describe() + " may be a mistake; " + question.remedy);
        }
        answer = winner;
        complete = wholeFile || !ballots.areEnough();
        asked = true;
    }

    Optional<Sample> first(Predicate<Sample> wanted) {
        List<Sample> first = new ArrayList<>();
        samples.scan(sample -> !(wanted.test(sample) && first.add(sample)));
        return first.stream().findFirst();
    }

    /** The error for a file in which nothing proves either choice. It shows the first value that needs one. */
    public LoadException unproven() {
        return unproven(source, first(question.ambiguous).orElse(null), question.remedy);
    }

    public static LoadException unproven(String source, @Nullable Sample sample, String remedy) {
        return new LoadException(source
                + (sample == null
                        ? ": a value"
                        : ":" + sample.line + ": " + sample.column + ": \"" + sample.text + "\"")
                + " can be read in two ways, and no value in the file shows which; " + remedy);
    }

    /** One count of the file. */
    private final class Ballots {
        final Map<T, Sample> firsts = new LinkedHashMap<>();
        final Map<T, Long> votes = new HashMap<>();
        final Map<String, Map<T, Long>> byColumn = new HashMap<>();
        long proofs;
        long ambiguous;

        void add(Sample sample) {
            T proven = question.proof.apply(sample);
            if (proven != null) {
                proofs++;
                firsts.putIfAbsent(proven, sample);
                votes.merge(proven, 1L, Long::sum);
                byColumn.computeIfAbsent(sample.column, column -> new HashMap<>())
                        .merge(proven, 1L, Long::sum);
            } else if (question.ambiguous.test(sample)) {
                ambiguous++;
            }
        }

        boolean areThin() {
            return proofs * AMBIGUOUS_PER_PROOF < ambiguous;
        }

        boolean areEnough() {
            return proofs >= ENOUGH && votes.size() == 1 && !areThin();
        }

        @Nullable
        T winner() {
            return votes.entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey)
                    .orElse(null);
        }

        /** Up to one in ten of a column's proofs may be strays. A whole column in the other spelling is no stray. */
        boolean isDivided() {
            T winner = winner();
            return byColumn.values().stream().anyMatch(column -> {
                long total = column.values().stream().mapToLong(Long::longValue).sum();
                return (total - column.getOrDefault(winner, 0L)) * 10 > total;
            });
        }
    }
}
