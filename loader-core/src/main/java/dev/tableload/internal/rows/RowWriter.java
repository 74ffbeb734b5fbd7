package dev.tableload.internal.rows;

import dev.tableload.internal.batch.Batch;

/** Sends rows to a table. A database's error is a {@link JdbiException}. */
public interface RowWriter {
    /** Does the work that needs no connection, ahead of time and on another thread. */
    void prepare(Batch batch);

    /** Whether the database must be asked about a batch before it can be sent. */
    boolean asksFirst(Batch batch);

    /** Rejects the rows with a value that the database would store with a loss. No statement may be open. */
    void inspect(Batch batch);

    /** Fetches the database's defaults for these rows, if sending cannot ask for them. No statement may be open. */
    void fetchDefaults(Batch batch, int[] rows);

    /** Sends some rows. The statement may stay open, so that their fate shows only in {@link #finish}. */
    void send(Batch batch, int[] rows, Written written);

    /** Sends rows that refer to each other, in one statement. */
    void sendTogether(Batch batch, int[] rows, Written written);

    /** Whether batches go into one open statement, which then says only how many rows it stored. */
    boolean streams();

    /** Ends any open statement. */
    void finish(Written written);

    /** Abandons any open statement, so that the connection can roll back. */
    void abort();
}
