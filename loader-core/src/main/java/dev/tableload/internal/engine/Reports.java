package dev.tableload.internal.engine;

import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.plan.Plan;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Reject;
import dev.tableload.spec.DateOrder;
import dev.tableload.spec.Writing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Puts a load's report together. */
final class Reports {
    private Reports() {}

    static LoadReport of(
            long id,
            LoadReport.Outcome outcome,
            String table,
            Loads.Progress progress,
            Duration time,
            Tally tally,
            List<Plan> plans,
            List<String> notes,
            List<String> warnings) {
        Writing writing = plans.get(0).spec.writing();
        return new LoadReport(
                id,
                outcome,
                table,
                writing.mode(),
                writing.maxRejects(),
                progress.counts(),
                progress.updated(),
                progress.unchanged(),
                time,
                progress.changes(),
                tally.reasons(),
                tally.examples().stream()
                        .map(reject -> reject.toReject(id, table, Reject.Status.OPEN))
                        .toList(),
                few(Stream.concat(plans.stream().flatMap(Reports::recognised), notes.stream())),
                few(Stream.concat(plans.stream().flatMap(plan -> plan.warnings().stream()), warnings.stream())));
    }

    /** A thousand files would otherwise bring a thousand lines. */
    private static List<String> few(Stream<String> lines) {
        List<String> all = lines.distinct().toList();
        return all.size() <= 25
                ? all
                : Stream.concat(all.stream().limit(20), Stream.of("and " + (all.size() - 20) + " more like these"))
                        .toList();
    }

    private static Stream<String> recognised(Plan plan) {
        List<String> found = new ArrayList<>(plan.source.shape().notes());
        if (Objects.equals(plan.spelling.provenMark(), ',')) {
            found.add("decimal comma");
        }
        if (plan.spelling.assumedFor() != null) {
            found.add("decimal point assumed, as in " + plan.spelling.assumedFor() + " (else give --decimal ,)");
        }
        if (plan.spelling.provenOrder() != null) {
            found.add(plan.spelling.provenOrder() == DateOrder.DMY ? "day first" : "month first");
        }
        return found.isEmpty() ? Stream.empty() : Stream.of(plan.source.name() + ": " + String.join("; ", found));
    }
}
