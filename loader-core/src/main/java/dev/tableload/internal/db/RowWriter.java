package dev.tableload.internal.db;

import dev.tableload.internal.convert.Batch;

/** Sends rows to a table. A database's error is a {@link Sql.Failure}. */
public interface RowWriter {
    /** Work that needs no connection, done ahead on another thread. */
    default void prepare(Batch batch) {}

    /** Whether the database must be asked about each batch's values first. */
    default boolean inspects() {
        return false;
    }

    /** Rejects the rows with a value that the database would store with a loss. No statement may be open. */
    default void inspect(Batch batch) {}

    /** Fetches the database's defaults for these rows, if sending cannot ask for them. No statement may be open. */
    default void complete(Batch batch, int[] rows) {}

    /** Sends some rows. The statement may stay open, so that their fate shows only in {@link #finish}. */
    void send(Batch batch, int[] rows, Written written);

    /** Sends rows that refer to each other, in one statement. */
    default void sendTogether(Batch batch, int[] rows, Written written) {
        send(batch, rows, written);
    }

    /** Whether batches go into one open statement, which then says only how many rows it stored. */
    default boolean streams() {
        return false;
    }

    /** Ends any open statement. */
    default void finish(Written written) {}

    /** Abandons any open statement, so that the connection can roll back. */
    default void abort() {}
}
