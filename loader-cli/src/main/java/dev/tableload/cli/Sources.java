package dev.tableload.cli;

import dev.tableload.cli.output.Terminal;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Parameters;

/** The sources of a command that reads files. */
final class Sources {
    @Parameters(arity = "1..*", paramLabel = "SOURCE", description = "Files, folders or globs; - is standard input.")
    List<String> names = new ArrayList<>();

    /** The spec for these sources, with the options that the command was given. */
    LoadSpec spec(CommandLine.Model.CommandSpec command, Terminal terminal) {
        List<Source> sources = names.stream()
                .map(name -> name.equals("-") ? Source.of("-", terminal.in()) : Source.in(Path.of(""), name))
                .toList();
        return LoadOptions.apply(command, LoadSpec.from(sources)).build();
    }
}
