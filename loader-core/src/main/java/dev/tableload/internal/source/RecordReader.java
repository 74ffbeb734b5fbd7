package dev.tableload.internal.source;

import dev.tableload.internal.batch.Records;

/** One pass over a source's records. Only this is sequential; splitting them into fields is not. */
public interface RecordReader extends AutoCloseable {
    /** Replaces the content of {@code out} with the next records: at least one, or else false. */
    boolean fill(Records out, int mostRecords, int aboutBytes);

    /** The share of the source that has been read. */
    double progress();

    @Override
    void close();
}
