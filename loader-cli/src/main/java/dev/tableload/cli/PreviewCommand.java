package dev.tableload.cli;

import dev.tableload.Loader;
import dev.tableload.cli.output.Output;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Reject;
import dev.tableload.row.Row;
import dev.tableload.spec.LoadSpec;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "preview",
        description =
                "Show rows as they would be stored, and their problems. It writes nothing, and needs a database only with --table.")
final class PreviewCommand implements Runnable {
    private final Terminal terminal;

    @CommandLine.Spec
    @SuppressWarnings("NullAway.Init")
    CommandLine.Model.CommandSpec command;

    @Mixin
    Sources sources = new Sources();

    @Option(names = "--limit", paramLabel = "N", description = "How many records to read; 0 for all. Default: 20.")
    long limit = 20;

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    @Mixin
    Output output = new Output();

    private Output.@Nullable Table table;
    private List<String> names = List.of();
    private long seen;

    PreviewCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        LoadSpec spec = sources.spec(command, terminal);
        List<String> problems = new ArrayList<>();
        LoadListener listener = new LoadListener() {
            @Override
            public void setAside(Reject reject) {
                seen++;
                reject.problems().stream()
                        .limit(problems.size() < 1000 ? 20 : 0)
                        .forEach(problem -> problems.add(reject.source() + ":" + reject.line() + ": "
                                + (reject.kind() == Reject.Kind.FILTERED ? "filtered: " : "") + problem));
            }

            @Override
            public boolean cancelled() {
                return limit > 0 && seen >= limit;
            }
        };
        LoadReport report = spec.table() == null
                ? Loader.read(spec, this::show, listener)
                : database.reading(terminal, loader -> loader.preview(spec, this::show, listener));
        if (table != null || output.json) {
            (table == null ? output.table(terminal, List.of()) : table).close();
        }
        Consumer<String> say = output.isForPeople() ? terminal::say : line -> terminal.error(Terminal.safe(line));
        problems.forEach(say);
        report.notes().forEach(say);
        report.warnings().forEach(warning -> say.accept("Warning: " + warning));
        say.accept(Terminal.count(report.counts().read(), "record") + " read: "
                + Terminal.count(report.counts().loaded()) + " good, "
                + Terminal.count(report.counts().filtered()) + " filtered, "
                + Terminal.count(report.counts().rejected()) + " rejected"
                + (listener.cancelled() ? "; --limit 0 reads all" : ""));
    }

    private void show(Row row) {
        seen++;
        boolean numbered = output.isForPeople();
        if (table == null || !row.names().equals(names)) {
            if (table != null) {
                table.close();
            }
            names = row.names();
            table = output.table(
                    terminal,
                    Stream.concat(numbered ? Stream.of("line") : Stream.of(), names.stream())
                            .toList());
        }
        List<@Nullable Object> values = new ArrayList<>(numbered ? List.of(row.line()) : List.of());
        names.forEach(name -> values.add(
                row.get(name) instanceof Long || row.get(name) instanceof Boolean || row.get(name) instanceof BigDecimal
                        ? row.get(name)
                        : row.getText(name)));
        table.add(values);
    }
}
