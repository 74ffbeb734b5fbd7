package dev.tableload.internal.db.mariadb;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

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
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Mode;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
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
            // MariaDB's own timestamp holds only 1970 to 2038.
            case DATETIME, INSTANT -> "datetime" + digits;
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
    public Runnable enter(Session session, Purpose purpose, boolean borrowed) {
        if (!borrowed && purpose.loading()) {
            Sql.execute(session, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
        }
        List<String> before = Sql.list(
                        session,
                        "SELECT @@sql_mode, @@time_zone, @@lc_messages",
                        row -> List.of(row.getString(1), row.getString(2), row.getString(3)))
                .get(0);
        // Errors name their constraint and their column only in their text, so that must be English.
        String set = "SET SESSION sql_mode = ?, time_zone = ?, lc_messages = ?";
        Sql.update(
                session,
                set,
                purpose.loading()
                        ? "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION"
                        : before.get(0),
                "+00:00",
                purpose.loading() ? "en_US" : before.get(2));
        return () -> Sql.update(session, set, before.toArray());
    }

    @Override
    public TransactionState transactionState(Session session) {
        return Sql.exists(session, "SELECT 1 FROM DUAL WHERE @@in_transaction")
                ? TransactionState.HAS_WRITTEN
                : TransactionState.NONE;
    }

    @Override
    public String rowLock(Mode mode) {
        return mode == Mode.SKIP ? " LOCK IN SHARE MODE" : " FOR UPDATE";
    }

    /** InnoDB checks each row as it goes, so a parent could not be deleted before its children. */
    @Override
    public void deleteRelated(Session session, String delete) {
        Sql.execute(session, "SET STATEMENT foreign_key_checks = 0 FOR " + delete);
    }

    /**
     * The catalog hides a child table from a user with no grant on it, and deleting its parents' rows would cascade into it.
     * Only a user who may read the whole database is told that a table is missing, and not that it is forbidden.
     */
    @Override
    public List<TableName> storage(Session session, Table table) {
        try {
            Sql.execute(
                    session,
                    "SELECT 1 FROM " + new TableName(table.name().schema(), "tableload: no such table").sql(this));
        } catch (Sql.Failure e) {
            if (requireNonNull(Sql.cause(e)).getErrorCode() != 1146) {
                throw new LoadException(
                        table.label()
                                + " cannot be replaced, because this user has grants on single tables only and cannot see which others refer to it; have an administrator run GRANT SELECT ON "
                                + quote(table.name().schema()) + ".* for this user, or use --mode upsert",
                        e);
            }
        }
        return List.of(table.name());
    }

    @Override
    public long largestStatement(Session session) {
        return Sql.list(session, "SELECT @@max_allowed_packet", row -> row.getLong(1))
                .get(0);
    }

    @Override
    public Optional<Counter> counter(Session session, Table table, Column column) {
        List<Counter> found = new ArrayList<>();
        Sql.Mapper<Counter> counter = row -> new Counter(
                row.getBigDecimal(1).min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue(),
                row.getLong(2),
                row.getBoolean(3));
        Sql.attempt(
                session,
                () -> found.addAll(
                        column.identity() != FieldDef.Identity.NONE
                                ? Sql.list(
                                        session,
                                        "SELECT auto_increment, ?, TRUE FROM information_schema.tables WHERE table_schema = ? AND table_name = ? AND auto_increment IS NOT NULL",
                                        counter,
                                        column.largestId(),
                                        table.name().schema(),
                                        table.name().name())
                                // A sequence shows only where its cache ends.
                                : Sql.list(
                                        session,
                                        "SELECT GREATEST(minimum_value, next_not_cached_value - cache_size * increment), maximum_value, increment >= 0 FROM "
                                                + column.sequence(),
                                        counter)));
        return found.stream().findFirst();
    }

    @Override
    public boolean advanceSequence(Session session, Table table, Column column, long largest) {
        return Sql.attempt(
                session,
                () -> Sql.execute(
                        session,
                        column.identity() != FieldDef.Identity.NONE
                                ? "ALTER TABLE " + table.name().sql(this) + " WAIT 5 AUTO_INCREMENT = " + (largest + 1)
                                : "DO SETVAL(" + column.sequence() + ", " + largest + ")"));
    }

    @Override
    public String defaultAsText(Column column) {
        FieldType kind = column.type().kind();
        // Left to the insert: a timestamp's default is shown in the session's zone, bytes have no text, and the
        // session's
        // mode may make a backslash a plain character.
        return kind == FieldType.INSTANT
                        || kind == FieldType.BYTES
                        || String.valueOf(column.defaultSql()).contains("\\")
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
            // The last three: a key cannot even be compared with a column whose character set lacks its characters.
            case 1265, 1366, 1267, 1270, 1271 -> Code.INVALID;
            case 1643, 1644, 1526 -> Code.DATABASE;
            // AUTO_INCREMENT has run out.
            case 167, 1467 -> null;
            default -> isAboutValue(error) ? Code.DATABASE : Refusal.codeOf(error.getSQLState());
        };
        if (code == null) {
            return null;
        }
        String message = List.of(1267, 1270, 1271).contains(error.getErrorCode())
                ? "the key has a character that its column's character set lacks"
                : message(error);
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

    /** A trigger's SIGNAL with a number of its own, or a function in a check or a generated column that refuses its argument. */
    private static boolean isAboutValue(SQLException error) {
        int number = error.getErrorCode();
        String state = String.valueOf(error.getSQLState());
        boolean signalled = state.startsWith("45") || (number >= 5000 && !state.matches("(08|40|22|23)..."));
        boolean json = (number >= 4035 && number <= 4051) || number == 4076;
        boolean geometry = number >= 3033 && number <= 3056;
        return signalled
                || json
                || geometry
                || List.of(1139, 1210, 1242, 1300, 1301, 1411, 1441, 1525, 1918, 1977, 3020)
                        .contains(number);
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
