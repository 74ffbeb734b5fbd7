package dev.tableload.report;

import dev.tableload.spec.Mode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A row of the ledger's {@code loads} table.
 *
 * @param spec the settings as resolved, in JSON
 */
public record LoadRecord(
        long id,
        String table,
        String source,
        @Nullable String fingerprint,
        Mode mode,
        Status status,
        Counts counts,
        List<ColumnChanges> changes,
        Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable String error,
        String spec) {

    /** A load that died is failed. */
    public enum Status {
        RUNNING,
        SUCCEEDED,
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
