package dev.tableload.cli;

import static dev.tableload.cli.Terminal.count;
import static java.util.stream.Collectors.joining;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadReport;
import dev.tableload.report.Reason;
import dev.tableload.spec.Mode;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What loads did, in words or as JSON.
 *
 * @param repeated the options that a follow-up command needs
 */
record Summary(Terminal terminal, String database, String repeated) {
    private static final int REASONS = 5;

    void print(List<LoadReport> reports) {
        if (reports.isEmpty()) {
            terminal.say("There was nothing to load into " + database + ".");
        }
        reports.forEach(this::print);
    }

    private void print(LoadReport report) {
        Counts counts = report.counts();
        String place = report.table() + " in " + database;
        if (report.outcome() == LoadReport.Outcome.ALREADY_LOADED) {
            terminal.say("Nothing written: already loaded into " + place + " by load " + report.id()
                    + (counts.rejected() > 0 ? ", which has " + count(counts.rejected(), "open reject") : "")
                    + ". --again loads it once more.");
        } else {
            boolean dry = report.outcome() == LoadReport.Outcome.DRY_RUN;
            double seconds = Math.max(report.time().toMillis(), 1) / 1000.0;
            terminal.say((dry ? "Dry run: would load " : "Load " + report.id() + ": loaded ")
                    + count(counts.loaded(), "row") + " into " + place
                    + String.format(Locale.ROOT, " in %.2f s", seconds)
                    + (counts.read() >= 10_000 ? " (" + count((long) (counts.read() / seconds)) + " records/s)" : ""));
            terminal.say("  " + count(counts.read()) + " read = " + count(counts.loaded()) + " loaded + "
                    + count(counts.skipped()) + " skipped + " + count(counts.filtered()) + " filtered + "
                    + count(counts.rejected()) + " rejected");
            if (report.mode() == Mode.UPSERT) {
                terminal.say("  " + count(report.inserted()) + " inserted, " + count(report.updated()) + " updated, "
                        + count(report.unchanged()) + " unchanged");
            }
            changes(report.changes());
            report.notes().forEach(note -> terminal.say("  " + note));
            details(report, terminal::say);
        }
        if (counts.rejected() > 0 && report.outcome() != LoadReport.Outcome.DRY_RUN) {
            terminal.say("Next: tableload rejects list "
                    + (report.examples().stream().anyMatch(reject -> reject.id() > 0)
                            ? "--table " + report.table()
                            : "--load " + report.id())
                    + repeated);
        }
    }

    void changes(List<ColumnChanges> changes) {
        changes("filled", changes, ColumnChanges::filled);
        changes("trimmed", changes, ColumnChanges::trimmed);
        changes("rounded", changes, ColumnChanges::rounded);
    }

    private void changes(String word, List<ColumnChanges> changes, ToLongFunction<ColumnChanges> count) {
        String list = changes.stream()
                .filter(change -> count.applyAsLong(change) > 0)
                .map(change -> change.column() + " " + count(count.applyAsLong(change)))
                .collect(joining(", "));
        if (!list.isEmpty()) {
            terminal.say("  " + word + ": " + list);
        }
    }

    /** Goes before the error itself, which is then the last thing on the screen. */
    void printFailure(LoadFailedException failure) {
        LoadReport report = failure.report();
        details(report, line -> terminal.error(Terminal.safe(line)));
        if (report.id() > 0
                && report.counts().rejected() > 0
                && report.examples().stream().allMatch(reject -> reject.id() == 0)) {
            terminal.error("The ledger has the rejects: tableload rejects list --load " + report.id() + repeated);
        }
    }

    private static void details(LoadReport report, Consumer<String> say) {
        report.warnings().forEach(warning -> say.accept("Warning: " + warning));
        if (report.reasons().stream().mapToLong(Reason::count).sum()
                > report.examples().size()) {
            say.accept("Commonest reasons:");
            report.reasons().stream()
                    .limit(REASONS)
                    .forEach(reason -> say.accept(String.format(
                            Locale.ROOT,
                            "%,11d  %s%s (%s)",
                            reason.count(),
                            reason.column() == null ? "" : reason.column() + " ",
                            reason.reason(),
                            reason.code())));
        }
        if (!report.examples().isEmpty()) {
            say.accept(report.counts().rejected() > report.examples().size() ? "The first rejects:" : "Rejects:");
        }
        report.examples().forEach(reject -> say.accept("  " + reject));
    }

    static Map<String, @Nullable Object> json(LoadReport report, String database, @Nullable String error) {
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
        json.putAll(json(report.counts()));
        json.putAll(Output.object(
                "inserted",
                report.inserted(),
                "updated",
                report.updated(),
                "unchanged",
                report.unchanged(),
                "seconds",
                BigDecimal.valueOf(report.time().toMillis(), 3),
                "changes",
                changesJson(report.changes()),
                "reasons",
                report.reasons().stream().map(Summary::json).toList(),
                "notes",
                report.notes(),
                "warnings",
                report.warnings(),
                "error",
                error));
        return json;
    }

    static Map<String, @Nullable Object> json(List<LoadReport> reports, String database) {
        Map<String, @Nullable Object> json = Output.object(
                "status",
                reports.stream().anyMatch(report -> report.outcome() == LoadReport.Outcome.DRY_RUN)
                        ? LoadReport.Outcome.DRY_RUN
                        : LoadReport.Outcome.SUCCEEDED);
        json.putAll(json(reports.stream().map(LoadReport::counts).reduce(Counts.NONE, Counts::plus)));
        json.put(
                "loads",
                reports.stream().map(report -> json(report, database, null)).toList());
        return json;
    }

    static Map<String, @Nullable Object> json(Reason reason) {
        return Output.object(
                "column",
                reason.column(),
                "code",
                reason.code(),
                "reason",
                reason.reason(),
                "count",
                reason.count(),
                "examples",
                reason.examples());
    }

    static Map<String, @Nullable Object> json(Counts counts) {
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

    static List<?> changesJson(List<ColumnChanges> changes) {
        return changes.stream()
                .map(c -> Output.object(
                        "column", c.column(), "filled", c.filled(), "trimmed", c.trimmed(), "rounded", c.rounded()))
                .toList();
    }
}
