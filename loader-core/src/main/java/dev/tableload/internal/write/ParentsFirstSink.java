package dev.tableload.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.plan.PlannedSource;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * For a table that refers to itself. From the first row whose parent is not there yet, the rest of the source waits on disk.
 * At the end those rows are written with parents first, and the ones that were set aside are handed on in file order.
 */
final class ParentsFirstSink implements TableSink {
    private final OptimisticSink sink;
    private final WaitingRows waiting;

    /** For each batch of waiting rows that is on its way, the rows' places among all that wait. */
    private final IdentityHashMap<Batch, int[]> places = new IdentityHashMap<>();

    private @Nullable Deque<WaitingRows.Slice> unwritten;
    private boolean flushed;

    ParentsFirstSink(OptimisticSink sink, PlannedSource source) {
        this.sink = sink;
        this.waiting = new WaitingRows(source);
    }

    @Override
    public void prepare(Batch batch) {
        sink.prepare(batch);
    }

    @Override
    public boolean wantsLargeBatches() {
        return sink.wantsLargeBatches();
    }

    @Override
    public WriteResult write(Batch batch) {
        return takeOverWaiting(sink.write(batch));
    }

    @Override
    public WriteResult flush() {
        return takeOverWaiting(sink.flush());
    }

    private WriteResult takeOverWaiting(WriteResult result) {
        for (RowRange rows : sink.takeWaiting()) {
            waiting.add(rows);
            ((WriteResult.Accepted) result).released().add(rows.batch());
        }
        return result;
    }

    @Override
    public boolean holdsRowsBack() {
        return !waiting.isEmpty();
    }

    @Override
    public Optional<WriteResult> drain() {
        if (waiting.isEmpty()) {
            return Optional.empty();
        }
        if (unwritten == null) {
            sink.parentsComeFirst();
            unwritten = waiting.parentsFirst();
        }
        WaitingRows.Slice next = unwritten.peekFirst();
        if (!flushed && (next == null || next.isCircle())) {
            flushed = true;
            return Optional.of(keepRejectsBack(sink.flush()));
        }
        if (next == null) {
            return waiting.nextSetAside()
                    .map(batch -> WriteResult.Accepted.nothing().settle(batch));
        }
        unwritten.removeFirst();
        Batch batch = waiting.batchOf(next.places());
        places.put(batch, next.places());
        flushed = false;
        return Optional.of(keepRejectsBack(next.isCircle() ? sink.writeCircle(batch) : sink.write(batch)));
    }

    /** Takes the rejected rows out of a result, so that they can be handed on in file order at the end. */
    private WriteResult keepRejectsBack(WriteResult result) {
        WriteResult.Accepted written = (WriteResult.Accepted) result;
        List<RowRange> others = new ArrayList<>();
        for (RowRange rows : written.settled()) {
            int[] own = requireNonNull(places.remove(rows.batch()));
            int from = 0;
            for (int row = 0; row < rows.to(); row++) {
                if (!rows.batch().problems(row).isEmpty()) {
                    waiting.replace(own[row], rows.batch(), row);
                    others.add(new RowRange(rows.batch(), from, row));
                    from = row + 1;
                }
            }
            others.add(new RowRange(rows.batch(), from, rows.to()));
        }
        return new WriteResult.Accepted(others, written.counts(), List.of(), List.of());
    }

    @Override
    public void close() {
        try (waiting) {
            sink.close();
        }
    }
}
