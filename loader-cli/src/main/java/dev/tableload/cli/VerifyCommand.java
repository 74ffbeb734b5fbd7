package dev.tableload.cli;

import dev.tableload.cli.output.MigrationSummary;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.Verification;
import dev.tableload.spec.Migration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        sortOptions = false,
        description =
                "Compare every value of another database's tables with its copy. Exits with 0 if they are equal, 3 if only open rejects are absent, and else 1.")
final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    MigrationOptions source = new MigrationOptions();

    @Mixin
    DatabaseOptions database = new DatabaseOptions();

    @Option(names = "--json", order = 998, description = "Print the result as one JSON object.")
    boolean json;

    VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Migration migration = source.migration(terminal, database);
        Verification result = database.reading(terminal, loader -> loader.verify(migration));
        new MigrationSummary(terminal, json).print(result);
        return switch (result.outcome()) {
            case EQUAL -> 0;
            case LACKS_REJECTS -> Main.HAS_REJECTS;
            case DIFFERENT -> Main.FAILED;
        };
    }
}
