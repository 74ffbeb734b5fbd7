package dev.tableload.spark.internal;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.parts.Part;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.row.Reject;
import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** One attempt of a task: it takes a partition's rows, and lands them as a part of the load. */
final class PartWriter implements DataWriter<InternalRow>, LoadListener {
    /** The driver needs no news from a task, since the ledger has it. */
    private record Landed() implements WriterCommitMessage {}

    private final Assignment assignment;
    private final long task;
    private final RowEncoder encoder;
    private final Part part;
    private final TaskContext context = TaskContext.get();
    private @Nullable Counts counts;

    PartWriter(Assignment assignment, int partition, long task) {
        this.assignment = assignment;
        this.task = task;
        this.encoder = new RowEncoder(assignment.options().schema());
        this.part = new Part(assignment.options().terms(), assignment.loadId(), assignment.name(), partition);
    }

    @Override
    public void write(InternalRow row) {
        encoder.write(row, part.rows());
    }

    /** Spark reads the metrics between this and {@link #commit}. */
    @Override
    public void writeAll(Iterator<InternalRow> rows) {
        rows.forEachRemaining(this::write);
        commit();
    }

    @Override
    public WriterCommitMessage commit() {
        if (counts == null) {
            counts = assignment.isDone()
                    ? Counts.NONE
                    : part.land(new Turns.Client(assignment.turns(), task, context), this);
        }
        return new Landed();
    }

    /** An attempt that failed has rolled back by itself. */
    @Override
    public void abort() {}

    @Override
    public CustomTaskMetric[] currentMetricsValues() {
        return Metric.of(requireNonNullElse(counts, Counts.NONE));
    }

    @Override
    public void setAside(Reject reject) {}

    @Override
    public boolean wantsRecords() {
        return false;
    }

    @Override
    public boolean cancelled() {
        return context.isInterrupted();
    }

    @Override
    public void close() {
        part.close();
    }
}
