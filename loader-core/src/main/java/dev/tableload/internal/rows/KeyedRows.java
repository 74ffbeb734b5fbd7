package dev.tableload.internal.rows;

import dev.tableload.internal.batch.Batch;
import java.util.BitSet;

/** Finds and updates a table's rows by their key. */
public interface KeyedRows {
    /** Which of these rows the table has. It waits for a session that is deleting one. */
    BitSet existing(Batch batch, int[] rows);

    /** Whether the rows that {@link #existing} finds are sure to stay until the commit. */
    boolean locksRows();

    /** Updates rows in order, leaving alone those that would stay as they are. */
    void update(Batch batch, int[] rows, Written written);

    /** Likewise in any order, for rows whose keys differ. */
    void updateAll(Batch batch, int[] rows, Written written);
}
