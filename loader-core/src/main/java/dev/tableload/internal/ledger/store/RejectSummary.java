package dev.tableload.internal.ledger.store;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts rejects' problems by column, code and reason. */
public final class RejectSummary {
    private record Key(@Nullable String column, Code code, String reason) {}

    private static final class Seen {
        long count;
        long fixed;
        final Set<String> examples = new LinkedHashSet<>();
    }

    private final Rejects rejects;
    private final Map<Key, Seen> seen = new HashMap<>();

    private RejectSummary(Rejects rejects) {
        this.rejects = rejects;
    }

    /** The commonest first. First problems are counted from the index alone; only rejects with more, or with a fix, are read. */
    public static List<Reason> of(Rejects rejects, RejectQuery query) {
        RejectSummary summary = new RejectSummary(rejects);
        Selection some = rejects.matching(query);
        summary.countFirstProblems(some);
        StoredSpecs specs = new StoredSpecs(rejects.ledger());
        RejectPages pages =
                new RejectPages(some.and("(more_problems IS NOT NULL OR edited IS NOT NULL)", Map.of()), false);
        RejectPages.iterate(size -> pages.next(rejects, size))
                .forEachRemaining(entry -> summary.countOthers(entry, specs));
        return summary.reasons(some);
    }

    private Seen seen(Key key) {
        return seen.computeIfAbsent(key, unused -> new Seen());
    }

    private void countFirstProblems(Selection some) {
        LedgerSession ledger = rejects.ledger();
        rejects.select("column_name, code, reason, COUNT(*)", some, " GROUP BY column_name, code, reason")
                .map((row, context) -> Map.entry(
                        new Key(
                                ledger.optionalText(row, "column_name"),
                                Code.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                                ledger.text(row, "reason")),
                        row.getLong(4)))
                .forEach(found -> seen(found.getKey()).count += found.getValue());
    }

    private void countOthers(Rejects.Entry entry, StoredSpecs specs) {
        List<Problem> problems = entry.stored().problems();
        for (int place = 0; place < problems.size(); place++) {
            Problem problem = problems.get(place);
            Seen own = seen(new Key(problem.column(), problem.code(), problem.reason()));
            own.count += place == 0 ? 0 : 1;
            own.fixed += isFixed(entry, problem, specs) ? 1 : 0;
            if (place > 0 && problem.value() != null && own.examples.size() < 3) {
                own.examples.add(problem.value());
            }
        }
    }

    /** A problem that names no field may have been mended by any edit, and any problem by a new text for the whole record. */
    private static boolean isFixed(Rejects.Entry entry, Problem problem, StoredSpecs specs) {
        List<String> edited = entry.edited();
        if (edited == null) {
            return false;
        }
        List<String> headers = specs.findSourceOf(entry)
                .map(source -> source.headersOf(problem))
                .orElse(List.of());
        return edited.isEmpty() || headers.isEmpty() || !Collections.disjoint(headers, edited);
    }

    private List<Reason> reasons(Selection some) {
        List<Key> keys = seen.keySet().stream()
                .filter(key -> seen(key).count > 0)
                .sorted(Comparator.<Key>comparingLong(key -> -seen(key).count)
                        .thenComparing(key -> requireNonNullElse(key.column, ""))
                        .thenComparing(key -> key.code.toString())
                        .thenComparing(Key::reason))
                .toList();
        List<Reason> reasons = new ArrayList<>();
        for (Key key : keys) {
            Seen own = seen(key);
            Stream<String> firsts = key.column == null || reasons.size() >= 50 ? Stream.empty() : badValues(some, key);
            reasons.add(new Reason(
                    key.column,
                    key.code,
                    key.reason,
                    own.count,
                    own.fixed,
                    Stream.concat(firsts, own.examples.stream())
                            .distinct()
                            .limit(3)
                            .toList()));
        }
        return reasons;
    }

    private Stream<String> badValues(Selection some, Key key) {
        LedgerSession ledger = rejects.ledger();
        return rejects
                .first(50, "bad_value", some.firstProblem(key.column, key.code, key.reason), "")
                .map((row, context) -> Optional.ofNullable(ledger.optionalText(row, "bad_value")))
                .list()
                .stream()
                .flatMap(Optional::stream);
    }
}
