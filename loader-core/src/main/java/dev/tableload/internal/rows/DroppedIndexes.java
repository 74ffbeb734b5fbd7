package dev.tableload.internal.rows;

import dev.tableload.internal.table.Target;
import java.util.List;
import java.util.Optional;

/** Indexes and keys that were dropped inside a load's transaction. */
public interface DroppedIndexes {
    /**
     * What may be dropped besides plain indexes.
     *
     * @param foreignKeys these lock their parents
     * @param unique only in an empty table; duplicates then show only at the end
     */
    record Scope(boolean foreignKeys, boolean unique, boolean primaryKey) {}

    List<String> names();

    /** Whether a foreign key is among them, so that every row must be screened for it. */
    boolean needsScreening();

    /** The screen that stands in for the dropped keys. */
    Optional<Screen> screen(Target target);

    /** Builds them again. That fails if one would have refused a row; the load must then be done again with them in place. */
    void restore();
}
