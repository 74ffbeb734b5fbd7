package dev.tableload.spec;

import java.util.Locale;

/** What a load does with a key that is already in the table. */
public enum Mode {
    /** Rejects the row; the first in the file wins. */
    APPEND,
    /** Skips the row, and counts it. */
    SKIP,
    /** Updates the columns that the file or a step supplies; the last in the file wins. */
    UPSERT,
    /** Deletes the table's rows first, in the same transaction. */
    REPLACE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
