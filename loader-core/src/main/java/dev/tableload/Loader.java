package dev.tableload;

import dev.tableload.internal.commit.Lent;
import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.FreeSql;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.ddl.Entities;
import dev.tableload.internal.engine.Engine;
import dev.tableload.internal.engine.Preview;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.JdbcLedger;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.migrate.Migrator;
import dev.tableload.internal.migrate.verify.Verifier;
import dev.tableload.internal.plan.Overlay;
import dev.tableload.internal.plan.TablePlan;
import dev.tableload.internal.table.Table;
import dev.tableload.report.Ledger;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.report.MigrationReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.report.Verification;
import dev.tableload.row.Row;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Loads files into a database's tables. It is safe to share between threads. Each load takes a connection and commits a
 * transaction of its own; a failure is a {@link dev.tableload.row.LoadException}.
 *
 * <pre>{@code
 * try (Loader loader = Loader.connect("postgresql://localhost/shop")) {
 *     LoadReport report = loader.load(LoadSpec.from(Path.of("orders.csv")).into("orders").build());
 *     loader.ledger().rejects(report.id()).forEach(System.out::println);
 * }
 * }</pre>
 */
public final class Loader implements AutoCloseable {
    private final Database database;
    private final LedgerSchema ledger;

    private Loader(Database database, String ledgerSchema) {
        this.database = database;
        this.ledger = new LedgerSchema(database, ledgerSchema);
    }

    /** Uses the caller's connections. The first load needs two at once, for Flyway; so does each further writer. */
    public static Loader on(DataSource dataSource) {
        return new Loader(Database.on(dataSource), "tableload");
    }

    /** Opens a pool for a JDBC or {@code postgresql://} URL; {@link #close} closes it. */
    public static Loader connect(String url) {
        return connect(url, System.getenv());
    }

    /** Takes a user and password that the URL lacks from these variables, not from the process's own. */
    public static Loader connect(String url, Map<String, String> environment) {
        return new Loader(Database.connect(url, environment), "tableload");
    }

    /** A loader on the same connections, with its ledger in another schema than {@code tableload}. Closing either closes both. */
    public Loader withLedgerSchema(String name) {
        return new Loader(database, name);
    }

    /** The database's URL, without user, password and options. */
    public String database() {
        return database.name();
    }

    public LoadReport load(LoadSpec spec) {
        return load(spec, LoadListener.NONE);
    }

    public LoadReport load(LoadSpec spec, LoadListener listener) {
        return run(Job.of(spec), listener).get(0);
    }

    /** Gives a report for each load, parents first. */
    public List<LoadReport> run(Job job) {
        return run(job, LoadListener.NONE);
    }

    public List<LoadReport> run(Job job, LoadListener listener) {
        Migration migration = job.migrate();
        if (migration == null) {
            return new Engine(ledger).run(job, listener, null);
        }
        run(job.onlyScripts(), listener);
        List<LoadReport> copied = migrate(migration, listener).tables();
        return Stream.concat(copied.stream(), run(job.onlyLoads(), listener).stream())
                .toList();
    }

    /** Copies another database's tables into this one's current schema. It takes up to five connections at once. */
    public MigrationReport migrate(Migration migration) {
        return migrate(migration, LoadListener.NONE);
    }

    /** Tables are copied side by side, so the listener is called from several threads, though never from two at once. */
    public MigrationReport migrate(Migration migration, LoadListener listener) {
        return new Migrator(ledger, migration).run(listener);
    }

    /** What {@link #migrate} would do. It writes nothing. */
    public MigrationReport.Plan plan(Migration migration) {
        return new Migrator(ledger, migration).plan();
    }

    /** Compares every value of a migration's tables with its copy, by the rules that the ledger recorded. */
    public Verification verify(Migration migration) {
        return new Verifier(ledger, migration).run();
    }

    /**
     * Loads inside the connection's transaction, which it sees and never ends. A load that fails rolls back only itself. Its
     * entry in the ledger and its rejects are committed or rolled back with that transaction.
     */
    public LoadReport load(Connection connection, LoadSpec spec) {
        return run(connection, Job.of(spec)).get(0);
    }

