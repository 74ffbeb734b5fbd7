package dev.tableload.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.Jobs;
import dev.tableload.cli.output.Terminal;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Job;
import dev.tableload.spec.Migration;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Which tables of which database a command reads. */
final class MigrationOptions {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "A job file whose migrate section has the settings. Its scripts and loads are not run.")
    @Nullable
    Path job;

    @Option(
            names = "--from",
            paramLabel = "URL",
            order = 1,
            description = "The source database. Default: TABLELOAD_FROM.")
    @Nullable
    String from;

    @Option(
            names = "--tables",
            paramLabel = "GLOB",
            split = ",",
            order = 2,
            description = "Only these tables. Default: all of the source's current schema.")
    List<String> tables = new ArrayList<>();

    @Option(names = "--exclude", paramLabel = "GLOB", split = ",", order = 3, description = "Not these tables.")
    List<String> excluded = new ArrayList<>();

    /** The URL that was given, else the environment's. */
    static String url(@Nullable String given, Terminal terminal) {
        String url = given != null ? given : terminal.environment().getOrDefault("TABLELOAD_FROM", "");
        if (url.isBlank()) {
            throw new IllegalArgumentException("which database is the source? Give --from URL, or set TABLELOAD_FROM");
        }
        return url;
    }

    /** Options override the job file's settings. */
    Migration migration(Terminal terminal, DatabaseOptions database) {
        Migration migration;
        if (job == null) {
            migration = Migration.from(url(from, terminal));
        } else {
            Job read = Jobs.read(job, terminal.environment(), load -> {});
            database.fallback = read.database();
            Migration own = Optional.ofNullable(read.migrate())
                    .orElseThrow(() ->
                            new LoadException(job + " has no migrate section; add one, or give --from in its place"));
            migration = new Migration(
                    requireNonNullElse(from, own.source()),
                    own.tables(),
                    own.excluded(),
                    own.names(),
                    own.mode(),
                    own.maxRejects(),
                    own.settings());
        }
        migration = tables.isEmpty() ? migration : migration.withTables(tables.toArray(String[]::new));
        return excluded.isEmpty() ? migration : migration.without(excluded.toArray(String[]::new));
    }

    /** What a follow-up command must repeat. The URL is not printed, since it may hold a password. */
    String repeated() {
        return (job == null ? "" : " " + job)
                + (from == null ? "" : " --from URL")
                + (tables.isEmpty() ? "" : " --tables '" + String.join(",", tables) + "'")
                + (excluded.isEmpty() ? "" : " --exclude '" + String.join(",", excluded) + "'");
    }
}
