package dev.tableload.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How rows reach the table. {@link LoadSpec.Builder} explains each. */
public record Writing(
        boolean create,
        Mode mode,
        List<String> key,
        @Nullable RejectLimit maxRejects,
        boolean keepFiltered,
        @Nullable WriteMethod method,
        @Nullable Integer batchRows,
        boolean dryRun,
        boolean again,
        boolean resumable,
        int writers,
        boolean exclusive,
        @Nullable RejectsOutput rejectsOutput,
        boolean ledger) {
    public Writing {
        key = List.copyOf(key);
        if (batchRows != null && batchRows < 1) {
            throw new IllegalArgumentException("a batch needs at least 1 row");
        }
        if (!key.isEmpty() && !mode.findsRows()) {
            throw new IllegalArgumentException("a key is only for the modes skip, upsert and sync");
        }
        if (writers < 1 || writers > 32 || (writers > 1 && !resumable)) {
            throw new IllegalArgumentException("there can be 1 to 32 writers, and more than one needs --resumable");
        }
        if (!ledger && rejectsOutput == null && !dryRun) {
            throw new IllegalArgumentException("without a ledger the rejects would be lost; give --rejects-file too");
        }
        if (!ledger && resumable) {
            throw new IllegalArgumentException(
                    "a resumable load keeps its position in the ledger; leave out --resumable or --no-ledger");
        }
        if (exclusive && resumable) {
            throw new IllegalArgumentException("an exclusive load is one transaction, so it cannot be resumable");
        }
        if (resumable && mode == Mode.SYNC) {
            throw new IllegalArgumentException(
                    "a sync is one transaction, so it cannot be resumable; leave out --resumable");
        }
        if (resumable && mode == Mode.REPLACE) {
            throw new IllegalArgumentException(
                    "a replace cannot be resumable: readers would see a partly filled table");
        }
    }
}
