package dev.tableload.internal.ledger.store;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How far a load has come.
 *
 * @param removed the rows that a sync deleted or retired
 * @param committed the records whose fate is in the database
 */
public record Progress(
        Counts counts, long updated, long unchanged, long removed, long committed, List<ColumnChanges> changes) {
    public static final Progress NONE = new Progress(Counts.NONE, 0, 0, 0, 0, List.of());

    Progress plus(Progress other) {
        Map<String, ColumnChanges> sums = new LinkedHashMap<>();
        for (ColumnChanges more :
                Stream.concat(changes.stream(), other.changes.stream()).toList()) {
            sums.merge(
                    more.column(),
                    more,
                    (a, b) -> new ColumnChanges(
                            a.column(),
                            a.filled() + b.filled(),
                            a.trimmed() + b.trimmed(),
                            a.rounded() + b.rounded(),
                            a.cleaned() + b.cleaned(),
                            a.markers() + b.markers()));
        }
        return new Progress(
                counts.plus(other.counts),
                updated + other.updated,
                unchanged + other.unchanged,
                removed + other.removed,
                committed + other.committed,
                List.copyOf(sums.values()));
    }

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
