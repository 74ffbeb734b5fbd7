package dev.tableload.cli;

import dev.tableload.Loader;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.LoadFailedException;
import dev.tableload.row.LoadException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which database a command works on. */
final class DatabaseOptions {
    private static final Path EMBEDDED = Path.of("tableload.mv.db");

    @Option(
            names = "--db",
            paramLabel = "URL",
            order = 0,
            description =
                    "A JDBC, postgresql:// or mysql:// URL. Default: TABLELOAD_DB, else embedded H2 in ./tableload.mv.db.")
    @Nullable
    String url;

    @Option(
            names = "--ledger-schema",
            paramLabel = "NAME",
            order = 999,
            description = "The ledger's schema. Default: TABLELOAD_LEDGER_SCHEMA, else tableload.")
    @Nullable
    String ledgerSchema;

    @Option(
            names = "--plugins",
            paramLabel = "DIR",
            order = 997,
            description =
                    "Jars with a driver, or with processors, functions and formats. Those in TABLELOAD_PLUGINS are used too.")
    @Nullable
    Path plugins;

    /** A job file's URL, which comes before the environment's. */
    @Nullable
    String fallback;

    /** Empty for the embedded database. */
    String url(Terminal terminal) {
        return url != null
                ? url
                : fallback != null ? fallback : terminal.environment().getOrDefault("TABLELOAD_DB", "");
    }

    String ledgerSchema(Terminal terminal) {
        return ledgerSchema != null
                ? ledgerSchema
                : terminal.environment().getOrDefault("TABLELOAD_LEDGER_SCHEMA", "tableload");
    }

    /** The kind of database that SQL is printed for: the one that is {@code stated}, else that of the URL. */
    String dialect(Terminal terminal, @Nullable String stated) {
        return stated != null ? stated : url(terminal).isEmpty() ? "h2" : url(terminal);
    }

    /** For a command that would have nothing to write to a database that is new. */
    <T> T reading(Terminal terminal, Function<Loader, T> work) {
        return use(terminal, false, work);
    }

    <T> T writing(Terminal terminal, Function<Loader, T> work) {
        return use(terminal, true, work);
    }

    /** Connecting creates the embedded database, so one that nothing was written to is removed again. */
    private <T> T use(Terminal terminal, boolean writes, Function<Loader, T> work) {
        Optional.ofNullable(plugins).ifPresent(PluginJars::beforeConnecting);
        String given = url(terminal);
        if (given.isBlank() && (url != null || fallback != null)) {
            throw new IllegalArgumentException("the database's URL is empty; give one, or leave the setting out");
        }
        boolean discard = given.isEmpty() && !Files.exists(EMBEDDED);
        boolean connected = false;
        try (Loader loader = Loader.connect(given.isEmpty() ? "jdbc:h2:./tableload" : given, terminal.environment())) {
            connected = true;
            T result = work.apply(loader.withLedgerSchema(ledgerSchema(terminal)));
            discard &= !writes;
            return result;
        } catch (LoadFailedException e) {
            discard = false;
            throw e;
        } catch (LoadException e) {
            if (given.isEmpty() && e.finding().startsWith("there is no table")) {
                throw new LoadException(
                        e.finding() + ".\nThat is in the embedded database, ./" + EMBEDDED
                                + ". For another, give --db URL or set TABLELOAD_DB",
                        e);
            }
            throw e;
        } finally {
            if (discard && connected) {
                EMBEDDED.toFile().delete();
            }
        }
    }

    /** What a follow-up command must repeat. The URL is not printed, since it may hold a password. */
    String repeated() {
        return (url == null && fallback == null ? "" : " --db URL")
                + (ledgerSchema == null ? "" : " --ledger-schema " + ledgerSchema)
                + (plugins == null ? "" : " --plugins " + plugins);
    }
}
