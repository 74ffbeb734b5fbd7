package dev.tableload.schema;

import java.util.List;

/**
 * A unique key of a created table, other than its primary key.
 *
 * @param nullsEqual whether two NULLs count as the same value
 */
public record KeyDef(List<String> fields, boolean nullsEqual, Deferral deferral) {
    public KeyDef {
        fields = List.copyOf(fields);
        if (fields.isEmpty()) {
            throw new IllegalArgumentException("a unique key needs at least one field");
        }
    }

    public static KeyDef on(String... fields) {
        return new KeyDef(List.of(fields), false, Deferral.NONE);
    }
}
