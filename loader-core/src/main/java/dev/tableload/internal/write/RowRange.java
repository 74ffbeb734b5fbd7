package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;

/** A batch's rows from {@code from} up to, but not including, {@code to}. */
public record RowRange(Batch batch, int from, int to) {
    public static RowRange all(Batch batch) {
        return new RowRange(batch, 0, batch.size());
    }
}
