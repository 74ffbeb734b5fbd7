package dev.tableload.internal.engine.report;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.ledger.store.Progress;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.table.Table;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.Reason;
import dev.tableload.spec.DateOrder;
import dev.tableload.spec.Writing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Puts a load's report together. */
public final class Reports {
    /** What came up while a load ran. */
    public record Findings(
            List<Reason> reasons, List<StoredReject> examples, List<String> notes, List<String> warnings) {}

    private Reports() {}

    public static LoadReport of(
            long id, LoadReport.Outcome outcome, PlannedLoad plan, Progress progress, Timing timing, Findings found) {
        Writing writing = plan.writing();
        String table = plan.table().label();
        return new LoadReport(
                id,
                outcome,
                table,
                writing.mode(),
                writing.maxRejects(),
                progress.counts(),
                progress.updated(),
                progress.unchanged(),
                plan.spec().feed().retire().isEmpty() ? progress.removed() : 0,
                plan.spec().feed().retire().isEmpty() ? 0 : progress.removed(),
                timing.elapsed(),
                progress.changes(),
                found.reasons,
                found.examples.stream()
                        .map(reject -> reject.toReject(id, table))
                        .toList(),
                few(Stream.of(
                                plan.sources().stream().flatMap(Reports::recognised),
                                found.notes.stream(),
                                advice(id, plan, timing))
                        .flatMap(lines -> lines)),
                few(Stream.of(
                                plan.sources().stream().flatMap(source -> source.warnings().stream()),
                                plan.warnings().stream(),
                                found.warnings.stream())
                        .flatMap(lines -> lines)));
    }

    /** For a load whose sources are all in the table, and have so many {@code open} rejects. */
    public static LoadReport alreadyLoaded(long id, PlannedLoad plan, long open) {
        return new LoadReport(
                id,
                LoadReport.Outcome.ALREADY_LOADED,
                plan.table().label(),
                plan.writing().mode(),
                plan.writing().maxRejects(),
                new Counts(0, 0, 0, 0, open),
                0,
                0,
                0,
                0,
                Duration.ZERO,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }

    private static Stream<String> advice(long id, PlannedLoad plan, Timing timing) {
        Writing writing = plan.writing();
        boolean couldHelp = id > 0
                && plan.table().is(Table.Trait.HAS_COSTLY_INDEXES)
                && !writing.exclusive()
                && !writing.resumable()
                && plan.toCreate() == null
                && !writing.mode().updates();
        return couldHelp && timing.waitedLongForTheDatabase()
                ? Stream.of("most of the time went to the database, which keeps up "
                        + plan.table().label()
                        + "'s indexes and keys row by row; --exclusive builds them afterwards, but locks the table")
                : Stream.empty();
    }

    /** A thousand files would otherwise bring a thousand lines. */
    private static List<String> few(Stream<String> lines) {
        List<String> all = lines.distinct().toList();
        return all.size() <= 25
                ? all
                : Stream.concat(all.stream().limit(20), Stream.of("and " + (all.size() - 20) + " more like these"))
                        .toList();
    }

    private static Stream<String> recognised(PlannedSource plan) {
        List<String> found = new ArrayList<>(plan.source.shape().notes());
        if (Objects.equals(plan.spelling.provenMark(), ',')) {
            found.add("decimal comma");
        }
        if (plan.spelling.assumedFor() != null) {
            found.add("decimal point assumed, as in " + plan.spelling.assumedFor() + " (else give --decimal ,)");
        }
        if (plan.habits().markers().provedNull()) {
            found.add("NULL means missing");
        }
        plan.habits()
                .currencies()
                .found()
                .forEach((header, sign) -> found.add(header + " is in " + sign + ", and that sign is dropped"));
        if (plan.spelling.provenOrder() != null) {
            found.add(plan.spelling.provenOrder() == DateOrder.DMY ? "day first" : "month first");
        }
        return found.isEmpty() ? Stream.empty() : Stream.of(plan.source.name() + ": " + String.join("; ", found));
    }
}
