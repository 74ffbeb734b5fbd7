package dev.tableload.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.Schemas;
import dev.tableload.cli.output.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "ledger",
        description = "Set the ledger up for users who may not create it.",
        synopsisSubcommandLabel = "COMMAND")
final class LedgerCommands {
    private static final String GRANT =
            "A database user or role that is to load. On PostgreSQL it sees only its own loads and rejects.";

    private final Terminal terminal;

    LedgerCommands(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(name = "init", description = "Create or upgrade the ledger.")
    void init(
            @Option(names = "--grant", paramLabel = "ROLE", description = GRANT) @Nullable List<String> given,
            @Mixin DatabaseOptions database) {
        List<String> roles = requireNonNullElse(given, List.of());
        terminal.sayLines(database.writing(terminal, loader -> {
            loader.ledger().init(roles);
            return "The ledger in " + loader.database() + " is ready"
                    + (roles.isEmpty() ? "." : " for " + String.join(", ", roles) + ".");
        }));
    }

    @Command(name = "ddl", description = "Print a script that creates a new ledger. It does not connect.")
    void ddl(
            @Option(names = "--grant", paramLabel = "ROLE", description = GRANT) @Nullable List<String> roles,
            @Option(
                            names = "--dialect",
                            paramLabel = "NAME",
                            description = "postgresql, h2, mariadb, mysql or sqlite. Default: the database's.")
                    @Nullable
                    String dialect,
            @Mixin DatabaseOptions database) {
        terminal.sayLines(Schemas.ledgerDdl(
                database.dialect(terminal, dialect),
                database.ledgerSchema(terminal),
                requireNonNullElse(roles, List.of())));
    }
}
