package dev.tableload.internal.ledger.store;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import java.util.List;

/**
 * How far a load has come.
 *
 * @param removed the rows that a sync deleted or retired
 * @param committed the records whose fate is in the database
 */
public record Progress(
        Counts counts, long updated, long unchanged, long removed, long committed, List<ColumnChanges> changes) {
    public static final Progress NONE = new Progress(Counts.NONE, 0, 0, 0, 0, List.of());

    /** The same load after a rollback: it has read and rejected as much, and loaded nothing. */
    public Progress undone() {
        return new Progress(
                new Counts(counts.read(), 0, counts.skipped(), counts.filtered(), counts.rejected()),
                0,
                0,
                0,
                0,
                List.of());
    }
}
