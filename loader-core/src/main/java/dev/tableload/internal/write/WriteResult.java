package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.rows.Written;
import java.util.ArrayList;
import java.util.List;

/** What a {@link TableSink} has found out since it last said. */
public sealed interface WriteResult {
    /**
     * Rows have gone their way.
     *
     * @param settled the rows whose fate is now known. Any of them also confirms all that was unconfirmed before
     * @param counts what the database reported for them
     * @param unconfirmed rows that were sent and let go, and that count only once they are confirmed
     * @param released the batches that the sink needs no more
     */
    record Accepted(List<RowRange> settled, Written counts, List<RowRange> unconfirmed, List<Batch> released)
            implements WriteResult {
        public static Accepted nothing() {
            return new Accepted(new ArrayList<>(), new Written(), new ArrayList<>(), new ArrayList<>());
        }

        /** Adds a batch whose fate is known, while the result is being made. */
        public Accepted settle(Batch batch) {
            settled.add(RowRange.all(batch));
            released.add(batch);
            return this;
        }
    }

    /**
     * A row was refused after batches had been let go. All that was not settled has been undone, and must be read again and
     * given to a new sink.
     */
    record Rewind() implements WriteResult {}
}
