package dev.tableload.internal.db.mariadb;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.StandardCatalog;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Describes a table from {@code information_schema}. */
record MariaDbCatalog(Session session, Dialect dialect) {
    Table describe(TableName name) {
        String label = Catalog.label(dialect, name);
        for (String engine : Sql.list(
                session,
                "SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e USING (engine) WHERE t.table_schema = ? AND t.table_name = ? AND e.savepoints <> 'YES'",
                row -> row.getString(1),
                name.schema(),
                name.name())) {
            throw new LoadException(label + " uses the engine " + engine
                    + ", which cannot roll back, so a failed load would leave some of its rows; change it with ALTER TABLE "
                    + label + " ENGINE=InnoDB");
        }
        if (Sql.exists(
                session,
                "SELECT 1 FROM information_schema.views WHERE table_schema = ? AND table_name = ?",
                name.schema(),
                name.name())) {
            throw new LoadException(label
                    + " is a view, and MariaDB does not say whether its table can roll back; load the table itself");
        }
        Map<String, String> checks = new TreeMap<>();
        Sql.list(
                        session,
                        "SELECT constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = ? AND table_name = ?",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        name.schema(),
                        name.name())
                .forEach(check -> checks.put(check.getKey(), check.getValue()));
        List<Column> columns = Sql.list(
                session,
                "SELECT * FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                row -> column(row, checks),
                name.schema(),
                name.name());
        StandardCatalog catalog = new StandardCatalog(session, dialect, name, UnaryOperator.identity());
        return new Table(
                name,
                label,
                columns,
                catalog.constraints("constraint_name", checks, columns),
                catalog.hasTriggers() ? Set.of(Table.Trait.REWRITES_ROWS) : Set.of());
    }

    private Column column(ResultSet row, Map<String, String> checks) throws SQLException {
        String name = row.getString("column_name");
        // JSON is text with this check on it.
        boolean json = checks.remove(name, "json_valid(" + dialect.quote(name) + ")");
        String declared = json
                ? "json"
                : row.getString("column_type")
                        .replaceFirst("^(smallint|mediumint|int|bigint)\\(\\d+\\)|^(tinyint)\\([34]\\)", "$1$2");
        String defaultSql = row.getString("column_default");
        return new Column(
                name,
                dialect.quote(name),
                json ? DataType.of(FieldType.JSON) : type(row, declared),
                declared,
                declared,
                row.getString("is_nullable").equals("NO"),
                "NULL".equals(defaultSql) ? null : defaultSql,
                row.getString("extra").contains("auto_increment")
                        ? FieldDef.Identity.BY_DEFAULT
                        : FieldDef.Identity.NONE,
                row.getString("generation_expression"),
                null,
                0,
                row.getString("privileges").contains("insert") ? Set.of() : Set.of(Column.Trait.NO_INSERT_PRIVILEGE));
    }

    /** An unsigned type is read as the next wider one; the server, in strict mode, refuses what is still out of range. */
    private static DataType type(ResultSet row, String declared) throws SQLException {
        boolean unsigned = declared.contains("unsigned");
        int length = (int) Math.min(row.getLong("character_maximum_length"), Integer.MAX_VALUE);
        int digits = row.getInt("datetime_precision") == 6 ? DataType.UNBOUNDED : row.getInt("datetime_precision");
        return switch (row.getString("data_type")) {
            case "tinyint" ->
                DataType.of(
                        declared.equals("tinyint(1)")
                                ? FieldType.BOOLEAN
                                : unsigned ? FieldType.SHORT : FieldType.BYTE);
            case "smallint" -> DataType.of(unsigned ? FieldType.INT : FieldType.SHORT);
            case "mediumint" -> DataType.of(FieldType.INT);
            case "int" -> DataType.of(unsigned ? FieldType.LONG : FieldType.INT);
            case "bigint", "bit" ->
                declared.equals("bit(1)")
                        ? DataType.of(FieldType.BOOLEAN)
                        : DataType.of(declared.equals("bigint") ? FieldType.LONG : FieldType.BIG_INTEGER);
            // FLOAT(7,2) rounds as a decimal does.
            case "float", "double", "decimal" ->
                declared.contains(",")
                        ? DataType.decimal(row.getInt("numeric_precision"), row.getInt("numeric_scale"))
                        : DataType.of(declared.startsWith("float") ? FieldType.FLOAT : FieldType.DOUBLE);
            case "char" -> DataType.of(FieldType.CHAR, length);
            case "varchar" -> DataType.of(FieldType.STRING, length);
            case "tinytext", "text", "mediumtext", "longtext" -> DataType.of(FieldType.STRING);
            case "binary", "varbinary" -> DataType.of(FieldType.BYTES, length);
            case "tinyblob", "blob", "mediumblob", "longblob" -> DataType.of(FieldType.BYTES);
            case "date" -> DataType.of(FieldType.DATE);
            case "time" -> DataType.of(FieldType.TIME, digits);
            case "datetime" -> DataType.of(FieldType.DATETIME, digits);
            case "timestamp" -> DataType.of(FieldType.INSTANT, digits);
            case "uuid" -> DataType.of(FieldType.UUID);
            case "enum" ->
                DataType.enumOf(StandardCatalog.labels(declared).stream()
                        .map(label -> label.replace("\\\\", "\\"))
                        .toList());
            default -> DataType.of(FieldType.OTHER);
        };
    }
}
