package dev.tableload.internal.db.h2;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Constraint;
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
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** H2, embedded or as a server. */
public final class H2Dialect implements Dialect {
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
        return name.toUpperCase(Locale.ROOT);
    }

    @Override
    public String defaultSchema() {
        return "PUBLIC";
    }

    @Override
    public List<TableName> tables(Session session, @Nullable String schema) {
        return Sql.list(
                session,
                "SELECT table_schema, table_name FROM information_schema.tables WHERE UPPER(table_schema) = UPPER(COALESCE(?, CURRENT_SCHEMA))",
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

    /**
     * With a write delay, a background thread saves tables and undo log one after the other while rows still arrive. After a
     * kill, rows that it saved without their undo entries count as committed. Only an administrator can turn that off.
     */
    @Override
    public Runnable enter(Session session, ZoneId zone, boolean borrowed) {
        Map<String, String> before = new HashMap<>();
        Sql.list(
                        session,
                        "SELECT setting_name, setting_value FROM information_schema.settings WHERE setting_name IN ('TIME ZONE', 'WRITE_DELAY')",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(setting -> before.put(setting.getKey(), setting.getValue()));
        String delay = before.getOrDefault("WRITE_DELAY", "0");
        boolean hurried = !borrowed
                && !delay.equals("0")
                && !Sql.list(
                                session,
                                "SELECT 1 FROM information_schema.users WHERE user_name = CURRENT_USER AND is_admin AND DATABASE_PATH() IS NOT NULL",
                                row -> true)
                        .isEmpty();
        if (hurried) {
            Sql.execute(session, "SET WRITE_DELAY 0");
        }
        Sql.execute(session, "SET TIME ZONE " + literal(zone.getId()));
        return () -> {
            Sql.execute(session, "SET TIME ZONE " + literal(requireNonNull(before.get("TIME ZONE"))));
            if (hurried) {
                Sql.execute(session, "SET WRITE_DELAY " + delay);
            }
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
        Code code = Refusal.codeOf(error.getSQLState());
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
                        || (c.kind() == Constraint.Kind.PRIMARY_KEY && names.contains("PRIMARY"))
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
    public boolean advanceSequence(Session session, Table table, Column column, long largest) {
        boolean identity = column.identity() != FieldDef.Identity.NONE;
        boolean behind = identity
                ? Sql.exists(
                        session,
                        "SELECT 1 FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND column_name = ? AND identity_increment > 0 AND identity_base <= ?",
                        table.name().schema(),
                        table.name().name(),
                        column.sequence(),
                        largest)
                : Sql.exists(
                        session,
                        "SELECT 1 FROM information_schema.sequences WHERE QUOTE_IDENT(sequence_schema) || '.' || QUOTE_IDENT(sequence_name) = ? AND increment > 0 AND base_value <= ?",
                        column.sequence(),
                        largest);
        String owner = identity
                ? "TABLE " + table.name().sql(this) + " ALTER COLUMN " + column.sql()
                : "SEQUENCE " + column.sequence();
        return !behind
                || Sql.attempt(
                        session, () -> Sql.execute(session, "ALTER " + owner + " RESTART WITH " + (largest + 1)));
    }

    /** COMMIT returns up to half a second before anything is written. Only an administrator may hurry that. */
    @Override
    public void makeDurable(Session session) {
        Sql.attempt(session, () -> Sql.execute(session, "CHECKPOINT SYNC"));
    }
}
