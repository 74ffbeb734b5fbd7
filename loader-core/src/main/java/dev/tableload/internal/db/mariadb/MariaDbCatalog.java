package dev.tableload.internal.db.mariadb;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.convert.ValueLimit;
import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.StandardCatalog;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
                row -> column(row, name, checks),
                name.schema(),
                name.name());
        StandardCatalog catalog = new StandardCatalog(session, dialect, name, UnaryOperator.identity());
        return new Table(
                name,
                label,
                columns,
                catalog.constraints("constraint_name, 'YES'", checks, columns),
                catalog.hasTriggers() ? Set.of(Table.Trait.REWRITES_ROWS) : Set.of());
    }

    private Column column(ResultSet row, TableName table, Map<String, String> checks) throws SQLException {
        String name = row.getString("column_name");
        // JSON is text with this check on it.
        boolean json = checks.remove(name, "json_valid(" + dialect.quote(name) + ")");
        String declared = json
                ? "json"
                : row.getString("column_type")
                        .replaceFirst("^(smallint|mediumint|int|bigint)\\(\\d+\\)|^(tinyint)\\([34]\\)", "$1$2");
        String kind = row.getString("data_type");
        List<String> labels =
                kind.equals("enum") || kind.equals("set") ? labels(table, name, kind, declared) : List.of();
        if (!labels.isEmpty()) {
            declared = labels.stream().map(dialect::literal).collect(joining(",", kind + "(", ")"));
        }
        DataType type = json ? DataType.of(FieldType.JSON) : type(row, declared, labels);
        String listed = row.getString("column_default");
        Optional<String> defaultSql = listed == null || listed.equals("NULL") ? Optional.empty() : Optional.of(listed);
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        // The catalog has ? for an emoji, and only six digits of a float.
        if (defaultSql
                .filter(sql -> kind.matches("float|double") ? sql.matches("[-\\d.e]+") : sql.matches("(?s)'.*\\?.*'"))
                .isPresent()) {
            Optional<String> exact = exactDefault(table, name, type);
            defaultSql = exact.isPresent() ? exact : defaultSql;
            if (exact.isEmpty()) {
                traits.add(Column.Trait.DOUBTFUL_DEFAULT);
            }
        }
        if (!row.getString("privileges").contains("insert")) {
            traits.add(Column.Trait.NO_INSERT_PRIVILEGE);
        }
        StoredForm form = json ? StoredForm.Plain.FORM : form(row, declared, labels);
        if (form instanceof MariaDbForms.SmallBoolean) {
            traits.add(Column.Trait.HOLDS_NUMBERS);
        }
        boolean counted = row.getString("extra").contains("auto_increment");
        return new Column(
                name,
                dialect.quote(name),
                type,
                form,
                declared,
                declared,
                row.getString("is_nullable").equals("NO"),
                defaultSql.orElse(null),
                counted ? FieldDef.Identity.BY_DEFAULT : FieldDef.Identity.NONE,
                row.getString("generation_expression"),
                counted
                        ? name
                        : defaultSql
                                .filter(sql -> sql.matches("nextval\\(`.*`\\)"))
                                .map(sql -> sql.substring("nextval(".length(), sql.length() - 1))
                                .orElse(null),
                0,
                traits);
    }

    /** Empty if the user may not read the table. The outer join gives a row even if the table has none. */
    private Optional<String> exactDefault(TableName table, String column, DataType type) {
        List<String> found = new ArrayList<>();
        String name = dialect.quote(column);
        Sql.attempt(
                session,
                () -> Sql.list(
                        session,
                        "SELECT CAST(DEFAULT(t." + name + ") AS "
                                + (type.kind().isNumber()
                                        ? "DOUBLE"
                                        : type.kind() == FieldType.BYTES ? "BINARY" : "CHAR")
                                + ") FROM (SELECT " + name + " FROM " + table.sql(dialect)
                                + " LIMIT 0) t RIGHT JOIN (SELECT 1) one ON TRUE",
                        row -> row.getObject(1) != null
                                && found.add(
                                        type.kind() == FieldType.FLOAT
                                                ? Values.text((float) row.getDouble(1))
                                                : type.kind() == FieldType.BYTES
                                                        ? "X'" + HexFormat.of().formatHex(row.getBytes(1)) + "'"
                                                        : type.kind().isNumber()
                                                                ? row.getString(1)
                                                                : dialect.literal(row.getString(1)))));
        return found.stream().findFirst();
    }

    /** A label that the catalog may have changed is read from a variable of the column's own type. */
    private List<String> labels(TableName table, String column, String kind, String declared) {
        List<String> labels = new ArrayList<>(StandardCatalog.labels(declared));
        for (int i = 0; i < labels.size(); i++) {
            int place = i;
            String listed = labels.get(i);
            labels.set(i, listed.replace("\\\\", "\\"));
            if (listed.contains("?") || listed.contains("\\")) {
                String number = kind.equals("set") ? "1 << " + i : String.valueOf(i + 1);
                Sql.attempt(
                        session,
                        () -> Sql.list(
                                session,
                                "BEGIN NOT ATOMIC DECLARE label TYPE OF " + table.sql(dialect) + "."
                                        + dialect.quote(column) + "; SET label = " + number + "; SELECT label; END",
                                row -> labels.set(place, row.getString(1))));
            }
        }
        return labels;
    }

    private static StoredForm form(ResultSet row, String declared, List<String> labels) throws SQLException {
        String kind = row.getString("data_type");
        boolean unsigned = declared.contains("unsigned");
        int bits = switch (kind) {
            case "tinyint" -> 8;
            case "smallint" -> 16;
            case "mediumint" -> 24;
            case "int" -> 32;
            case "bit" -> row.getInt("numeric_precision");
            default -> 64;
        };
        BigDecimal values = BigDecimal.valueOf(2).pow(bits);
        BigDecimal least = unsigned || kind.equals("bit")
                ? BigDecimal.ZERO
                : BigDecimal.valueOf(2).pow(bits - 1).negate();
        ValueLimit.Between range =
                new ValueLimit.Between(least, least.add(values).subtract(BigDecimal.ONE), declared);
        return switch (kind) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "bit" ->
                declared.equals("tinyint(1)")
                        ? new MariaDbForms.SmallBoolean(range)
                        : unsigned || kind.equals("mediumint") || (kind.equals("bit") && bits > 1)
                                ? range
                                : StoredForm.Plain.FORM;
            case "float", "double" ->
                declared.contains(",")
                        ? new MariaDbForms.FixedFloat(kind.equals("float"), row.getInt("numeric_scale"), declared)
                        : new MariaDbForms.Finite();
            case "date", "datetime", "timestamp" -> new MariaDbForms.Finite();
            case "year" -> new MariaDbForms.YearNumber();
            case "time" -> new MariaDbForms.TimeSpan();
            case "binary" -> new ValueLimit.FixedLength(row.getInt("character_maximum_length"));
            case "set" -> new MariaDbForms.Members(labels);
            default -> StoredForm.Plain.FORM;
        };
    }

    /** An unsigned type is read as the next wider one, and its form has its range. */
    private static DataType type(ResultSet row, String declared, List<String> labels) throws SQLException {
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
            case "year" -> DataType.of(FieldType.SHORT);
            case "int" -> DataType.of(unsigned ? FieldType.LONG : FieldType.INT);
            case "bigint", "bit" ->
                declared.equals("bit(1)")
                        ? DataType.of(FieldType.BOOLEAN)
                        : DataType.of(
                                declared.startsWith("bigint") && !unsigned ? FieldType.LONG : FieldType.BIG_INTEGER);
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
            case "enum" -> DataType.enumOf(labels);
            default -> DataType.of(FieldType.OTHER);
        };
    }
}
