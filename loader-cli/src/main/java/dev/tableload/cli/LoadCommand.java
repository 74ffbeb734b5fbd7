package dev.tableload.cli;

import dev.tableload.cli.output.Terminal;
import dev.tableload.spec.LoadSpec;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "load", description = "Load files into a table.")
final class LoadCommand extends LoadingCommand {
    @Mixin
    Sources sources = new Sources();

    LoadCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        LoadSpec spec = sources.spec(command, terminal);
        return run(true, (loader, listener) -> List.of(loader.load(spec, listener)));
    }
}
