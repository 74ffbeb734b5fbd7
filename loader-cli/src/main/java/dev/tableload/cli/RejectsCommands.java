package dev.tableload.cli;

import dev.tableload.cli.output.Output;
import dev.tableload.cli.output.OutputFile;
import dev.tableload.cli.output.SummaryJson;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rejects",
        description = "Look at, fix and replay the records that loads set aside.",
        synopsisSubcommandLabel = "COMMAND")
final class RejectsCommands {
    private static final String STATUS = "open, replayed, dismissed or all. Default: open.";
    private static final List<String> BRIEF =
            List.of("id", "load", "source", "line", "status", "code", "column", "message");
    private static final List<String> FULL = List.of(
            "id", "load", "table", "source", "line", "kind", "status", "code", "column", "value", "message", "raw");

    private final Terminal terminal;

    RejectsCommands(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "list", description = "List rejects, in file order.")
    void list(
            @Mixin RejectOptions which,
            @Option(names = "--status", paramLabel = "STATUS", description = STATUS)
                    RejectOptions.@Nullable Shown status,
            @Option(
                            names = "--limit",
                            paramLabel = "N",
                            description = "How many; 0 for all. Default: 50, or all as CSV or JSON.")
                    @Nullable
                    Long limit,
            @Mixin DatabaseOptions database,
            @Mixin Output output) {
        long most = limit == null ? (output.isForPeople() ? 50 : Long.MAX_VALUE) : limit <= 0 ? Long.MAX_VALUE : limit;
        List<String> columns = output.isForPeople()
                ? BRIEF
                : output.json
                        ? Stream.concat(
                                        FULL.stream(),
                                        Stream.of(
                                                "problems",
                                                "fields",
                                                "fixedBy",
                                                "fixedAt",
                                                "dismissedBy",
                                                "dismissedAt",
                                                "note"))
                                .toList()
                        : FULL;
        long count = database.reading(
                terminal,
                loader -> output.print(
                        terminal,
                        columns,
                        loader.ledger()
                                .rejects(which.query(status))
                                .limit(most)
                                .map(reject -> output.isForPeople() ? brief(reject, which) : describe(reject))));
        if (output.isForPeople() && count == 0) {
            terminal.say("No reject matches.");
        } else if (output.isForPeople()) {
            if (count == most) {
                terminal.say("The first " + count + "; --limit 0 lists all, and \"rejects summary\" counts them.");
            }
            if (which.query(status).status() == Reject.Status.OPEN) {
                terminal.say("Mend them with \"rejects fix\" or \"rejects export\", then \"rejects replay\".");
            }
        }
    }

    /** With the problem that was asked for, and how many others there are. */
    private static Map<String, @Nullable Object> brief(Reject reject, RejectOptions which) {
        Problem shown = reject.problems().stream()
                .filter(problem -> (which.code == null || which.code == problem.code())
                        && (which.column == null || which.column.equals(problem.column()))
                        && (which.value == null || which.value.equals(problem.value())))
                .findFirst()
                .orElse(reject.problem());
        Map<String, @Nullable Object> fields = describe(reject);
        fields.putAll(describe(shown));
        fields.put(
                "message",
                shown.message()
                        + (reject.problems().size() == 1
                                ? ""
                                : " (and " + (reject.problems().size() - 1) + " more)"));
        return fields;
    }

    private static Map<String, @Nullable Object> describe(Reject reject) {
        Map<String, @Nullable Object> fields = Output.object(
                "id",
                reject.id(),
                "load",
                reject.loadId(),
                "table",
                reject.table(),
                "source",
                reject.source(),
                "line",
                reject.line(),
                "kind",
                reject.kind(),
                "status",
                reject.status());
        fields.putAll(describe(reject.problem()));
        fields.putAll(Output.object(
                "raw",
                reject.raw(),
                "problems",
                reject.problems().stream().map(RejectsCommands::describe).toList(),
                "fields",
                reject.fields()));
        Reject.History history = reject.history();
        Optional.ofNullable(history.fixed())
                .ifPresent(act -> fields.putAll(Output.object("fixedBy", act.user(), "fixedAt", act.time())));
        Optional.ofNullable(history.dismissed())
                .ifPresent(act -> fields.putAll(Output.object("dismissedBy", act.user(), "dismissedAt", act.time())));
        fields.put("note", history.note());
        return fields;
    }

    private static Map<String, @Nullable Object> describe(Problem problem) {
        return Output.object(
                "code",
                problem.code(),
                "column",
                problem.column(),
                "value",
                problem.value(),
                "message",
                problem.message());
    }

    @Command(name = "summary", description = "Count rejects by column, code and reason, with example values.")
    void summary(
            @Mixin RejectOptions which,
            @Option(names = "--status", paramLabel = "STATUS", description = STATUS)
                    RejectOptions.@Nullable Shown status,
            @Mixin DatabaseOptions database,
            @Mixin Output output) {
        print(
                terminal,
                output,
                database.reading(terminal, loader -> loader.ledger().summary(which.query(status))));
    }

    static void print(Terminal terminal, Output output, List<Reason> reasons) {
        output.print(
                terminal,
                output.csv
                        ? List.of("count", "column", "code", "reason", "examples", "fixed")
                        : List.of("count", "fixed", "column", "code", "reason", "examples"),
                reasons.stream().map(SummaryJson::of));
    }

