package dev.tableload.cli;

import dev.tableload.spec.LoadSpec;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "load", description = "Load files into a table.")
final class LoadCommand extends LoadingCommand {
    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = "Files, folders or globs; - is standard input.")
    List<String> sources = new ArrayList<>();

    LoadCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        LoadSpec spec = LoadOptions.spec(command, sources, terminal);
        return run(true, (loader, listener) -> List.of(loader.load(spec, listener)));
    }
}
