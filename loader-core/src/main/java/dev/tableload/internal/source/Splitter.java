package dev.tableload.internal.source;

import dev.tableload.internal.batch.Records;

/** Finds the fields of one record. Several threads may call it at once. */
public interface Splitter {
    /** Sets the record's cells and width, or its fault. */
    void split(Records records, int row);

    default void splitAll(Records records) {
        for (int row = 0; row < records.count; row++) {
            if (records.faults[row] == null) {
                split(records, row);
            }
            if (records.faults[row] != null) {
                records.endRecord(row, 0);
            }
        }
        finish(records);
    }

    /** Does what is cheaper for many records at once, after all have been split. */
    default void finish(Records records) {}
}
