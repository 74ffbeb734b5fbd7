package dev.tableload.cli.output;

import static dev.tableload.cli.output.Terminal.count;
import static java.util.stream.Collectors.joining;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadReport;
import dev.tableload.report.Reason;
import dev.tableload.spec.Mode;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * What loads did, in words.
 *
 * @param repeated the options that a follow-up command needs
 */
public record Summary(Terminal terminal, String database, String repeated) {
    private static final int REASONS = 5;

    public void print(List<LoadReport> reports) {
        if (reports.isEmpty()) {
            terminal.say("There was nothing to load into " + database + ".");
        }
        reports.forEach(this::print);
        if (reports.size() > 1) {
            terminal.say("Total of " + count(reports.size(), "load") + ": "
                    + sum(reports.stream()
                            .filter(report -> report.outcome() != LoadReport.Outcome.ALREADY_LOADED)
                            .map(LoadReport::counts)
                            .reduce(Counts.NONE, Counts::plus)));
        }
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
            double seconds = Math.max(report.duration().toMillis(), 1) / 1000.0;
            terminal.say((dry
                            ? "Dry run: would load "
                            : report.id() == 0 ? "Loaded " : "Load " + report.id() + ": loaded ")
                    + count(counts.loaded(), "row") + " into " + place
                    + String.format(Locale.ROOT, " in %.2f s", seconds)
                    + (counts.read() >= 10_000 ? " (" + count((long) (counts.read() / seconds)) + " records/s)" : ""));
            terminal.say("  " + sum(counts));
            if (report.mode().updates()) {
                terminal.say("  " + count(report.inserted()) + " inserted, " + count(report.updated()) + " updated, "
                        + count(report.unchanged()) + " unchanged"
                        + (report.retired() > 0
                                ? "; " + count(report.retired()) + " retired"
                                : report.mode() == Mode.SYNC ? "; " + count(report.deleted()) + " deleted" : ""));
            }
            changes(report.changes());
            report.notes().forEach(note -> terminal.say("  " + note));
            details(report, terminal::say);
        }
        if (counts.rejected() > 0 && report.outcome() != LoadReport.Outcome.DRY_RUN && report.id() > 0) {
            terminal.say("Next: tableload rejects list "
                    + (report.examples().stream().anyMatch(reject -> reject.id() > 0)
                            ? "--table " + report.table()
                            : "--load " + report.id())
                    + repeated);
        }
    }

    private static String sum(Counts counts) {
        return count(counts.read()) + " read = " + count(counts.loaded()) + " loaded + " + count(counts.skipped())
                + " skipped + " + count(counts.filtered()) + " filtered + " + count(counts.rejected()) + " rejected";
    }

    public void changes(List<ColumnChanges> changes) {
        changes("cleaned", changes, ColumnChanges::cleaned);
        changes("read as missing", changes, ColumnChanges::markers);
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
    public void printFailure(LoadFailedException failure) {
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
                > report.examples().stream()
                        .mapToLong(reject -> reject.problems().size())
                        .sum()) {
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
        report.examples()
                .forEach(reject -> reject.problems().stream()
                        .limit(REASONS)
                        .forEach(problem -> say.accept("  " + reject.source() + ":" + reject.line() + ": " + problem)));
    }
}
