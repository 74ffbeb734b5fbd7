package dev.tableload.cli;

import dev.tableload.Jobs;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.Fix;
import dev.tableload.report.FixOptions;
import dev.tableload.report.FixReport;
import dev.tableload.report.Ledger;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fix", description = "Change open rejects: one, all that match, or as an edited export has them.")
final class FixCommand implements Runnable {
    private final Terminal terminal;

    @Mixin
    RejectOptions which = new RejectOptions();

    @Option(names = "--set", paramLabel = "HEADER=VALUE", description = "A new value; an empty one is missing.")
    List<String> values = new ArrayList<>();

    @Option(
            names = "--compute",
            paramLabel = "HEADER=EXPR",
            description = "A new value from each reject's own fields, such as tier=toLowerCase(tier).")
    List<String> expressions = new ArrayList<>();

    @Option(names = "--raw", paramLabel = "TEXT", description = "New text for one record that could not be split.")
    @Nullable
    String raw;

    @Option(names = "--from", paramLabel = "FILE", description = "An edited export.")
    @Nullable
    Path file;

    @Option(
            names = "--accept",
            paramLabel = "COLUMN",
            description = "Take an export's edits to this column, even where the cell had no problem.")
    List<String> accepted = new ArrayList<>();

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Of an export in CSV. Default: UTF-8, or what a byte-order mark says.")
    @Nullable
    String encoding;

    @Option(names = "--dry-run", description = "Only show what would change.")
    boolean dryRun;

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    FixCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        List<Fix> fixes = new ArrayList<>();
        values.forEach(text ->
                LoadOptions.pair(text, (header, value) -> fixes.add(Fix.set(header, literal(header, value)))));
        expressions.forEach(
                text -> LoadOptions.pair(text, (header, expression) -> fixes.add(Fix.compute(header, expression))));
        if (Stream.of(!fixes.isEmpty(), raw != null, file != null)
                                .filter(given -> given)
                                .count()
                        != 1
                || (raw != null && (which.ids.size() != 1 || dryRun))
                || (file != null
                        ? !which.query().equals(RejectQuery.all())
                        : encoding != null || !accepted.isEmpty())) {
            throw new IllegalArgumentException(
                    "give --set or --compute with the rejects to change, --raw with just one id, or --from with no choice of rejects; --accept and --encoding go with --from");
        }
        print(database.reading(terminal, loader -> fix(loader.ledger(), fixes)));
    }

    /** The {@code --set} of a load takes an expression, so one is easily given here too, and would overwrite the values that it reads. */
    private static @Nullable String literal(String header, String value) {
        if (value.matches("(?i)\\w+\\((.*\\W)?" + Pattern.quote(header) + "(\\W.*)?\\)")) {
            throw new IllegalArgumentException(
                    "--set would store the text " + value + " in each reject; give --compute to work it out");
        }
        return value.isEmpty() ? null : value;
    }

    private FixReport fix(Ledger ledger, List<Fix> fixes) {
        if (file != null) {
            LoadSpec.Builder settings = LoadSpec.from(file);
            Optional.ofNullable(encoding).ifPresent(name -> Jobs.applySetting(settings, "encoding", name));
            return ledger.fixFrom(
                    file, new FixOptions(settings.build().reading().encoding(), accepted, dryRun));
        }
        if (raw != null) {
            ledger.fixRaw(which.ids.get(0), raw);
            return new FixReport(1, 0, 0, List.of(), List.of());
        }
        FixReport report = ledger.fix(which.narrowed(), fixes, dryRun);
        if (report.changed() == 0) {
            which.matched(ledger.count(which.query().withStatus(Reject.Status.OPEN)));
        }
        return report;
    }

    private void print(FixReport report) {
        // What --set did needs no telling.
        for (FixReport.Field field :
                file != null || dryRun || !expressions.isEmpty() ? report.fields() : List.<FixReport.Field>of()) {
            terminal.say(field.header() + ": " + Terminal.count(field.count(), "value")
                    + (field.count() == 1 ? ", " : ", such as ") + quoted(field.from()) + " to " + quoted(field.to()));
        }
        if (!report.addedColumns().isEmpty()) {
            terminal.say(
                    "Passed over, since the export did not have them: " + String.join(", ", report.addedColumns()));
        }
        terminal.say((dryRun ? "Dry run: would change " : "Changed ") + Terminal.count(report.changed(), "reject")
                + (report.dismissed() == 0
                        ? ""
                        : (dryRun ? ", dismiss " : ", dismissed ") + Terminal.count(report.dismissed()))
                + (report.noted() == 0
                        ? ""
                        : (dryRun ? ", store " : ", stored ") + Terminal.count(report.noted(), "note"))
                + "."
                + (report.changed() == 0 || dryRun
                        ? ""
                        : " Next: tableload rejects replay " + which.scope() + database.repeated()));
    }

    private static String quoted(@Nullable String value) {
        return value == null ? "∅" : '"' + (value.length() > 60 ? value.substring(0, 60) + "…" : value) + '"';
    }
}