    @Command(name = "show", description = "Show one reject, with the faulty fields marked.")
    void show(
            @Parameters(paramLabel = "ID") long id,
            @Mixin DatabaseOptions database,
            @Option(names = "--json", description = "Print JSON.") boolean json) {
        database.reading(terminal, loader -> {
            Reject reject = loader.ledger()
                    .rejects(RejectQuery.all().withIds(List.of(id)))
                    .findFirst()
                    .orElseThrow(() ->
                            new LoadException("there is no reject " + id + "; \"tableload rejects list\" shows them"));
            if (json) {
                Output.json(terminal, describe(reject));
            } else {
                show(reject, loader.ledger().faultyFields(reject), database.repeated());
            }
            return true;
        });
    }

    private void show(Reject reject, Set<String> faulty, String repeated) {
        terminal.say("Reject " + reject.id() + " of load " + reject.loadId() + " into " + reject.table() + ": "
                + reject.kind() + ", " + reject.status());
        reject.problems()
                .forEach(problem -> terminal.say(
                        reject.source() + ":" + reject.line() + ": " + problem + " (" + problem.code() + ")"));
        terminal.say("Record: " + reject.raw());
        Reject.History history = reject.history();
        Optional.ofNullable(history.retriedBy()).ifPresent(load -> terminal.say("Tried again by load " + load));
        Optional.ofNullable(history.fixed()).ifPresent(act -> terminal.say("Fixed" + by(act)));
        Optional.ofNullable(history.dismissed()).ifPresent(act -> terminal.say("Dismissed" + by(act)));
        Optional.ofNullable(history.note()).ifPresent(note -> terminal.say("Note: " + note));
        Map<String, @Nullable String> fields = reject.fields();
        if (fields != null) {
            int width = fields.keySet().stream().mapToInt(String::length).max().orElse(0);
            fields.forEach((header, value) -> terminal.say((faulty.contains(header) ? "> " : "  ")
                    + header
                    + " ".repeat(width - header.length() + 2)
                    + (value == null ? "∅" : value)));
        }
        if (reject.status() == Reject.Status.OPEN) {
            terminal.say("Next: tableload rejects "
                    + (history.isEdited()
                            ? "replay " + reject.id()
                            : "fix " + reject.id() + (fields == null ? " --raw TEXT" : " --set HEADER=VALUE"))
                    + repeated);
        }
    }

    private static String by(Reject.Act act) {
        return " by " + act.user() + " at " + act.time().truncatedTo(ChronoUnit.SECONDS);
    }

    @Command(
            name = "export",
            description =
                    "Write open rejects to a workbook or a CSV file, to edit in a spreadsheet and take back with fix --from.")
    void export(
            @Mixin RejectOptions which,
            @Option(
                            names = {"-o", "--output"},
                            paramLabel = "FILE",
                            description = "A workbook if it ends in .xlsx, else CSV. Default: standard output.")
                    @Nullable
                    Path file,
            @Mixin DatabaseOptions database) {
        if (file == null && terminal.interactive()) {
            throw new IllegalArgumentException("name a file with --output, or redirect the output");
        }
        String name = String.valueOf(file).toLowerCase(Locale.ROOT);
        if (name.matches(".*\\.(xls[bm]?|ods|json|parquet)")) {
            throw new IllegalArgumentException(
                    "an export is a workbook or CSV; name a file that ends in .xlsx or .csv");
        }
        long count = database.reading(
                terminal,
                loader -> file == null
                        ? loader.ledger().export(which.query(null), terminal.out())
                        : name.endsWith(".xlsx")
                                ? OutputFile.writeBytes(
                                        file, out -> loader.ledger().exportWorkbook(which.query(null), out))
                                : OutputFile.write(file, out -> loader.ledger().export(which.query(null), out)));
        if (file != null) {
            terminal.say("Wrote " + Terminal.count(count, "reject")
                    + ". Edit the file, then: tableload rejects fix --from " + file + database.repeated());
        }
    }

    @Command(name = "dismiss", description = "Close open rejects without loading them.")
    void dismiss(@Mixin RejectOptions which, @Mixin DatabaseOptions database) {
        RejectQuery query = which.narrowed();
        terminal.say("Dismissed "
                + Terminal.count(
                        which.matched(database.reading(
                                terminal, loader -> loader.ledger().dismiss(query))),
                        "reject")
                + ".");
    }

    @Command(
            name = "purge",
            description =
                    "Delete rejects that are replayed, dismissed, filtered or of a failed load. The loads' records stay.")
    void purge(
            @Mixin RejectOptions which,
            @Option(
                            names = "--older-than",
                            paramLabel = "AGE",
                            description = "Of loads that began longer ago than this, such as 30d or 12h.")
                    @Nullable
                    String age,
            @Option(
                            names = "--include-open",
                            description = "Delete open rejects too, which may be the only copy of those rows.")
                    boolean includeOpen,
            @Mixin DatabaseOptions database) {
        if (age != null && !age.matches("\\d{1,5}[dhm]?")) {
            throw new IllegalArgumentException("--older-than takes days, hours or minutes, such as 30d, 12h or 5m");
        }
        Duration span = age == null
                ? Duration.ZERO
                : Duration.of(
                        Long.parseLong(age.replaceAll("\\D", "")),
                        age.endsWith("h")
                                ? ChronoUnit.HOURS
                                : age.endsWith("m") ? ChronoUnit.MINUTES : ChronoUnit.DAYS);
        RejectQuery query = age == null ? which.narrowed() : which.query();
        long count = database.reading(
                terminal, loader -> loader.ledger().purge(query, Instant.now().minus(span), includeOpen));
        terminal.say("Deleted " + Terminal.count(count, "reject") + "."
                + (includeOpen ? "" : " Open ones stay, unless --include-open is given."));
    }
}
