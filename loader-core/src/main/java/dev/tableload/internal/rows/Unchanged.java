package dev.tableload.internal.rows;

import dev.tableload.internal.batch.Batch;
import java.util.BitSet;

/** The rows of a batch that the table is known to hold just as they are, so that an upsert need not send them. */
public final class Unchanged implements Batch.Attachment {
    private final BitSet rows = new BitSet();

    public static BitSet of(Batch batch) {
        return batch.attachment(Unchanged.class, Unchanged::new).rows;
    }

    @Override
    public void reset() {
        rows.clear();
    }

    @Override
    public long footprint() {
        return 0;
    }
}
