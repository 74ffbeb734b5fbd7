package dev.tableload.report;

import dev.tableload.row.Reject;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a load did.
 *
 * @param id its id in the ledger; 0 if nothing was stored there
 * @param updated of the rows loaded by an upsert, those that changed a row
 * @param unchanged of the rows loaded by an upsert, those that the table held as they are
 * @param deleted the rows that a sync deleted, because the source lacked them
 * @param retired the same, for a sync that retires them
 * @param reasons the commonest first
 * @param examples the first few rejected records
 * @param notes what was recognised about the sources
 */
public record LoadReport(
        long id,
        Outcome outcome,
        String table,
        Mode mode,
        @Nullable RejectLimit maxRejects,
        Counts counts,
        long updated,
        long unchanged,
        long deleted,
        long retired,
        Duration duration,
        List<ColumnChanges> changes,
        List<Reason> reasons,
        List<Reject> examples,
        List<String> notes,
        List<String> warnings) {

    /** How a load ended. */
    public enum Outcome {
        SUCCEEDED,
        /** Nothing was written. The id is the earlier load's, and {@code rejected} counts its open rejects. */
        ALREADY_LOADED,
        /** Nothing was kept. */
        DRY_RUN,
        /** Only in {@link LoadFailedException#report()}. */
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Of the rows loaded, the new ones. */
    public long inserted() {
        return counts.loaded() - updated - unchanged;
    }
}
