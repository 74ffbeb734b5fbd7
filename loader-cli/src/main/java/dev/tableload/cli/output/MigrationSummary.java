package dev.tableload.cli.output;

import static dev.tableload.cli.output.Terminal.count;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.MigrationReport;
import dev.tableload.report.Verification;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a migration did, and what comparing it showed: in words, or as {@code json}. */
public record MigrationSummary(Terminal terminal, boolean json) {
    private static final int MOST_EXAMPLES = 10;

    /** {@code loads} are those of the same job. {@code source} and {@code repeated} are the options that follow-up commands need. */
    public void print(MigrationReport report, List<LoadReport> loads, String database, String source, String repeated) {
        if (json) {
            Map<String, @Nullable Object> all = new LinkedHashMap<>(SummaryJson.of(
                    Stream.concat(report.tables().stream(), loads.stream()).toList(), database));
            all.putAll(Output.object("source", report.source(), "notes", report.notes()));
            Output.json(terminal, all);
            return;
        }
        terminal.say("Migrated " + count(report.tables().size(), "table") + " from " + report.source() + " into "
                + database);
        boolean others = report.total().skipped() + report.total().filtered() > 0;
        Output.Table table = new Output()
                .table(
                        terminal,
                        others
                                ? List.of("table", "read", "loaded", "left out", "rejected", "seconds")
                                : List.of("table", "read", "loaded", "rejected", "seconds"));
        report.tables().forEach(load -> table.add(row(load.table(), load.counts(), load.duration(), others)));
        table.add(row("total", report.total(), report.duration(), others));
        table.close();
        List<String> notes = new ArrayList<>(report.notes());
        for (LoadReport load : report.tables()) {
            notes.addAll(load.warnings());
            load.changes().stream()
                    .filter(change -> change.filled() + change.trimmed() + change.rounded() > 0)
                    .forEach(change ->
                            notes.add(load.table() + "." + change.column() + ": " + count(change.filled()) + " filled, "
                                    + count(change.trimmed()) + " trimmed, " + count(change.rounded()) + " rounded"));
        }
        list("Notes:", notes);
        List<String> examples = report.tables().stream()
                .flatMap(load -> load.examples().stream().limit(3))
                .limit(MOST_EXAMPLES)
                .map(reject -> reject.table() + ": " + reject.problem())
                .toList();
        list(examples.size() < report.total().rejected() ? "The first rejects:" : "Rejects:", examples);
        if (examples.stream().anyMatch(example -> example.contains("give --"))) {
            terminal.say("An option that a reason names is for \"tableload rejects replay\".");
        }
        if (!loads.isEmpty()) {
            new Summary(terminal, database, repeated).print(loads);
        }
        terminal.say("Next: " + (report.total().rejected() > 0 ? "tableload rejects list" + repeated + ", and " : "")
                + "tableload verify" + source + repeated);
    }

    private static List<Object> row(String name, Counts counts, Duration time, boolean others) {
        List<Object> row = new ArrayList<>(List.of(
                name, counts.read(), counts.loaded(), counts.rejected(), BigDecimal.valueOf(time.toMillis() / 10, 2)));
        if (others) {
            row.add(3, counts.skipped() + counts.filtered());
        }
        return row;
    }

    private void list(String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            terminal.say(heading);
            lines.forEach(line -> terminal.say("  " + line));
        }
    }

    public void print(Verification result) {
        Function<Verification.Outcome, String> word = outcome -> outcome.name().toLowerCase(Locale.ROOT);
        if (json) {
            Output.json(
                    terminal,
                    Output.object(
                            "status",
                            word.apply(result.outcome()),
                            "tables",
                            result.tables().stream()
                                    .map(table -> Output.object(
                                            "table",
                                            table.name(),
                                            "status",
                                            word.apply(table.outcome()),
                                            "source",
                                            table.sourceRows(),
                                            "target",
                                            table.targetRows(),
                                            "rejects",
                                            table.rejects(),
                                            "differences",
                                            table.differences(),
                                            "notes",
                                            table.notes()))
                                    .toList()));
            return;
        }
        Output.Table rows = new Output().table(terminal, List.of("table", "source", "target", "rejects", "result"));
        result.tables()
                .forEach(table -> rows.add(List.of(
                        table.name(),
                        table.sourceRows(),
                        table.targetRows(),
                        table.rejects(),
                        word.apply(table.outcome()).replace('_', ' '))));
        rows.close();
        list(
                "Notes:",
                result.tables().stream()
                        .flatMap(table -> table.notes().stream().map(note -> table.name() + ": " + note))
                        .toList());
        list(
                "Differences:",
                result.tables().stream()
                        .flatMap(table -> table.differences().stream().map(finding -> table.name() + ": " + finding))
                        .toList());
        terminal.say(
                switch (result.outcome()) {
                    case EQUAL -> "All that was compared is equal.";
                    case LACKS_REJECTS -> "All that was compared is equal, but for the rows that are open rejects.";
                    case DIFFERENT -> "The target differs from the source.";
                });
    }
}
