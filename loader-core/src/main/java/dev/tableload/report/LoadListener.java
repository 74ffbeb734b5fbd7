package dev.tableload.report;

import dev.tableload.row.Reject;

/** Follows a load, on the thread that started it. An exception fails the load. */
@FunctionalInterface
public interface LoadListener {
    LoadListener NONE = reject -> {};

    /** Receives each rejected or filtered record, in file order. */
    void setAside(Reject reject);

    /** False spares a load the work of making records for {@link #setAside}, which is then not called. */
    default boolean wantsRecords() {
        return !equals(NONE);
    }

    /** Called after each batch; {@code done} is the share of the input that has been read, from 0 to 1. */
    default void progress(String table, Counts counts, double done) {}

    /** Called while a file is fetched, before its load begins. {@code size} is -1 if it is not known. */
    default void fetching(String source, long bytes, long size) {}

    /** Asked between batches; true stops the load and rolls it back. Use this, not an interrupt, which can damage H2. */
    default boolean cancelled() {
        return false;
    }
}
