package dev.tableload.cli;

import dev.tableload.cli.output.Output;
import dev.tableload.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run one SQL statement, and print its result.")
final class QueryCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(paramLabel = "SQL")
    String sql = "";

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    @Mixin
    Output output = new Output();

    QueryCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        List<Output.Table> result = new ArrayList<>();
        long count = database.writing(
                terminal,
                loader -> loader.query(
                        sql,
                        columns -> result.add(output.table(terminal, columns)),
                        row -> result.get(0).add(row)));
        result.forEach(Output.Table::close);
        if (output.isForPeople()) {
            terminal.say(
                    result.isEmpty()
                            ? Terminal.count(Math.max(0, count), "row") + " changed"
                            : "(" + Terminal.count(count, "row") + ")");
        }
    }
}
