package dev.tableload.spark.internal;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.parts.SharedLoad;
import dev.tableload.internal.text.Values;
import dev.tableload.report.Counts;
import dev.tableload.row.LoadException;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leads one load from Spark's driver: a whole write, or one epoch of a stream. */
final class DriverLoad implements BatchWrite, StreamingWrite {
    private static final Logger LOG = LoggerFactory.getLogger(DriverLoad.class);

    private record Running(SharedLoad load, Turns turns) {}

    private final Options options;
    private final String query;
    private final String name;
    private final SparkContext spark = SparkSession.active().sparkContext();
    private @Nullable Running running;
    private String failure = "Spark's job failed; its log has the cause";

    /** A stream keeps its {@code query} id through restarts from its checkpoint. A batch has a new one each time. */
    DriverLoad(Options options, String query) {
        this.options = options;
        this.query = query;
        this.name = options.name().orElse("spark " + query);
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        return begin(new SharedLoad.Run(name, info.numPartitions(), null));
    }

    @Override
    public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
        String epoch = spark.getLocalProperty("streaming.sql.batchId");
        if (epoch == null) {
            throw new LoadException("tableload loads a stream in micro-batches; give another trigger than Continuous");
        }
        return begin(new SharedLoad.Run(name + " epoch " + epoch, info.numPartitions(), query));
    }

    private Assignment begin(SharedLoad.Run run) {
        SharedLoad load = new SharedLoad(options.terms(), run);
        Turns turns = new Turns(spark, load.hasOneWriter() ? 1 : options.writers());
        running = new Running(load, turns);
        return new Assignment(options, load.id(), run.name(), turns.address(), load.isDone());
    }

    /** The ledger decides which attempt at a part counts. */
    @Override
    public boolean useCommitCoordinator() {
        return false;
    }

    @Override
    public void commit(WriterCommitMessage[] parts) {
        SharedLoad load = requireNonNull(running).load;
        try {
            Counts counts = load.finish();
            LOG.info("load {} of {}: {}", load.id(), options.table(), counts);
            if (load.hadSucceeded()) {
                LOG.warn(
                        "nothing was written to {}: load {} has loaded these rows under the same name",
                        options.table(),
                        load.id());
            } else if (counts.rejected() > 0) {
                LOG.warn(
                        "load {} of {} has {}; see \"tableload rejects list --load {}\"",
                        load.id(),
                        options.table(),
                        Values.count(counts.rejected(), "reject"),
                        load.id());
            }
        } catch (LoadException e) {
            // Spark aborts next.
            failure = e.finding();
            throw new LoadException(
                    "load " + load.id() + ": " + failure + ".\n\"tableload rejects list --load " + load.id()
                            + "\" shows the rejects. Any good rows are in " + options.table()
                            + "; to keep them, run the same rows under the same name with a higher maxRejects, and then fix and replay the rejects",
                    e);
        }
        end();
    }

    @Override
    public void abort(WriterCommitMessage[] parts) {
        try {
            Optional.ofNullable(running).ifPresent(begun -> begun.load.fail(failure));
        } catch (LoadException e) {
            // Throwing would hide why the job failed. The next look at the ledger finds the load dead.
            LOG.warn("the failure could not be recorded: {}", e.finding());
        } finally {
            end();
        }
    }

    @Override
    public void commit(long epoch, WriterCommitMessage[] parts) {
        commit(parts);
    }

    @Override
    public void abort(long epoch, WriterCommitMessage[] parts) {
        abort(parts);
    }

    private void end() {
        if (running != null) {
            running.turns.close();
            running.load.close();
        }
        running = null;
    }

    @Override
    public String toString() {
        return "tableload " + options.table();
    }
}
