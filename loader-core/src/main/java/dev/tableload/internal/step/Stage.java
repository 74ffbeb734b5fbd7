package dev.tableload.internal.step;

import dev.tableload.internal.batch.Batch;

/** One pass over a batch's live rows. */
public interface Stage {
    void run(Batch batch);

    /** Whether it keeps state, and so must get batches one at a time, in file order. */
    default boolean ordered() {
        return false;
    }

    /** Called after the source's last batch, to let go of any state. */
    default void finish() {}
}
