package dev.tableload.internal.db.h2;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.StandardCatalog;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Describes a table from {@code information_schema}. */
record H2Catalog(Session session, Dialect dialect) {
    Table describe(TableName name) {
        List<String> stored = Sql.list(
                session,
                "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ?",
                row -> row.getString(1),
                name.schema(),
                name.name());
        UnaryOperator<String> shown = part -> stored.contains(Catalog.shown(part)) ? part : Catalog.shown(part);
        List<Column> columns = Sql.list(session, """
    SELECT c.*, DATA_TYPE_SQL(c.table_schema, c.table_name, 'TABLE', c.dtd_identifier) AS declared, d.domain_default
    FROM information_schema.columns c
    LEFT JOIN information_schema.domains d ON d.domain_schema = c.domain_schema AND d.domain_name = c.domain_name
    WHERE c.table_schema = ? AND c.table_name = ? ORDER BY c.ordinal_position""", row -> column(row, shown), name.schema(), name.name());
        Map<String, String> checks = new TreeMap<>();
        Sql.list(session, """
    SELECT t.constraint_name, c.check_clause FROM information_schema.table_constraints t
    JOIN information_schema.check_constraints c ON c.constraint_schema = t.constraint_schema AND c.constraint_name = t.constraint_name
    WHERE t.table_schema = ? AND t.table_name = ?""", row -> Map.entry(row.getString(1), row.getString(2)), name.schema(), name.name())
                .forEach(check -> checks.put(check.getKey(), check.getValue()));
        StandardCatalog catalog = new StandardCatalog(session, dialect, name, shown);
        return new Table(
                name,
                Catalog.label(dialect, name),
                columns,
                catalog.constraints("index_name", checks, columns),
                catalog.hasTriggers() ? Set.of(Table.Trait.REWRITES_ROWS) : Set.of());
    }

    private Column column(ResultSet row, UnaryOperator<String> shown) throws SQLException {
        String name = row.getString("column_name");
        String declared = row.getString("declared");
        String identity = row.getString("identity_generation");
        String defaultSql = row.getString("column_default") == null
                ? row.getString("domain_default")
                : row.getString("column_default");
        return new Column(
                shown.apply(name),
                dialect.quote(name),
                type(declared),
                declared,
                declared,
                row.getString("is_nullable").equals("NO"),
                "NULL".equals(defaultSql) ? null : defaultSql,
                identity == null
                        ? FieldDef.Identity.NONE
                        : identity.equals("ALWAYS") ? FieldDef.Identity.ALWAYS : FieldDef.Identity.BY_DEFAULT,
                row.getString("generation_expression"),
                identity != null
                        ? name
                        : defaultSql != null && defaultSql.startsWith("NEXT VALUE FOR ")
                                ? defaultSql.substring("NEXT VALUE FOR ".length())
                                : null,
                0,
                Set.of());
    }

    private static DataType type(String declared) {
        if (declared.matches("(?s).* ARRAY(\\[\\d+])?")) {
            DataType element = type(declared.substring(0, declared.lastIndexOf(" ARRAY")));
            return element.kind() == FieldType.ARRAY ? element : DataType.arrayOf(element);
        }
        if (declared.startsWith("ENUM(")) {
            return DataType.enumOf(StandardCatalog.labels(declared).stream()
                    .map(label -> declared.contains("U&'") ? unescape(label) : label)
                    .toList());
        }
        Matcher sizes = Pattern.compile("\\((\\d{1,9})(?:, ?(\\d+))?\\)").matcher(declared);
        boolean sized = sizes.find();
        int size = sized ? Integer.parseInt(sizes.group(1)) : DataType.UNBOUNDED;
        return switch (declared.replaceAll("\\(.*\\)", "")) {
            case "BOOLEAN" -> DataType.of(FieldType.BOOLEAN);
            case "TINYINT" -> DataType.of(FieldType.BYTE);
            case "SMALLINT" -> DataType.of(FieldType.SHORT);
            case "INTEGER" -> DataType.of(FieldType.INT);
            case "BIGINT" -> DataType.of(FieldType.LONG);
            case "REAL" -> DataType.of(FieldType.FLOAT);
            case "DOUBLE PRECISION", "FLOAT" -> DataType.of(sized && size <= 24 ? FieldType.FLOAT : FieldType.DOUBLE);
            // A bare NUMERIC has scale 0 here, and H2 would round to that.
            case "NUMERIC", "DECIMAL" ->
                sized
                        ? DataType.decimal(size, sizes.group(2) == null ? 0 : Integer.parseInt(sizes.group(2)))
                        : DataType.of(FieldType.BIG_INTEGER);
            case "DECFLOAT" ->
                new DataType(FieldType.BIG_DECIMAL, DataType.UNBOUNDED, Math.max(size, 0), List.of(), null);
            case "CHARACTER" -> DataType.of(FieldType.CHAR, sized ? size : 1);
            case "CHARACTER VARYING", "VARCHAR_IGNORECASE", "CHARACTER LARGE OBJECT" ->
                DataType.of(FieldType.STRING, size);
            case "BINARY", "BINARY VARYING", "BINARY LARGE OBJECT" -> DataType.of(FieldType.BYTES, size);
            case "DATE" -> DataType.of(FieldType.DATE);
            case "TIME" -> temporal(FieldType.TIME, sized ? size : 0);
            case "TIMESTAMP" -> temporal(FieldType.DATETIME, size);
            case "TIMESTAMP WITH TIME ZONE" -> temporal(FieldType.INSTANT, size);
            case "UUID" -> DataType.of(FieldType.UUID);
            case "JSON" -> DataType.of(FieldType.JSON);
            default -> DataType.of(FieldType.OTHER);
        };
    }

    private static DataType temporal(FieldType kind, int digits) {
        return DataType.of(kind, digits == 6 ? DataType.UNBOUNDED : digits);
    }

    private static String unescape(String label) {
        return Pattern.compile("\\\\(\\\\|\\+\\p{XDigit}{6}|\\p{XDigit}{4})")
                .matcher(label)
                .replaceAll(code -> Matcher.quoteReplacement(
                        code.group(1).equals("\\") ? "\\" : Character.toString(Integer.parseInt(code.group(1), 16))));
    }
}
