package dev.tableload.cli;

import static java.util.stream.Collectors.joining;

import dev.tableload.cli.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine;

/** Writes the man pages and the shell completion from the commands themselves, when the archive is built. */
public final class ShellFiles {
    private ShellFiles() {}

    /** Takes the folder to write to. */
    public static void main(String[] arguments) throws IOException {
        CommandLine line = Main.commands(Terminal.silent(Map.of()), List.of());
        Files.writeString(
                Files.createDirectories(Path.of(arguments[0], "bash-completion", "completions"))
                        .resolve("tableload"),
                picocli.AutoComplete.bash("tableload", line));
        writeManPages(line, Files.createDirectories(Path.of(arguments[0], "man", "man1")));
    }

    private static void writeManPages(CommandLine command, Path folder) throws IOException {
        String name = command.getCommandSpec().qualifiedName("-");
        String help = command.setUsageHelpWidth(72)
                .getUsageMessage(CommandLine.Help.Ansi.OFF)
                .lines()
                .map(line ->
                        "\\&" + line.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq"))
                .collect(joining("\n"));
        Files.writeString(
                folder.resolve(name + ".1"),
                ".TH " + name.toUpperCase(Locale.ROOT) + " 1\n.SH NAME\n" + name + " \\- "
                        + command.getCommandSpec().usageMessage().description()[0] + "\n.SH DESCRIPTION\n.nf\n" + help
                        + "\n.fi\n");
        for (CommandLine child : command.getSubcommands().values()) {
            writeManPages(child, folder);
        }
    }
}
