package dev.tableload.cli;

import dev.tableload.cli.output.Terminal;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The sources of a command that reads files. */
final class Sources {
    @Parameters(
            arity = "0..*",
            paramLabel = "SOURCE",
            description = "Files, folders, globs, ARCHIVE!GLOB, or https and s3 URLs; - is standard input.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "URL",
            order = 0,
            description = "The database that --query reads. Default: TABLELOAD_FROM.")
    @Nullable
    String from;

    @Option(
            names = "--query",
            paramLabel = "SQL",
            order = 0,
            description = "Read this query's rows, in place of files.")
    @Nullable
    String query;

    /** The spec for these sources, with the options that the command was given. */
    LoadSpec spec(CommandLine.Model.CommandSpec command, Terminal terminal) {
        if (names.isEmpty() == (query == null) || (from != null && query == null)) {
            throw new CommandLine.ParameterException(
                    command.commandLine(), "Give either SOURCE, or --from URL and --query SQL");
        }
        List<Source> sources = query != null
                ? List.of(Source.query(MigrationOptions.url(from, terminal), query))
                : names.stream()
                        .map(name -> name.equals("-") ? Source.of("-", terminal.in()) : Source.in(Path.of(""), name))
                        .toList();
        return LoadOptions.apply(command, LoadSpec.from(sources)).build();
    }
}
