package dev.tableload.internal.db.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Constraint;
import dev.tableload.internal.db.Counter;
import dev.tableload.internal.db.Database;
import dev.tableload.internal.db.DatabaseUrl;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.KeyedRows;
import dev.tableload.internal.db.Rebuild;
import dev.tableload.internal.db.Refusal;
import dev.tableload.internal.db.RowWriter;
import dev.tableload.internal.db.Screen;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.WriteMethod;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL. It sets nothing beyond a transaction, so it works through PgBouncer's transaction pooling. */
public final class PostgresDialect implements Dialect {
    @Override
    public String name() {
        return "postgresql";
    }

    @Override
    public boolean handles(String product) {
        return product.equalsIgnoreCase("postgres") || Dialect.super.handles(product);
    }

    @Override
    public DatabaseUrl complete(DatabaseUrl url, Map<String, String> environment) {
        return Libpq.complete(url, environment);
    }

    @Override
    public Connection connect(String url, Properties settings) throws SQLException {
        return ZoneAliases.connect(url, settings);
    }

    @Override
    public TransactionState transactionState(Session session) {
        try {
            org.postgresql.core.TransactionState state = session.connection()
                    .unwrap(org.postgresql.core.BaseConnection.class)
                    .getTransactionState();
            if (state == org.postgresql.core.TransactionState.IDLE) {
                return TransactionState.NONE;
            }
            return state == org.postgresql.core.TransactionState.FAILED
                            || Sql.exists(session, "SELECT 1 WHERE pg_current_xact_id_if_assigned() IS NOT NULL")
                    ? TransactionState.HAS_WRITTEN
                    : TransactionState.OPEN;
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }

    /** The driver reads .pgpass, but not these variables. */
    @Override
    public Map<String, String> connectionDefaults(String url, Map<String, String> environment) {
        Map<String, String> settings =
                new HashMap<>(Map.of("ApplicationName", "tableload", "tcpKeepAlive", "true", "prepareThreshold", "0"));
        Map.of("PGUSER", "user", "PGPASSWORD", "password")
                .forEach((variable, key) ->
                        Optional.ofNullable(environment.get(variable)).ifPresent(value -> settings.put(key, value)));
        return settings;
    }

    @Override
    public String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Override
    public String defaultSchema() {
        return "public";
    }

    @Override
    public List<TableName> tables(Session session, @Nullable String schema) {
        return Sql.list(
                session,
                "SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.relkind IN ('r', 'p', 'v', 'f') AND "
                        + (schema == null
                                ? "pg_table_is_visible(c.oid) AND n.nspname <> ?"
                                : "lower(n.nspname) = lower(?)"),
                row -> new TableName(row.getString(1), row.getString(2)),
                requireNonNullElse(schema, "pg_catalog"));
    }

    @Override
    public Table describe(Session session, TableName name) {
        return new PostgresCatalog(session, this).describe(name);
    }

    @Override
    public String sqlType(DataType type, boolean inKey) {
        String size = type.bounded() ? "(" + type.size() + ")" : "";
        return switch (type.kind()) {
            case STRING -> type.bounded() ? "character varying" + size : "text";
            case ENUM, OTHER -> "text";
            case CHAR -> "character" + size;
            case BYTE, SHORT -> "smallint";
            case INT -> "integer";
            case LONG -> "bigint";
            case FLOAT -> "real";
            case DOUBLE -> "double precision";
            case BIG_DECIMAL, BIG_INTEGER ->
                type.bounded() ? "numeric(" + type.size() + "," + type.scale() + ")" : "numeric";
            case TIME -> "time" + size + " without time zone";
            case DATETIME -> "timestamp" + size + " without time zone";
            case INSTANT -> "timestamp" + size + " with time zone";
            case BYTES -> "bytea";
            case JSON -> "jsonb";
            case ARRAY -> sqlType(requireNonNull(type.element()), false) + "[]";
            case BOOLEAN, DATE, UUID -> type.kind().name().toLowerCase(Locale.ROOT);
        };
    }

    @Override
    public String generatedClause(String expression) {
        return Dialect.super.generatedClause(expression) + " STORED";
    }

    @Override
    public boolean ddlCommits() {
        return false;
    }

    /**
     * The driver sends the JVM's zone, which defaults must not depend on. A notice for each row would pile up in the driver.
     * A plan made while the table is small would scan all of it for each key, and the cost that forbids that would start JIT.
     */
    @Override
    public Runnable enter(Session session, Purpose purpose, boolean borrowed) {
        Map<String, String> settings = new HashMap<>(
                purpose.loading()
                        ? Map.of(
                                "client_min_messages",
                                "error",
                                "enable_seqscan",
                                "off",
                                "jit",
                                "off",
                                "extra_float_digits",
                                "3")
                        : Map.of());
        settings.put("TimeZone", "UTC");
        Map<String, String> before = new HashMap<>();
        if (borrowed) {
            settings.keySet()
                    .forEach(key -> before.put(
                            key,
                            Sql.list(session, "SELECT current_setting(?)", row -> row.getString(1), key)
                                    .get(0)));
        }
        boolean own = purpose.loading() && !borrowed;
        Sql.execute(
                session,
                (own ? "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET CONSTRAINTS ALL IMMEDIATE; " : "")
                        + setLocal(settings));
        if (own) {
            Sql.list(session, DeferredChecks.TRIGGERS, row -> Optional.ofNullable(row.getString(1)))
                    .get(0)
                    .ifPresent(triggers -> Sql.execute(session, "SET CONSTRAINTS " + triggers + " DEFERRED"));
        }
        useZone(session, purpose.zone());
        return () -> {
            if (borrowed) {
                Sql.execute(session, setLocal(before));
            }
        };
    }

    /** The zone serves only the database's own defaults, so for a name that the server lacks, today's offset will do. */
    private void useZone(Session session, ZoneId zone) {
        if (!zone.normalized().equals(ZoneOffset.UTC)
                && (zone.normalized() instanceof ZoneOffset
                        || !Sql.attempt(
                                session, () -> Sql.execute(session, setLocal(Map.of("TimeZone", zone.getId())))))) {
            // PostgreSQL reads a bare offset with the opposite sign.
            int seconds = zone.getRules().getOffset(Instant.now()).getTotalSeconds();
            Sql.execute(
                    session,
                    setLocal(Map.of("TimeZone", seconds == 0 ? "UTC" : "UTC" + ZoneOffset.ofTotalSeconds(-seconds))));
        }
    }

    @Override
    public Runnable prepareChecks(Session session, List<Table> tables) {
        return DeferredChecks.prepare(session, this, tables);
    }

    /** In the caller's transaction more rows may follow, so its deferred triggers wait for its own commit. */
    @Override
    public RowWriter withDeferredChecks(Session session, Table table, RowWriter writer) {
        return table.is(Table.Trait.DEFERRED_TRIGGERS) && session.isOwn()
                ? DeferredChecks.triggersOf(session, this, table)
                        .<RowWriter>map(triggers -> new EarlyTriggers(session, this, writer, triggers))
                        .orElse(writer)
                : writer;
    }

    @Override
    public void runDeferredChecks(Session session) {
        Sql.execute(session, "SET CONSTRAINTS ALL IMMEDIATE");
    }

    @Override
    public @Nullable String viewpoint(Session session, Table table) {
        return table.is(Table.Trait.HIDES_ROWS)
                ? Viewpoint.of(session, table.name().sql(this))
                : null;
    }

    /** Of an encoding that Java knows by another name, only ASCII is counted on. */
    @Override
    public Charset characters(Session session) {
        try {
            String name = String.valueOf(
                    session.connection().unwrap(PGConnection.class).getParameterStatus("server_encoding"));
            if (name.equals("null")) {
                name = Sql.list(session, "SHOW server_encoding", row -> row.getString(1))
                        .get(0);
            }
            return switch (name) {
                case "UTF8", "SQL_ASCII" -> UTF_8;
                case "LATIN1" -> ISO_8859_1;
                default ->
                    name.startsWith("WIN125")
                            ? Charset.forName(name.replace("WIN", "windows-"))
                            : java.nio.charset.StandardCharsets.US_ASCII;
            };
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }

    @Override
    public void forFlyway(Database database, Consumer<DataSource> migration) {
        OneTransaction.run(database, migration);
    }

    @Override
    public Optional<Counter> counter(Session session, Table table, Column column) {
        List<Counter> found = new ArrayList<>();
        Sql.attempt(
                session,
                () -> found.addAll(Sql.list(
                        session,
                        "SELECT coalesce(pg_sequence_last_value(seqrelid) + (pg_sequence_last_value(seqrelid) < 9223372036854775807)::int, seqmin), seqmax, seqincrement > 0 FROM pg_sequence WHERE seqrelid = ?::regclass",
                        row -> new Counter(row.getLong(1), row.getLong(2), row.getBoolean(3)),
                        column.sequence())));
        return found.stream().findFirst();
    }

    private String setLocal(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> "SET LOCAL " + setting.getKey() + " = " + literal(setting.getValue()) + "; ")
                .collect(joining());
    }

    /** Text is not cast to its column's type, because that would cut a long value where an insert refuses it. */
    @Override
    public String defaultAsText(Column column) {
        String value = column.defaultSql() != null
                ? "(" + column.defaultSql() + ")"
                : "nextval(" + literal(requireNonNull(column.sequence())) + ")";
        return (column.type().kind().isText() ? value : "CAST(" + value + " AS " + column.baseType() + ")") + "::text";
    }

    /**
     * Reads a text as COPY would. A cast would read {@code 3} for {@code interval day} as seconds, and then drop them; and it
     * would cut a string of bits to size.
     */
    static String readAs(Column column, String text) {
        return heedsModifier(column)
                ? readByInput(text, column.baseType())
                : "CAST(" + text + " AS " + column.baseType() + ")";
    }

    static String readByInput(String text, String type) {
        return "(SELECT v FROM json_to_record(json_build_object('v', " + text + "::text)) r(v " + type + "))";
    }

    private static boolean heedsModifier(Column column) {
        return column.type().kind() == FieldType.OTHER
                && Stream.of("interval ", "bit(", "bit varying(").anyMatch(column.baseType()::startsWith);
    }

    @Override
    public String placeholder(Column column) {
        return heedsModifier(column) ? readAs(column, "?") : "?";
    }

    /** A value goes as text of no stated type, which the server reads as the column's. */
    @Override
    public void bind(PreparedStatement statement, int position, Column column, @Nullable Object value)
            throws SQLException {
        if (value == null) {
            statement.setNull(position, Types.OTHER);
        } else {
            statement.setObject(position, Values.text(value), Types.OTHER);
        }
    }

    /** Some types have no equality, and some call different values equal; their text has neither fault. */
    @Override
    public String differs(Column column, String stored, String value) {
        boolean exact = column.is(Column.Trait.BYTEWISE)
                || (column.type().kind() == FieldType.BIG_DECIMAL
                        && column.type().bounded());
        // A cast to text would drop the spaces at the end of a character(n).
        String text =
                (column.type().kind() == FieldType.CHAR ? "textin(bpcharout(%s))" : "%s::text") + " COLLATE \"C\"";
        return exact
                ? stored + " IS DISTINCT FROM " + value
                : text.formatted(stored) + " IS DISTINCT FROM "
                        + text.formatted("CAST(" + value + " AS " + column.baseType() + ")");
    }

    @Override
    public String jsonPlaceholder() {
        return "CAST(? AS jsonb)";
    }

    @Override
    public String renewSavepoint(String name) {
        return "RELEASE SAVEPOINT " + name + "; SAVEPOINT " + name;
    }

    @Override
    public @Nullable Refusal refusal(SQLException error, Table table) {
        return PostgresErrors.refusal(error, table);
    }

    @Override
    public String message(SQLException error) {
        return PostgresErrors.message(error);
    }

    @Override
    public RowWriter inserter(Session session, Target target, @Nullable WriteMethod method, Spelling spelling) {
        return new PostgresWriter(session, this, target, method != WriteMethod.INSERT, spelling);
    }

    @Override
    public KeyedRows keyedRows(Session session, Target target) {
        return new BulkKeyedRows(session, this, target);
    }

    @Override
    public Optional<Screen> screen(Session session, Target target) {
        return PostgresScreen.of(session, target, ScreenCatalog.read(session, this, target.table()), Set.of());
    }

    @Override
    public Optional<Rebuild> dropUpkeep(Session session, List<Target> targets, Rebuild.Scope scope) {
        return DroppedUpkeep.drop(session, this, targets, scope);
    }

    @Override
    public List<TableName> storage(Session session, Table table) {
        String name = table.name().sql(this);
        if (Sql.exists(
                session,
                "SELECT 1 FROM pg_class c WHERE oid = ?::regclass AND (relkind IN ('v', 'f') OR (relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)))",
                name)) {
            throw new LoadException(
                    table.label()
                            + " cannot be replaced, because deleting from it would delete from other tables; replace the table that holds the rows");
        }
        return Sql.list(
                session,
                "SELECT n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE c.oid = ?::regclass OR c.oid IN (SELECT relid FROM pg_partition_tree(?::regclass))",
                row -> new TableName(row.getString(1), row.getString(2)),
                name,
                name);
    }

    @Override
    public Runnable lockForReplace(Session session, Table table) {
        Sql.execute(
                session, "LOCK TABLE " + table.name().sql(this) + " IN EXCLUSIVE MODE; SET LOCAL row_security = off");
        return () -> Sql.execute(session, "SET LOCAL row_security = on");
    }

    @Override
    public void defer(Session session, Table table, Constraint constraint, boolean deferred) {
        Sql.execute(
                session,
                "SET CONSTRAINTS " + quote(table.name().schema()) + "." + quote(constraint.name())
                        + (deferred ? " DEFERRED" : " IMMEDIATE"));
    }

    @Override
    public boolean advanceSequence(Session session, Table table, Column column, long largest) {
        return Sql.attempt(
                session,
                () -> Sql.list(
                        session,
                        "SELECT setval(s.seqrelid, ?) FROM pg_sequence s, " + column.sequence()
                                + " v WHERE s.seqrelid = ?::regclass AND s.seqincrement > 0 AND ? >= v.last_value",
                        row -> true,
                        largest,
                        column.sequence(),
                        largest));
    }

    /** A tenth of the usual sample is enough to plan by, until autovacuum comes. */
    @Override
    public void analyze(Session session, TableName table, List<String> columns) {
        Sql.attempt(
                session,
                () -> Sql.execute(
                        session,
                        "SELECT set_config('default_statistics_target', '10', true); ANALYZE (SKIP_LOCKED) "
                                + table.sql(this)
                                + columns.stream().map(this::quote).collect(joining(", ", " (", ")"))
                                + "; SET LOCAL default_statistics_target = DEFAULT"));
    }

    @Override
    public boolean allowsWriters() {
        return true;
    }

    @Override
    public boolean blocksOthers(Session session) {
        return Sql.exists(
                session, "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))");
    }

    @Override
    public void commitLazily(Session session) {
        Sql.execute(session, "SET LOCAL synchronous_commit = off");
    }
}
