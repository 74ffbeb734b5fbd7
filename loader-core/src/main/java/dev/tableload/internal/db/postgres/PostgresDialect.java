package dev.tableload.internal.db.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Constraint;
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
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    public Runnable enter(Session session, ZoneId zone, boolean borrowed) {
        // PostgreSQL reads a bare offset with the opposite sign.
        String name = zone.normalized() instanceof ZoneOffset offset
                ? (offset.getTotalSeconds() == 0 ? "UTC" : "UTC" + ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds()))
                : zone.getId();
        Map<String, String> settings = Map.of(
                "TimeZone",
                name,
                "client_min_messages",
                "error",
                "enable_seqscan",
                "off",
                "jit",
                "off",
                "extra_float_digits",
                "3");
        Map<String, String> before = new HashMap<>();
        if (borrowed) {
            settings.keySet()
                    .forEach(key -> before.put(
                            key,
                            Sql.list(session, "SELECT current_setting(?)", row -> row.getString(1), key)
                                    .get(0)));
        }
        Sql.execute(
                session,
                (borrowed ? "" : "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ") + setLocal(settings)
                        + "SET CONSTRAINTS ALL IMMEDIATE");
        return () -> {
            if (borrowed) {
                Sql.execute(session, setLocal(before));
            }
        };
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
                ? "(SELECT v FROM json_to_record(json_build_object('v', " + text + "::text)) r(v " + column.baseType()
                        + "))"
                : "CAST(" + text + " AS " + column.baseType() + ")";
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
    public boolean checksEachRow() {
        return false;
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
