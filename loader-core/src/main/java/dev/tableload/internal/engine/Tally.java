package dev.tableload.internal.engine;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.commit.SeenIds;
import dev.tableload.internal.ledger.store.Progress;
import dev.tableload.internal.pipeline.BatchOrigin;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.write.RowRange;
import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.Reason;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts what becomes of a load's records, and holds those that were set aside until the ledger takes them. */
final class Tally implements AutoCloseable {
    private static final int EXAMPLES = 10;
    private static final int MOST_REASONS = 1000;

    private record Key(@Nullable String column, Code code, String reason) {}

    private static final class Seen {
        long count;
        final Set<String> examples = new LinkedHashSet<>();
    }

    private final Spool setAside = new Spool();
    private final SeenIds ids = new SeenIds();

    private final Map<String, long[]> changes = new LinkedHashMap<>();
    private final Map<Key, Seen> reasons = new LinkedHashMap<>();
    private final List<StoredReject> examples = new ArrayList<>();

    private final Consumer<StoredReject> observer;
    private long read;
    private long loaded;
    private long skipped;
    private long filtered;
    private long rejected;
    private long updated;
    private long unchanged;
    private long removed;

    /** Goes on from what an earlier run committed. */
    Tally(Progress start, Consumer<StoredReject> observer) {
        this.observer = observer;
        read = start.counts().read();
        loaded = start.counts().loaded();
        skipped = start.counts().skipped();
        filtered = start.counts().filtered();
        rejected = start.counts().rejected();
        updated = start.updated();
        unchanged = start.unchanged();
        start.changes()
                .forEach(c -> changes.put(
                        c.column(), new long[] {c.filled(), c.trimmed(), c.rounded(), c.cleaned(), c.markers()}));
    }

    /** An empty one, for batches in which nothing is set aside. */
    static Tally scratch() {
        return new Tally(Progress.NONE, reject -> {});
    }

    /** Adds what a {@link #scratch} has counted. */
    void absorb(Tally other) {
        read += other.read;
        other.changes.forEach((column, more) -> {
            long[] counts = changes.computeIfAbsent(column, name -> new long[5]);
            Arrays.setAll(counts, i -> counts[i] + more[i]);
        });
        ids.addAll(other.ids);
    }

    /** The records that were set aside, and that the ledger does not have yet. */
    Spool setAside() {
        return setAside;
    }

    SeenIds ids() {
        return ids;
    }

    /** Takes the database's own counts, so that {@link #check} compares two independent sources. */
    void count(Written written) {
        loaded += written.inserted + written.updated + written.unchanged;
        skipped += written.sent - written.inserted;
        updated += written.updated;
        unchanged += written.unchanged;
    }

    /** Counts rows of the table that a sync has deleted or retired. */
    void countRemoved(long rows) {
        removed += rows;
    }

    /** Accounts for rows whose fate is known. */
    void settle(RowRange rows) {
        Batch batch = rows.batch();
        BatchOrigin origin = BatchOrigin.of(batch);
        read += rows.to() - rows.from();
        for (int row = rows.from(); batch.setAside > 0 && row < rows.to(); row++) {
            if (batch.isLive(row)) {
                continue;
            }
            if (origin.isKept(row)) {
                add(origin.describe(row));
            } else if (batch.problems(row).isEmpty()) {
                skipped++;
            } else {
                filtered++;
            }
        }
        Target target = origin.source().target();
        Vector[] vectors = target.vectors(batch);
        for (int place = 0; place < vectors.length; place++) {
            if (vectors[place].marked) {
                countChanges(target.columns().get(place), vectors[place], rows);
            }
        }
        ids.see(origin.source(), rows);
    }

    private void countChanges(Column column, Vector vector, RowRange rows) {
        Batch batch = rows.batch();
        long[] counts = changes.computeIfAbsent(column.name(), name -> new long[5]);
        for (int row = rows.from(); row < rows.to(); row++) {
            if (vector.states[row] != Vector.VALUE && batch.isLive(row)) {
                counts[0] += vector.is(row, Vector.FILLED) ? 1 : 0;
                counts[1] += vector.is(row, Vector.TRIMMED) ? 1 : 0;
                counts[2] += vector.is(row, Vector.ROUNDED) && !vector.is(row, Vector.FILLED) ? 1 : 0;
            }
            if (vector.notes(row) != 0 && batch.isLive(row)) {
                counts[3] += (vector.notes(row) & Vector.CLEANED) != 0 ? 1 : 0;
                counts[4] += (vector.notes(row) & Vector.MARKER) != 0 ? 1 : 0;
            }
        }
    }

    private void count(Problem problem) {
        Key key = new Key(problem.column(), problem.code(), problem.reason());
        Seen seen = reasons.size() < MOST_REASONS
                ? reasons.computeIfAbsent(key, unused -> new Seen())
                : reasons.getOrDefault(key, new Seen());
        seen.count++;
        if (problem.value() != null && seen.examples.size() < 3) {
            seen.examples.add(problem.value());
        }
    }

    /** Takes a record that was set aside; they must come in file order. */
    private void add(StoredReject reject) {
        setAside.add(out -> out.reject(reject));
        reject.problems().forEach(this::count);
        if (reject.kind() == Reject.Kind.FILTERED) {
            filtered++;
        } else {
            rejected++;
            if (examples.size() < EXAMPLES) {
                examples.add(
                        reject.raw().length() < 1 << 16
                                ? reject
                                : new StoredReject(
                                        reject.id(),
                                        reject.source(),
                                        reject.line(),
                                        reject.kind(),
                                        reject.problems(),
                                        reject.raw().substring(0, 1 << 16),
                                        null,
                                        null,
                                        null));
            }
        }
        observer.accept(reject);
    }

    Counts counts() {
        return new Counts(read, loaded, skipped, filtered, rejected);
    }

    long unchanged() {
        return unchanged;
    }

    /** The first promise: every record is accounted for. */
    void check() {
        if (read != loaded + skipped + filtered + rejected || skipped < 0) {
            throw new LoadException("the counts do not add up: " + counts()
                    + ". A rule or trigger may be writing several rows for one; load the table behind it");
        }
    }

    Progress progress() {
        List<ColumnChanges> list = new ArrayList<>();
        changes.forEach((column, c) -> {
            if (Arrays.stream(c).sum() > 0) {
                list.add(new ColumnChanges(column, c[0], c[1], c[2], c[3], c[4]));
            }
        });
        return new Progress(counts(), updated, unchanged, removed, read, list);
    }

    List<Reason> reasons() {
        return reasons.entrySet().stream()
                .map(e -> new Reason(
                        e.getKey().column,
                        e.getKey().code,
                        e.getKey().reason,
                        e.getValue().count,
                        0,
                        List.copyOf(e.getValue().examples)))
                .sorted(Comparator.comparingLong(Reason::count).reversed())
                .toList();
    }

    List<StoredReject> examples() {
        return examples;
    }

    @Override
    public void close() {
        setAside.close();
    }
}
