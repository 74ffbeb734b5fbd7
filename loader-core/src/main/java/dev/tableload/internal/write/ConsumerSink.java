package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.pipeline.BatchOrigin;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.step.RowView;
import dev.tableload.row.Reject;
import dev.tableload.row.Row;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** Gives rows to the caller's code and writes nothing. Good rows and rejects come in file order, as one sequence. */
public final class ConsumerSink implements TableSink {
    private final Consumer<Row> rows;
    private final Consumer<StoredReject> rejects;
    private final LongPredicate stops;

    /** {@code stops} is asked before each row, with the number of its batch's rejects so far. */
    public ConsumerSink(Consumer<Row> rows, Consumer<StoredReject> rejects, LongPredicate stops) {
        this.rows = rows;
        this.rejects = rejects;
        this.stops = stops;
    }

    /** Rows need no encoding here. */
    @Override
    public void prepare(Batch batch) {}

    @Override
    public boolean wantsLargeBatches() {
        return false;
    }

    @Override
    public WriteResult write(Batch batch) {
        BatchOrigin origin = BatchOrigin.of(batch);
        Written given = new Written();
        int row = 0;
        for (long rejected = 0; row < batch.size() && !stops.test(rejected); row++) {
            if (batch.isLive(row)) {
                rows.accept(new RowView(origin.source().plan.columns(), batch, row).copy());
                given.sent = ++given.inserted;
            } else if (origin.isKept(row)) {
                StoredReject reject = origin.describe(row);
                rejected += reject.kind() == Reject.Kind.REJECTED ? 1 : 0;
                rejects.accept(reject);
            }
        }
        return new WriteResult.Accepted(List.of(new RowRange(batch, 0, row)), given, List.of(), List.of(batch));
    }

    @Override
    public WriteResult flush() {
        return WriteResult.Accepted.nothing();
    }

    @Override
    public boolean holdsRowsBack() {
        return false;
    }

    @Override
    public Optional<WriteResult> drain() {
        return Optional.empty();
    }

    @Override
    public void close() {}
}
