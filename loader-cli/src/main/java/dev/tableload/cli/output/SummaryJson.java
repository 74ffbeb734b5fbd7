package dev.tableload.cli.output;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.Reason;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What loads did, as the maps that become JSON. */
public final class SummaryJson {
    private SummaryJson() {}

    public static Map<String, @Nullable Object> of(LoadReport report, String database, @Nullable String error) {
        Map<String, @Nullable Object> json = Output.object(
                "load",
                report.id() == 0 ? null : report.id(),
                "status",
                report.outcome(),
                "database",
                database,
                "table",
                report.table(),
                "mode",
                report.mode());
        json.putAll(of(report.counts()));
        json.putAll(Output.object(
                "inserted",
                report.inserted(),
                "updated",
                report.updated(),
                "unchanged",
                report.unchanged(),
                "deleted",
                report.deleted(),
                "retired",
                report.retired(),
                "seconds",
                BigDecimal.valueOf(report.duration().toMillis(), 3),
                "changes",
                changes(report.changes()),
                "reasons",
                report.reasons().stream().map(SummaryJson::of).toList(),
                "notes",
                report.notes(),
                "warnings",
                report.warnings(),
                "error",
                error));
        return json;
    }

    public static Map<String, @Nullable Object> of(List<LoadReport> reports, String database) {
        Map<String, @Nullable Object> json = Output.object(
                "status",
                reports.stream().anyMatch(report -> report.outcome() == LoadReport.Outcome.DRY_RUN)
                        ? LoadReport.Outcome.DRY_RUN
                        : LoadReport.Outcome.SUCCEEDED);
        json.putAll(of(reports.stream().map(LoadReport::counts).reduce(Counts.NONE, Counts::plus)));
        json.put(
                "loads",
                reports.stream().map(report -> of(report, database, null)).toList());
        return json;
    }

    public static Map<String, @Nullable Object> of(Reason reason) {
        return Output.object(
                "column",
                reason.column(),
                "code",
                reason.code(),
                "reason",
                reason.reason(),
                "count",
                reason.count(),
                "fixed",
                reason.fixed(),
                "examples",
                reason.examples());
    }

    public static Map<String, @Nullable Object> of(Counts counts) {
        return Output.object(
                "read",
                counts.read(),
                "loaded",
                counts.loaded(),
                "skipped",
                counts.skipped(),
                "filtered",
                counts.filtered(),
                "rejected",
                counts.rejected());
    }

    public static List<?> changes(List<ColumnChanges> changes) {
        return changes.stream()
                .map(c -> Output.object(
                        "column",
                        c.column(),
                        "filled",
                        c.filled(),
                        "trimmed",
                        c.trimmed(),
                        "rounded",
                        c.rounded(),
                        "cleaned",
                        c.cleaned(),
                        "markers",
                        c.markers()))
                .toList();
    }
}
