package dev.tableload.spark.internal;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;

/**
 * What Spark sends to each task of a load.
 *
 * @param turns the address of the load's {@link Turns}
 * @param isDone whether an earlier run has finished the load, so that the rows are only passed over
 */
record Assignment(Options options, long loadId, String name, String turns, boolean isDone)
        implements DataWriterFactory, StreamingDataWriterFactory {
    @Override
    public DataWriter<InternalRow> createWriter(int partition, long task) {
        return new PartWriter(this, partition, task);
    }

    @Override
    public DataWriter<InternalRow> createWriter(int partition, long task, long epoch) {
        return createWriter(partition, task);
    }
}
