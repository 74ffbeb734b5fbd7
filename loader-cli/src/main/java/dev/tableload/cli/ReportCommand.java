package dev.tableload.cli;

import dev.tableload.cli.output.OutputFile;
import dev.tableload.cli.output.Terminal;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Write one self-contained HTML page about a load.")
final class ReportCommand implements Runnable {
    private final Terminal terminal;

    @Parameters(paramLabel = "LOAD", description = "The load's id.")
    long load;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE.html")
    Path file = Path.of("");

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    ReportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        database.reading(
                terminal,
                loader -> OutputFile.write(file, out -> {
                    loader.ledger().writeReport(load, out);
                    return true;
                }));
        terminal.say("Wrote " + file + ".");
    }
}
