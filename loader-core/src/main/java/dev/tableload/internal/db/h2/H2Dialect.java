package dev.tableload.internal.db.h2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.KeptOffset;
import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Constraint;
import dev.tableload.internal.db.Counter;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Refusal;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** H2, embedded or as a server. */
public final class H2Dialect implements Dialect {
    /** The numbers of errors that a function or a trigger raises on a value, outside the standard classes of state. */
    private static final Set<Integer> ABOUT_A_VALUE =
            Set.of(90003, 90004, 90008, 90010, 90014, 90044, 90053, 90056, 90095, 90105, 90110);

    private final UnaryOperator<String> folding;

    public H2Dialect() {
        this(name -> name.toUpperCase(Locale.ROOT));
    }

    private H2Dialect(UnaryOperator<String> folding) {
        this.folding = folding;
    }

    @Override
    public Dialect on(DatabaseMetaData about) throws SQLException {
        return about.storesUpperCaseIdentifiers()
                ? this
                : new H2Dialect(
                        about.storesLowerCaseIdentifiers() ? name -> name.toLowerCase(Locale.ROOT) : name -> name);
    }

    @Override
    public TransactionState transactionState(Session session) {
        return Sql.exists(
                        session,
                        "SELECT 1 FROM INFORMATION_SCHEMA.SESSIONS WHERE SESSION_ID = SESSION_ID() AND CONTAINS_UNCOMMITTED")
                ? TransactionState.HAS_WRITTEN
                : TransactionState.NONE;
    }

    @Override
    public String name() {
        return "h2";
    }

    /** H2's own shutdown hook would close the database under a load that is rolling back; its trace file would keep rows. */
    @Override
    public Map<String, String> connectionDefaults(String url, Map<String, String> environment) {
        Map<String, String> settings = new HashMap<>();
        String upper = url.toUpperCase(Locale.ROOT);
        if (!upper.matches("JDBC:H2:(TCP|SSL|MEM):.*|.*AUTO_SERVER.*")) {
            settings.putAll(Map.of("DB_CLOSE_ON_EXIT", "FALSE", "TRACE_LEVEL_FILE", "0", "WRITE_DELAY", "0"));
        }
        boolean mayLackAdmin = upper.contains("USER=") || environment.containsKey("TABLELOAD_USER");
        settings.keySet().removeIf(key -> upper.contains(key) || (mayLackAdmin && !key.equals("DB_CLOSE_ON_EXIT")));
        return settings;
    }

    @Override
    public String fold(String name) {
        return folding.apply(name);
    }

    @Override
    public String defaultSchema() {
        return fold("PUBLIC");
    }

    @Override
    public List<TableName> tables(Session session, @Nullable String schema) {
        return Sql.list(
                session,
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE UPPER(TABLE_SCHEMA) = UPPER(COALESCE(?, CURRENT_SCHEMA))",
                row -> new TableName(row.getString(1), row.getString(2)),
                schema);
    }

    @Override
    public Table describe(Session session, TableName name) {
        return new H2Catalog(session, this).describe(name);
    }

    @Override
    public String sqlType(DataType type, boolean inKey) {
        String size = type.bounded() ? "(" + type.size() + ")" : "";
        return switch (type.kind()) {
            case STRING, OTHER -> "CHARACTER VARYING" + size;
            case CHAR -> "CHARACTER" + size;
            case BYTE -> "TINYINT";
            case SHORT -> "SMALLINT";
            case INT -> "INTEGER";
            case LONG -> "BIGINT";
            case FLOAT -> "REAL";
            case DOUBLE -> "DOUBLE PRECISION";
            case BIG_DECIMAL -> type.bounded() ? "NUMERIC(" + type.size() + ", " + type.scale() + ")" : "DECFLOAT";
            case BIG_INTEGER -> "NUMERIC";
            case TIME -> "TIME" + (type.bounded() ? size : "(6)");
            case DATETIME -> "TIMESTAMP" + size;
            case INSTANT -> "TIMESTAMP" + size + " WITH TIME ZONE";
            case BYTES -> "BINARY VARYING" + size;
            case ENUM -> type.labels().stream().map(this::literal).collect(joining(", ", "ENUM(", ")"));
            case ARRAY -> sqlType(requireNonNull(type.element()), false) + " ARRAY";
            case BOOLEAN, DATE, UUID, JSON -> type.kind().name();
        };
    }

    @Override
    public Runnable enter(Session session, Purpose purpose, boolean borrowed) {
        String zone = Sql.list(
                        session,
                        "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'TIME ZONE'",
                        row -> row.getString(1))
                .get(0);
        Runnable restoreDelay = borrowed || !purpose.loading() ? () -> {} : WriteDelay.turnOff(session);
        Sql.execute(session, "SET TIME ZONE " + literal(purpose.zone().getId()));
        return () -> {
            restoreDelay.run();
            Sql.execute(session, "SET TIME ZONE " + literal(zone));
        };
    }

    @Override
    public String defaultAsText(Column column) {
        return column.type().kind() == FieldType.BYTES
                ? "'0x' || RAWTOHEX(CAST(" + column.defaultSql() + " AS VARBINARY))"
                : "CAST(CAST(" + column.defaultSql() + " AS "
                        + (column.type().kind().isText() ? "VARCHAR" : column.baseType()) + ") AS VARCHAR)";
    }

