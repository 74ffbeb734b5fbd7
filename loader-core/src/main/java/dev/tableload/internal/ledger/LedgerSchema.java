package dev.tableload.internal.ledger;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Database;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.TableName;
import dev.tableload.row.LoadException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Where the ledger is, and bringing it up to date. */
public final class LedgerSchema {
    /** The latest script of the migrations module. */
    static final int VERSION = 2;

    private final Database database;
    private final String name;

    public LedgerSchema(Database database, String name) {
        if (!name.matches("[A-Za-z_]\\w{0,62}")) {
            throw new IllegalArgumentException("the ledger's schema needs a plain name of letters, digits and _");
        }
        this.database = database;
        this.name = database.dialect().fold(name);
    }

    public Database database() {
        return database;
    }

    /** A ledger table's name in SQL. */
    String table(String table) {
        return tableName(table).sql(database.dialect());
    }

    TableName tableName(String table) {
        return new TableName(name, database.dialect().fold(table));
    }

    /** The version that is in place; 0 if there is no ledger. Asking spares most loads the time that Flyway takes to start. */
    public int version(Session session) {
        Dialect dialect = database.dialect();
        if (!dialect.tables(session, name).containsAll(List.of(tableName("history"), tableName("locks")))) {
            return 0;
        }
        int version = Sql.list(
                        session,
                        "SELECT " + dialect.quote("version") + " FROM " + table("history") + " WHERE "
                                + dialect.quote("success") + " AND " + dialect.quote("version") + " IS NOT NULL",
                        row -> Integer.parseInt(row.getString(1)))
                .stream()
                .max(Integer::compare)
                .orElse(0);
        if (version > VERSION) {
            throw new LoadException(
                    "the ledger in the schema " + name + " was written by a later Tableload; upgrade this one");
        }
        return version;
    }

    /** Creates or migrates the ledger, unless it is at this version already. It uses connections of its own. */
    public void migrateFrom(int version) {
        for (int attempt = 1; version < VERSION; attempt++) {
            try {
                // Baseline 0: the usual one would skip the first script in a schema that has other tables.
                Flyway.configure(LedgerSchema.class.getClassLoader())
                        .dataSource(database.dataSource())
                        .schemas(name)
                        .table(tableName("history").name())
                        .locations("classpath:dev/tableload/migrations/"
                                + database.dialect().name())
                        .failOnMissingLocations(true)
                        .placeholders(Map.of("schema", database.dialect().quote(name)))
                        .baselineOnMigrate(true)
                        .baselineVersion("0")
                        .loggers("slf4j")
                        .load()
                        .migrate();
                return;
            } catch (FlywayException e) {
                // Flyway's first-run checks are outside its lock, so of two first runs one may fail, and need only try
                // again.
                SQLException cause = Sql.cause(e);
                boolean denied = cause != null
                        && List.of("42501", "42000", "25006", "90096", "90040")
                                .contains(String.valueOf(cause.getSQLState()));
                if (denied || attempt == 5) {
                    throw new LoadException(
                            "cannot create the ledger in the schema " + name + ": "
                                    + (cause == null
                                            ? e.getMessage()
                                            : database.dialect().message(cause))
                                    + "; have that schema created for this user, or name another with --ledger-schema",
                            e);
                }
                LockSupport.parkNanos(attempt * 200_000_000L);
            }
        }
    }

    /** Runs work on the ledger, or gives {@code otherwise} if there is none. */
    public <T> T ifPresent(T otherwise, Supplier<T> work) {
        int version = database.with(this::version);
        if (version == 0) {
            return otherwise;
        }
        migrateFrom(version);
        return work.get();
    }

    /** A placeholder for JSON text. */
    String json() {
        return database.dialect().jsonPlaceholder();
    }

    /** The ledger's name for a table that the user named; the name itself if the table is gone. */
    String label(Session session, String table) {
        return new Catalog(session, database.dialect())
                .find(table)
                .map(found -> Catalog.label(database.dialect(), found))
                .orElse(table);
    }
}
