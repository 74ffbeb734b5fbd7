package dev.tableload.internal.db.mariadb;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MariaDB, through JDBI batches. {@code LOAD DATA LOCAL} is not used: it clamps values and drops rows. */
public final class MariaDbDialect implements Dialect {
    private static final Pattern NAMED = Pattern.compile("for key '(.*)'$|CONSTRAINT `((?:[^`]|``)*)`");
    private static final Pattern COLUMN = Pattern.compile("(?:[Cc]olumn|Field) (?:`.*`\\.)?['`](.*?)['`](?: |$)");

    @Override
    public String name() {
        return "mariadb";
    }

    /** Bulk statements would hide how many rows each one changed. */
    @Override
    public Map<String, String> connectionDefaults(String url, Map<String, String> environment) {
        Map<String, String> settings = new HashMap<>(
                Map.of("allowLocalInfile", "false", "useBulkStmts", "false", "useBulkStmtsForInserts", "true"));
        Optional.ofNullable(environment.get("MYSQL_PWD")).ifPresent(password -> settings.put("password", password));
        return settings;
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public String literal(String text) {
        return Dialect.super.literal(text.replace("\\", "\\\\"));
    }

    /** The ledger serves the whole server, so a label always names the database. */
    @Override
    public @Nullable String defaultSchema() {
        return null;
    }

    @Override
    public List<TableName> tables(Session session, @Nullable String schema) {
        return Sql.list(
                session,
                "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema = COALESCE(?, DATABASE())",
                row -> new TableName(row.getString(1), row.getString(2)),
                schema);
    }

    @Override
    public Table describe(Session session, TableName name) {
        return new MariaDbCatalog(session, this).describe(name);
    }

    @Override
    public String sqlType(DataType type, boolean inKey) {
        String digits = type.size() == 0 ? "" : "(" + (type.bounded() ? type.size() : 6) + ")";
        return switch (type.kind()) {
            case STRING, OTHER ->
                type.bounded() && type.size() <= 4000
                        ? "varchar(" + type.size() + ")"
                        : inKey ? "varchar(255)" : "longtext";
            case CHAR -> "char(" + type.size() + ")";
            case BOOLEAN -> "tinyint(1)";
            case BYTE -> "tinyint";
            case SHORT -> "smallint";
            case LONG -> "bigint";
            case BIG_DECIMAL -> type.bounded() ? "decimal(" + type.size() + "," + type.scale() + ")" : "decimal(65,30)";
            case BIG_INTEGER -> "decimal(65,0)";
            case TIME -> "time" + digits;
            case DATETIME -> "datetime" + digits;
            case INSTANT -> "timestamp" + digits;
            case BYTES -> type.bounded() ? "varbinary(" + type.size() + ")" : inKey ? "varbinary(255)" : "longblob";
            case ENUM -> type.labels().stream().map(this::literal).collect(joining(",", "enum(", ")"));
            case JSON, ARRAY -> "json";
            case INT, FLOAT, DOUBLE, DATE, UUID -> type.kind().name().toLowerCase(Locale.ROOT);
        };
    }

    @Override
    public String identityClause(FieldDef.Identity identity) {
        return "AUTO_INCREMENT";
    }

    @Override
    public String tableOptions() {
        return " ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin";
    }

    /** Strict, so that nothing is clamped, and an id of 0 is stored as 0. In UTC, because zone names may not be installed. */
    @Override
    public Runnable enter(Session session, ZoneId zone, boolean borrowed) {
        if (!borrowed) {
            Sql.execute(session, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        }
        List<String> before = Sql.list(
                        session, "SELECT @@sql_mode, @@time_zone", row -> List.of(row.getString(1), row.getString(2)))
                .get(0);
        String set = "SET SESSION sql_mode = ?, time_zone = ?";
        Sql.update(
                session,
                set,
                "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION",
                "+00:00");
        return () -> Sql.update(session, set, before.get(0), before.get(1));
    }

    @Override
    public String defaultAsText(Column column) {
        FieldType kind = column.type().kind();
        // A timestamp's default is shown in the session's zone, and bytes have no text; leave those to the insert.
        return kind == FieldType.INSTANT || kind == FieldType.BYTES
                ? "NULL"
                : "CAST(" + column.defaultSql() + " AS CHAR)";
    }

    @Override
    public void bind(PreparedStatement statement, int position, Column column, @Nullable Object value)
            throws SQLException {
        if (value instanceof Double number && Double.isFinite(number)) {
            statement.setDouble(
                    position, column.type().kind() == FieldType.FLOAT ? Float.parseFloat(number.toString()) : number);
        } else if (value instanceof Long number) {
            // For setObject, the driver goes through all its codecs.
            statement.setLong(position, number);
        } else if (value == null
                || value instanceof BigDecimal
                || value instanceof Boolean
                || value instanceof byte[]) {
            statement.setObject(position, value);
        }
        // As text, so that the driver applies no time zone.
        else {
            statement.setString(
                    position, value instanceof Instant ? Values.text(value).replace("Z", "") : Values.text(value));
        }
    }

    /** The default of an AUTO_INCREMENT column is 0, which this session stores as it is. */
    @Override
    public String defaultKeyword(Column column) {
        return column.identity() == FieldDef.Identity.NONE ? "DEFAULT" : "NULL";
    }

    @Override
    public String overridingIdentity() {
        return "";
    }

    @Override
    public String differs(Column column, String stored, String value) {
        boolean text = column.type().kind().isText() || column.type().kind() == FieldType.JSON;
        return text
                ? "NOT (BINARY CONVERT(" + stored + " USING utf8mb4) <=> BINARY " + value + ")"
                : "NOT (" + stored + " <=> " + value + ")";
    }

    /** By error number: one SQLSTATE covers duplicates, orphans and failed checks alike. */
    @Override
    public @Nullable Refusal refusal(SQLException error, Table table) {
        Code code = switch (error.getErrorCode()) {
            case 1062, 1586 -> Code.DUPLICATE;
            case 1216, 1217, 1451, 1452 -> Code.FOREIGN_KEY;
            case 4025 -> Code.CHECK;
            case 1048 -> Code.MISSING;
            case 1265, 1366 -> Code.INVALID;
            case 1644, 1526 -> Code.DATABASE;
            // AUTO_INCREMENT has run out.
            case 167, 1467 -> null;
            default -> Refusal.codeOf(error.getSQLState());
        };
        if (code == null) {
            return null;
        }
        String message = message(error);
        Matcher named = NAMED.matcher(message);
        String name = named.find()
                ? requireNonNullElse(named.group(1), "")
                        + requireNonNullElse(named.group(2), "").replace("``", "`")
                : "";
        Constraint constraint = table.constraints().stream()
                .filter(c -> Refusal.by(c).code() == code
                        && (name.equals(c.name()) || name.equals(table.name().name() + "." + c.name())))
                .findFirst()
                .orElse(null);
        Matcher column = COLUMN.matcher(message);
        return new Refusal(
                code, constraint, column.find() ? column.group(1) : null, message.replaceFirst(" at row \\d+$", ""));
    }

    @Override
    public boolean isLockTimeout(SQLException error) {
        return error.getErrorCode() == 1205;
    }

    @Override
    public String message(SQLException error) {
        return Dialect.super.message(error).replaceFirst("^.*?\\(conn=\\d+\\) ", "");
    }
}