    /** Like {@link #load(Connection, LoadSpec)}, for a job without migrations. */
    public List<LoadReport> run(Connection connection, Job job) {
        return run(connection, job, LoadListener.NONE);
    }

    public List<LoadReport> run(Connection connection, Job job, LoadListener listener) {
        return new Engine(ledger).run(job, listener, new Lent(connection, false));
    }

    LoadReport loadAsMigration(Connection connection, LoadSpec spec) {
        return new Engine(ledger)
                .run(Job.of(spec), LoadListener.NONE, new Lent(connection, true))
                .get(0);
    }

    /** Sends open rejects through the engine again with their stored settings. Gives a report for each load that had any. */
    public List<LoadReport> replay(RejectQuery query) {
        return replay(query, false, settings -> {}, LoadListener.NONE);
    }

    /**
     * Replays with changed settings.
     *
     * @param force whether to replay although a later upsert or replace may have made the rejects stale
     * @param overrides changes the stored settings; a filter written in Java must be given again here
     */
    public List<LoadReport> replay(
            RejectQuery query, boolean force, Consumer<LoadSpec.Builder> overrides, LoadListener listener) {
        return new Engine(ledger).replay(query, force, overrides, listener, null);
    }

    /** Like {@link #load(Connection, LoadSpec)}, for a replay. */
    public List<LoadReport> replay(Connection connection, RejectQuery query) {
        return replay(connection, query, false, settings -> {}, LoadListener.NONE);
    }

    public List<LoadReport> replay(
            Connection connection,
            RejectQuery query,
            boolean force,
            Consumer<LoadSpec.Builder> overrides,
            LoadListener listener) {
        return new Engine(ledger).replay(query, force, overrides, listener, new Lent(connection, false));
    }

    public Ledger ledger() {
        return new JdbcLedger(ledger);
    }

    /**
     * Runs a spec with no database, and gives its good rows to a consumer in file order. Types come from the spec's schema, or
     * else are inferred from all the values. The report counts the rows given as loaded.
     */
    public static LoadReport read(LoadSpec spec, Consumer<Row> rows) {
        return read(spec, rows, LoadListener.NONE);
    }

    /** Here a listener that cancels just ends the reading. */
    public static LoadReport read(LoadSpec spec, Consumer<Row> rows, LoadListener listener) {
        return Preview.read(spec, null, rows, listener);
    }

    /** Like {@link #read}, by the rules of the spec's table. It writes nothing, so keys and SQL checks are not tested. */
    public LoadReport preview(LoadSpec spec, Consumer<Row> rows, LoadListener listener) {
        return Preview.read(spec, database, rows, listener);
    }

    /** A schema from which {@link Schemas#ddl} makes these tables again. */
    public SchemaDef describe(List<String> tables) {
        return database.with(session -> new SchemaDef(tables.stream()
                .map(name -> new Entities(new TableFinder(session, database.dialect())).of(table(session, name)))
                .toList()));
    }

    /** Compares an entity with a table. */
    public Schemas.Comparison compare(EntityDef entity, String table) {
        return database.with(session -> {
            Table found = table(session, table);
            Overlay overlay = Overlay.of(found, entity);
            return new Schemas.Comparison(
                    overlay.conflicts().isEmpty() ? TablePlan.mistakes(found, entity) : overlay.conflicts(),
                    overlay.differences(found, type -> database.dialect().ddl().sqlType(type, false)));
        });
    }

    private Table table(Session session, String name) {
        return new TableFinder(session, database.dialect()).require(name, "Check the name, and the database");
    }

    /**
     * Runs one SQL statement and commits it. Rows are streamed, as text.
     *
     * @param columns receives the names, if the statement has a result
     * @return the number of rows given or changed
     */
    public long query(String sql, Consumer<List<String>> columns, Consumer<List<@Nullable String>> rows) {
        return database.inPlainTransaction(session -> FreeSql.run(session, database.dialect(), sql, columns, rows));
    }

    @Override
    public void close() {
        database.close();
    }
}
