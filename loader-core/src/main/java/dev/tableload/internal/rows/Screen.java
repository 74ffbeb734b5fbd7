package dev.tableload.internal.rows;

import dev.tableload.internal.batch.Batch;
import java.util.List;

/** Names the rows that the database would refuse, without writing any. It may miss some, but never names a good one. */
public interface Screen {
    /**
     * One refused row.
     *
     * @param certain false if it is refused only for the key of an earlier row in the batch, which might yet fail itself
     */
    record Verdict(int row, Refusal refusal, boolean certain) {}

    /** The verdicts, in file order. */
    List<Verdict> judge(Batch batch, int[] rows);

    /** Whether it is sure, without asking the database, that no live row breaks a key which this screen stands in for. */
    boolean vouchesFor(Batch batch);

    /** Learns of a batch's live rows, which are now in the table. */
    void landed(Batch batch);
}
