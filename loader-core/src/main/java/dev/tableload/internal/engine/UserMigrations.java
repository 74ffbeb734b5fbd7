package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.database.Database;
import dev.tableload.row.LoadException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;

/** Runs a job's own Flyway scripts. */
final class UserMigrations {
    private UserMigrations() {}

    static void run(Database database, Path folder, @Nullable String baseline, boolean dryRun) {
        if (!Files.isDirectory(folder)) {
            throw new LoadException(folder + ": the folder of migrations is not there; check the job file");
        }
        // Flyway commits, so it must not be given a connection in someone else's transaction.
        database.open().close();
        try {
            Flyway flyway = Flyway.configure(UserMigrations.class.getClassLoader())
                    .dataSource(database.dataSource())
                    .locations("filesystem:" + folder)
                    .validateMigrationNaming(true)
                    .baselineOnMigrate(baseline != null)
                    .baselineVersion(requireNonNullElse(baseline, "0"))
                    .loggers("slf4j")
                    .load();
            if (!dryRun) {
                flyway.migrate();
            } else if (flyway.info().pending().length > 0) {
                throw new LoadException(
                        folder
                                + " has migrations that have not run, and a dry run could not undo them; run them first, with a job that has no loads");
            }
        } catch (FlywayException e) {
            if (e.getErrorCode() == CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE) {
                throw new LoadException(
                        "the schema has tables, but no history of Flyway's to say which scripts of " + folder
                                + " have run; add \"baseline: 0\" to the job file to run them all, or \"baseline: N\" if the tables are at version N",
                        e);
            }
            throw new LoadException(
                    "the migrations in " + folder + " failed, and no load was started: "
                            + String.valueOf(e.getMessage())
                                    .replaceAll("jdbc:\\S+", database.name())
                                    .strip(),
                    e);
        }
    }
}
