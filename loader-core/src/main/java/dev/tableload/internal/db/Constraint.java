package dev.tableload.internal.db;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A rule that the database enforces on a table's rows.
 *
 * @param columns those it reads, by the names that users see
 * @param plain whether it compares just those columns, in all rows: no expression, and no WHERE
 * @param nullsEqual whether a unique key takes two NULLs for the same value
 * @param definition as {@code CREATE TABLE} would have it; null for a bare index
 * @param index the name by which errors refer to it, where that is another
 */
public record Constraint(
        String name,
        Kind kind,
        List<String> columns,
        boolean plain,
        @Nullable TableName parent,
        List<String> parentColumns,
        boolean deferrable,
        boolean nullsEqual,
        @Nullable String definition,
        @Nullable String index) {
    /** The kinds, in the order in which a row meets them. */
    public enum Kind {
        CHECK,
        PRIMARY_KEY,
        UNIQUE,
        EXCLUSION,
        FOREIGN_KEY
    }

    public boolean isUnique() {
        return kind == Kind.PRIMARY_KEY || kind == Kind.UNIQUE;
    }
}
