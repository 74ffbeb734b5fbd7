package dev.tableload.internal.db;

import static java.util.stream.Collectors.joining;

import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What H2 and MariaDB have in common: constraints from {@code information_schema} and JDBC. */
public record StandardCatalog(Session session, Dialect dialect, TableName table, UnaryOperator<String> shown) {
    private record Declared(
            String name, String type, @Nullable String index, boolean nullsEqual) {}

    /** The labels in {@code enum('a','b')}. */
    public static List<String> labels(String type) {
        return Pattern.compile("'((?:[^']++|'')*+)'")
                .matcher(type)
                .results()
                .map(label -> label.group(1).replace("''", "'"))
                .toList();
    }

    /**
     * Reads the constraints.
     *
     * @param keyDetails SQL for the name of a key's index, and for whether its NULLs are distinct
     * @param checks the clauses of the table's checks, by name
     */
    public List<Constraint> constraints(String keyDetails, Map<String, String> checks, List<Column> columns) {
        List<Constraint> constraints = new ArrayList<>();
        checks.forEach((name, clause) -> constraints.add(new Constraint(
                shown.apply(name),
                Constraint.Kind.CHECK,
                columns.stream()
                        .filter(column -> clause.contains(column.sql()))
                        .map(Column::name)
                        .toList(),
                false,
                null,
                List.of(),
                false,
                false,
                "CHECK (" + clause + ")",
                name)));
        String where = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
        for (Declared key : Sql.list(
                session,
                "SELECT CONSTRAINT_NAME, CONSTRAINT_TYPE, " + keyDetails + " FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS"
                        + where + " AND CONSTRAINT_TYPE IN ('PRIMARY KEY', 'UNIQUE') ORDER BY 2, 1",
                row -> new Declared(
                        row.getString(1), row.getString(2), row.getString(3), "NO".equals(row.getString(4))),
                table.schema(),
                table.name())) {
            List<String> names = Sql.list(
                            session,
                            "SELECT COLUMN_NAME FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE" + where
                                    + " AND CONSTRAINT_NAME = ? ORDER BY ORDINAL_POSITION",
                            row -> row.getString(1),
                            table.schema(),
                            table.name(),
                            key.name)
                    .stream()
                    .distinct()
                    .toList();
            constraints.add(new Constraint(
                    shown.apply(key.name),
                    key.type.equals("UNIQUE") ? Constraint.Kind.UNIQUE : Constraint.Kind.PRIMARY_KEY,
                    names.stream().map(shown).toList(),
                    true,
                    null,
                    List.of(),
                    false,
                    key.nullsEqual,
                    key.type + (key.nullsEqual ? " NULLS NOT DISTINCT " : " ") + list(names),
                    key.index));
        }
        for (Catalog.Reference reference : new Catalog(session, dialect).references(table, false)) {
            String action = switch (reference.onDelete()) {
                case DatabaseMetaData.importedKeyCascade -> " ON DELETE CASCADE";
                case DatabaseMetaData.importedKeySetNull -> " ON DELETE SET NULL";
                default -> "";
            };
            String parent = reference.parent().schema().equals(table.schema())
                    ? dialect.quote(reference.parent().name())
                    : reference.parent().sql(dialect);
            constraints.add(new Constraint(
                    shown.apply(reference.name()),
                    Constraint.Kind.FOREIGN_KEY,
                    reference.columns().stream().map(shown).toList(),
                    true,
                    reference.parent(),
                    reference.parentColumns().stream().map(shown).toList(),
                    false,
                    false,
                    "FOREIGN KEY " + list(reference.columns()) + " REFERENCES " + parent + " "
                            + list(reference.parentColumns()) + action,
                    reference.name()));
        }
        return constraints;
    }

    private String list(List<String> names) {
        return names.stream().map(dialect::quote).collect(joining(", ", "(", ")"));
    }

    public boolean hasTriggers() {
        return Sql.exists(
                session,
                "SELECT 1 FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?",
                table.schema(),
                table.name());
    }
}
