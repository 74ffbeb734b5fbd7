package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import java.util.Optional;

/**
 * Takes a table's batches in order, with the result of writing their rows one at a time and setting each failure aside.
 * It may answer for a batch only in a later call. An error that is no row's own fault is an exception.
 */
public interface TableSink extends AutoCloseable {
    /** Does the work that needs no connection. Other threads call this, ahead of {@link #write}. */
    void prepare(Batch batch);

    /** Whether each batch now costs several round trips, so that larger ones pay. Other threads call this. */
    boolean wantsLargeBatches();

    WriteResult write(Batch batch);

    /** Settles all that has been written, and leaves no statement or savepoint open. */
    WriteResult flush();

    /** Whether rows wait for the end of their source, so that what is settled is not simply the first records. */
    boolean holdsRowsBack();

    /** After the last batch and a flush, writes some more of the rows that are still waiting. Empty once none is left. */
    Optional<WriteResult> drain();

    /** Abandons any open statement, so that the connection can roll back. */
    @Override
    void close();
}
