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
    REPLACE,
    /** Upserts, and then deletes the rows that the source lacks. */
    SYNC;

    /** Whether a row whose key is there changes the stored one. */
    public boolean updates() {
        return this == UPSERT || this == SYNC;
    }

    /** Whether each row is looked for by its key. */
    public boolean findsRows() {
        return this == SKIP || updates();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
