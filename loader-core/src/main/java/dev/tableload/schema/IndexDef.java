package dev.tableload.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index of a created table.
 *
 * @param fields empty if only {@code sql} can describe it
 * @param descending those of the fields that are sorted downwards
 * @param sql the index in its own database's SQL, where fields do not say all: a method, an expression or a condition
 */
public record IndexDef(
        List<String> fields,
        List<String> descending,
        boolean unique,
        @Nullable String sql) {
    public IndexDef {
        fields = List.copyOf(fields);
        descending = List.copyOf(descending);
        if ((fields.isEmpty() && sql == null) || !fields.containsAll(descending)) {
            throw new IllegalArgumentException(
                    "an index needs fields or sql, and only its own fields can be descending");
        }
    }

    public static IndexDef on(String... fields) {
        return new IndexDef(List.of(fields), List.of(), false, null);
    }
}