    @Override
    public void bind(PreparedStatement statement, int position, Column column, @Nullable Object value)
            throws SQLException {
        statement.setObject(position, bindable(column.type(), value));
    }

    @Override
    public String placeholder(Column column) {
        return column.type().kind() == FieldType.JSON ? "CAST(? AS JSON)" : "?";
    }

    private static @Nullable Object bindable(DataType type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case FLOAT -> Float.valueOf(value.toString());
            // As a string it would be stored as a JSON string.
            case JSON -> value.toString().getBytes(UTF_8);
            // H2 has no infinite dates, and refuses the word.
            case DATE, DATETIME, INSTANT -> Values.infinity(value) != 0 ? Values.text(value) : value;
            case ARRAY ->
                ((List<?>) value)
                        .stream()
                                .map(element -> bindable(
                                        element instanceof List ? type : requireNonNull(type.element()), element))
                                .toArray();
            default -> value;
        };
    }

    @Override
    public String differs(Column column, String stored, String value) {
        if (column.form() == KeptOffset.FORM) {
            return "CAST(" + stored + " AS VARCHAR) IS DISTINCT FROM CAST(CAST(" + value + " AS " + column.baseType()
                    + ") AS VARCHAR)";
        }
        return column.type().kind() == FieldType.STRING
                ? "STRINGTOUTF8(" + stored + ") IS DISTINCT FROM STRINGTOUTF8(" + value + ")"
                : Dialect.super.differs(column, stored, value);
    }

    @Override
    public boolean batchMarksFailures() {
        return true;
    }

    @Override
    public @Nullable Refusal refusal(SQLException error, Table table) {
        Code code = ABOUT_A_VALUE.contains(error.getErrorCode())
                ? Code.DATABASE
                : error.getErrorCode() == 22004 ? Code.OUT_OF_RANGE : Refusal.codeOf(error.getSQLState());
        if (code == null) {
            return null;
        }
        String message = message(error);
        // The names come first in the message; what follows them is the row's data.
        String names = message.substring(message.indexOf('"') + 1)
                .split(": | ON |\\(|\"$", 2)[0]
                .replace("\"", "");
        Constraint constraint = table.constraints().stream()
                .filter(c -> Refusal.by(c).code() == code)
                .filter(c -> (c.index() != null && (names.equals(c.index()) || names.endsWith("." + c.index())))
                        || (c.kind() == Constraint.Kind.PRIMARY_KEY
                                && names.toUpperCase(Locale.ROOT).contains("PRIMARY"))
                        || (c.isUnique() && Catalog.shown(names).endsWith(c.name())))
                .findFirst()
                .orElse(null);
        String column = table.columnNames().stream()
                .filter(name -> names.equalsIgnoreCase(name)
                        || (code == Code.TOO_LONG && fold(names).startsWith(fold(name) + " ")))
                .findFirst()
                .orElse(null);
        return new Refusal(code, constraint, column, message);
    }

    @Override
    public boolean isLockTimeout(SQLException error) {
        return "HYT00".equals(error.getSQLState()) || "90131".equals(error.getSQLState());
    }

    @Override
    public String message(SQLException error) {
        String message = Dialect.super.message(error).replaceFirst("(; SQL statement:| \\[\\d+-\\d+]).*", "");
        return "90020".equals(error.getSQLState())
                ? "another process has the database open, and an embedded one allows only one"
                : message;
    }

    @Override
    public Optional<Counter> counter(Session session, Table table, Column column) {
        Sql.Mapper<Counter> counter = row -> new Counter(
                row.getObject(1) == null ? Long.MAX_VALUE : row.getLong(1), row.getLong(2), row.getLong(3) > 0);
        return (column.identity() != FieldDef.Identity.NONE
                        ? Sql.list(
                                session,
                                "SELECT IDENTITY_BASE, IDENTITY_MAXIMUM, IDENTITY_INCREMENT FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLUMN_NAME = ?",
                                counter,
                                table.name().schema(),
                                table.name().name(),
                                column.sequence())
                        : Sql.list(
                                session,
                                "SELECT BASE_VALUE, MAXIMUM_VALUE, INCREMENT FROM INFORMATION_SCHEMA.SEQUENCES WHERE QUOTE_IDENT(SEQUENCE_SCHEMA) || '.' || QUOTE_IDENT(SEQUENCE_NAME) = ?",
                                counter,
                                column.sequence()))
                .stream().findFirst();
    }

    @Override
    public boolean advanceSequence(Session session, Table table, Column column, long largest) {
        if (counter(session, table, column)
                .filter(counter -> counter.rising() && counter.next() <= largest)
                .isEmpty()) {
            return true;
        }
        String owner = column.identity() != FieldDef.Identity.NONE
                ? "TABLE " + table.name().sql(this) + " ALTER COLUMN " + column.sql()
                : "SEQUENCE " + column.sequence();
        return Sql.attempt(session, () -> Sql.execute(session, "ALTER " + owner + " RESTART WITH " + (largest + 1)));
    }

    /** COMMIT returns up to half a second before anything is written. Only an administrator may hurry that. */
    @Override
    public void makeDurable(Session session) {
        Sql.attempt(session, () -> Sql.execute(session, "CHECKPOINT SYNC"));
    }
}
