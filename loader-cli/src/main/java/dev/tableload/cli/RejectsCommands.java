package dev.tableload.cli;

import static java.util.Objects.requireNonNullElse;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
                        ? Stream.concat(FULL.stream(), Stream.of("problems", "fields"))
                                .toList()
                        : FULL;
        long count = database.reading(
                terminal,
                loader -> output.print(
                        terminal,
                        columns,
                        loader.ledger().rejects(which.query(status)).limit(most).map(RejectsCommands::describe)));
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
                List.of("count", "column", "code", "reason", "examples"),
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
        Map<String, @Nullable String> fields = reject.fields();
        if (fields != null) {
            int width = fields.keySet().stream().mapToInt(String::length).max().orElse(0);
            fields.forEach((header, value) -> terminal.say((faulty.contains(header) ? "> " : "  ")
                    + header
                    + " ".repeat(width - header.length() + 2)
                    + (value == null ? "∅" : value)));
        }
        if (reject.status() == Reject.Status.OPEN) {
            terminal.say("Next: tableload rejects fix " + reject.id()
                    + (fields == null ? " --raw TEXT" : " --set HEADER=VALUE") + repeated);
        }
    }

    @Command(
            name = "export",
            description = "Write open rejects to a CSV file, to edit in a spreadsheet and take back with fix --from.")
    void export(
            @Mixin RejectOptions which,
            @Option(
                            names = {"-o", "--output"},
                            paramLabel = "FILE.csv",
                            description = "Default: standard output.")
                    @Nullable
                    Path file,
            @Mixin DatabaseOptions database) {
        if (file == null && terminal.interactive()) {
            throw new IllegalArgumentException("name a file with --output, or redirect the output");
        }
        long count = database.reading(
                terminal,
                loader -> file == null
                        ? loader.ledger().export(which.query(null), terminal.out())
                        : OutputFile.write(file, out -> loader.ledger().export(which.query(null), out)));
        if (file != null) {
            terminal.say("Wrote " + Terminal.count(count, "reject")
                    + ". Edit the file, then: tableload rejects fix --from " + file + database.repeated());
        }
    }

    @Command(name = "fix", description = "Change open rejects: one, all that match, or as an edited export has them.")
    void fix(
            @Mixin RejectOptions which,
            @Option(names = "--set", paramLabel = "HEADER=VALUE", description = "A new value; an empty one is missing.")
                    @Nullable
                    List<String> values,
            @Option(
                            names = "--raw",
                            paramLabel = "TEXT",
                            description = "New text for one record that could not be split.")
                    @Nullable
                    String raw,
            @Option(names = "--from", paramLabel = "FILE.csv", description = "An edited export.") @Nullable Path file,
            @Mixin DatabaseOptions database) {
        if (Stream.of(values, raw, file).filter(Objects::nonNull).count() != 1
                || (raw != null && which.ids.size() != 1)
                || (file != null && !which.query().equals(RejectQuery.all()))) {
            throw new IllegalArgumentException(
                    "give --set with the rejects to change, --raw with one id, or --from alone");
        }
        Map<String, @Nullable String> changes = new LinkedHashMap<>();
        requireNonNullElse(values, List.<String>of())
                .forEach(text ->
                        LoadOptions.pair(text, (header, value) -> changes.put(header, value.isEmpty() ? null : value)));
        long count = database.reading(terminal, loader -> {
            if (raw != null) {
                loader.ledger().fixRaw(which.ids.get(0), raw);
            }
            return raw != null
                    ? 1
                    : file != null
                            ? loader.ledger().fixFrom(file)
                            : matched(loader.ledger().fix(which.narrowed(), changes), which);
        });
        terminal.say("Changed " + Terminal.count(count, "reject") + "."
                + (count == 0 ? "" : " Next: tableload rejects replay " + which.scope() + database.repeated()));
    }

    private static long matched(long count, RejectOptions which) {
        if (count == 0 && !which.ids.isEmpty()) {
            throw new LoadException("no open reject matches; \"tableload rejects list --status all\" shows them");
        }
        return count;
    }

    @Command(name = "dismiss", description = "Close open rejects without loading them.")
    void dismiss(@Mixin RejectOptions which, @Mixin DatabaseOptions database) {
        RejectQuery query = which.narrowed();
        terminal.say("Dismissed "
                + Terminal.count(
                        matched(
                                database.reading(
                                        terminal, loader -> loader.ledger().dismiss(query)),
                                which),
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
