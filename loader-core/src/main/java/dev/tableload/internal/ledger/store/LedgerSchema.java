package dev.tableload.internal.ledger.store;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.TableName;
import dev.tableload.row.LoadException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Where the ledger is, and bringing it up to date. */
public final class LedgerSchema {
    /** The latest script of the migrations module. */
    public static final int VERSION = 3;

    static final String FOLDER = "dev/tableload/migrations/";

    /** The first script's tables, each with a column by which it is told from a stranger's table of that name. */
    private static final Map<String, String> FIRST_TABLES = Map.of(
            "loads", "settings_hash", "load_sources", "first_record_hash", "rejects", "replayed_by", "locks", "name");

    private final Database database;
    private final Dialect dialect;
    private final LedgerNames names;

    public LedgerSchema(Database database, String name) {
        this.database = database;
        this.dialect = database.dialect();
        this.names = new LedgerNames(dialect, name);
    }

    /** Creates or migrates the ledger, and lets these users work with it. */
    public void init(List<String> users) {
        migrateFrom(database.with(this::version));
        database.inTransaction(
                session -> names.grants(users).stream().map(session::execute).toList());
    }

    public Database database() {
        return database;
    }

    public LedgerSession on(Session session) {
        return new LedgerSession(this, session);
    }

    /** Runs work on a connection of its own, where each statement commits. */
    public <T> T with(Function<LedgerSession, T> work) {
        return database.with(session -> work.apply(on(session)));
    }

    public <T> T inTransaction(Function<LedgerSession, T> work) {
        return database.inTransaction(session -> work.apply(on(session)));
    }

    /** A ledger table's name in SQL. */
    String table(String table) {
        return names.sql(table);
    }

    TableName tableName(String table) {
        return names.table(table);
    }

    /** The version that is in place; 0 if there is no ledger. Asking spares most loads the time that Flyway takes to start. */
    public int version(Session session) {
        if (!names.neighbours(session).containsAll(List.of(tableName("history"), tableName("locks")))) {
            return 0;
        }
        String column = dialect.syntax().quote("version");
        int version = session
                .query("SELECT " + column + ", " + dialect.syntax().quote("success") + " FROM " + table("history")
                        + " WHERE " + column + " IS NOT NULL")
                .map((row, context) -> row.getBoolean(2) ? Integer.parseInt(row.getString(1)) : 0)
                .list()
                .stream()
                .max(Integer::compare)
                .orElse(0);
        if (version > VERSION) {
            throw new LoadException(names + " was written by a later Tableload; upgrade this one");
        }
        return version;
    }

    /** Whether a ledger of some version can be read. It does not ask the catalog. */
    public boolean isThere(Session session) {
        return session.attempt(() -> session.execute("SELECT 1 FROM " + table("locks") + " WHERE 1 = 0"));
    }

    /** Creates or migrates the ledger, unless it is at this version already. It uses connections of its own. */
    public void migrateFrom(int version) {
        for (int attempt = 1; version < VERSION; attempt++) {
            long start = System.nanoTime();
            try {
                // Flyway's first-run checks are outside its lock, so of two first runs one may fail, and need only try
                // again.
                // What still fails after that may have been left half done by an earlier run.
                boolean repairs = attempt > 2 && !dialect.ddl().has(Ddl.Feature.ROLLS_BACK);
                dialect.ledger()
                        .forFlyway(
                                database.dataSource(),
                                database::open,
                                connections -> migrate(flyway(connections), repairs));
                return;
            } catch (FlywayException e) {
                SQLException cause = DriverFailure.cause(e);
                if (String.valueOf(e.getMessage()).startsWith("Unsupported Database")) {
                    throw new LoadException(
                            "Flyway, which creates the ledger, has no module for this database on the class path; put that among the jars of --plugins, or load with --no-ledger --rejects-file FILE",
                            e);
                }
                // A lost race fails at once. A slow failure has waited, or Flyway has itself tried again and again.
                boolean slow = System.nanoTime() - start > 8_000_000_000L;
                if (cause != null && dialect.errors().remedy(cause).isPresent() && (slow || attempt == 5)) {
                    throw database.failure(e);
                }
                if (attempt == 5
                        || (slow && version == 0)
                        || (cause != null && dialect.errors().isMissingPrivilege(cause))) {
                    String finding = " " + names + ": "
                            + (cause == null ? e.getMessage() : dialect.errors().message(cause));
                    throw new LoadException(
                            version == 0
                                    ? "cannot create" + finding
                                            + "; have an administrator run \"tableload ledger init --grant USER\" or the script from \"tableload ledger ddl --grant USER\", name a schema of this user's with --ledger-schema, or load with --no-ledger --rejects-file FILE"
                                    : "cannot upgrade" + finding + "; have its owner run \"tableload ledger init\"",
                            e);
                }
                LockSupport.parkNanos(attempt * 200_000_000L);
            }
        }
    }

    /**
     * For a caller whose open transaction would keep Flyway's own connection waiting for ever. A new ledger is made inside that
     * transaction, if DDL can be.
     */
    public void migrateWithin(Session session, int version) {
        if (version < VERSION && (version > 0 || !dialect.ddl().has(Ddl.Feature.ROLLS_BACK))) {
            throw new LoadException(
                    names
                            + " cannot be created or upgraded while a transaction is open; run \"tableload ledger init\" or ledger().init() first");
        }
        if (version == 0) {
            Arrays.stream(LedgerScript.of(dialect, names.name(), List.of()).split(";\n+"))
                    .forEach(session::execute);
        }
    }

    /** Baseline 0: the usual one would skip the first script in a schema that has other tables. */
    private Flyway flyway(DataSource connections) {
        return Flyway.configure(LedgerSchema.class.getClassLoader())
                .dataSource(connections)
                .schemas(dialect.ledger().hasSchemas() ? new String[] {names.name()} : new String[0])
                .table(tableName("history").name())
                .locations("classpath:" + FOLDER
                        + dialect.ledger().scripts().get(0).replaceFirst("/.*", ""))
                .failOnMissingLocations(true)
                .placeholders(names.placeholders())
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .loggers("slf4j")
                .load();
    }

    private void migrate(Flyway flyway, boolean repairs) {
        if (repairs) {
            flyway.repair();
            database.with(this::dropLeftovers);
        }
        flyway.migrate();
    }

    /** Where DDL commits, a first script that failed has left some of its tables. Only empty ones are dropped. */
    private boolean dropLeftovers(Session session) {
        List<TableName> present = version(session) == 0 ? names.neighbours(session) : List.of();
        List<String> left = FIRST_TABLES.keySet().stream()
                .filter(table -> present.contains(tableName(table)))
                .toList();
        boolean ours = !left.equals(List.of("locks"))
                && left.stream()
                        .allMatch(table -> session.attemptQuery(() -> !Session.findsAny(
                                        session.query("SELECT " + FIRST_TABLES.get(table) + " FROM " + table(table)
                                                + dialect.syntax().firstRows(1))))
                                .orElse(false));
        if (ours) {
            left.forEach(table -> session.execute("DROP TABLE " + table(table)));
        }
        return ours;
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
}
