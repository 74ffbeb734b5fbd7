package dev.tableload.internal.table;

import dev.tableload.row.Code;
import dev.tableload.schema.Deferral;
import java.util.List;

/**
 * A primary key, a unique key or a unique index.
 *
 * @param plain whether it compares just its columns, in all rows: it has no expression and no condition
 * @param nullsEqual whether two NULLs count as the same value
 */
public record Key(
        String name,
        Kind kind,
        List<String> columns,
        boolean plain,
        boolean nullsEqual,
        Deferral deferral,
        String nameInErrors)
        implements Constraint {
    /** How it was declared. */
    public enum Kind {
        PRIMARY,
        UNIQUE,
        INDEX
    }

    @Override
    public Code code() {
        return Code.DUPLICATE;
    }
}
