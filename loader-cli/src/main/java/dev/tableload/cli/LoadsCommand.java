package dev.tableload.cli;

import dev.tableload.cli.output.Output;
import dev.tableload.cli.output.Summary;
import dev.tableload.cli.output.SummaryJson;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "loads", description = "List the latest loads.")
final class LoadsCommand implements Runnable {
    private static final List<String> BRIEF = List.of(
            "id", "status", "table", "mode", "read", "loaded", "skipped", "filtered", "rejected", "started", "source");

    private final Terminal terminal;

    @Option(names = "--table", paramLabel = "NAME", description = "Only this table's.")
    @Nullable
    String table;

    @Option(names = "--limit", paramLabel = "N", description = "How many; 0 for all. Default: 20.")
    int limit = 20;

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    @Mixin
    Output output = new Output();

    LoadsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        List<LoadRecord> loads = database.reading(
                terminal, loader -> loader.ledger().loads(table, limit <= 0 ? Integer.MAX_VALUE : limit));
        output.print(
                terminal,
                output.isForPeople()
                        ? BRIEF
                        : Stream.concat(BRIEF.stream(), Stream.of("finished", "error"))
                                .toList(),
                loads.stream().map(LoadsCommand::describe));
    }

    private static Map<String, @Nullable Object> describe(LoadRecord load) {
        Map<String, @Nullable Object> fields = Output.object(
                "id",
                load.id(),
                "status",
                load.status(),
                "table",
                load.table(),
                "mode",
                load.mode(),
                "source",
                load.source(),
                "fingerprint",
                load.fingerprint(),
                "started",
                load.startedAt().truncatedTo(ChronoUnit.SECONDS),
                "finished",
                load.finishedAt() == null ? null : load.finishedAt().truncatedTo(ChronoUnit.SECONDS),
                "error",
                load.error());
        fields.putAll(SummaryJson.of(load.counts()));
        return fields;
    }

    @Command(name = "show", description = "Show one load, with its reasons and its settings.")
    void show(
            @Parameters(paramLabel = "LOAD") long id,
            @Mixin DatabaseOptions own,
            @Option(names = "--json", description = "Print JSON.") boolean json) {
        (own.url == null && own.ledgerSchema == null && own.plugins == null ? database : own)
                .reading(terminal, loader -> {
                    LoadRecord load = loader.ledger()
                            .findLoad(id)
                            .orElseThrow(() ->
                                    new LoadException("there is no load " + id + "; \"tableload loads\" lists them"));
                    Map<String, @Nullable Object> fields = describe(load);
                    List<Reason> open =
                            loader.ledger().summary(RejectQuery.open().withLoad(id));
                    fields.put("open", loader.ledger().count(RejectQuery.open().withLoad(id)));
                    fields.put("spec", load.spec());
                    if (json || output.json) {
                        fields.put("changes", SummaryJson.changes(load.changes()));
                        Output.json(terminal, fields);
                    } else {
                        fields.forEach((name, value) -> {
                            if (value != null) {
                                terminal.say(String.format(Locale.ROOT, "%-12s %s", name, value));
                            }
                        });
                        new Summary(terminal, "", "").changes(load.changes());
                        if (!open.isEmpty()) {
                            RejectsCommands.print(terminal, new Output(), open);
                        }
                    }
                    return true;
                });
    }
}
