package dev.tableload.internal.engine;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Written;
import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.ledger.Spool;
import dev.tableload.internal.plan.Plan;
import dev.tableload.internal.read.StoredReject;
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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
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

    final Spool setAside = new Spool();
    /** For each column that a sequence numbers, the largest id that was loaded. */
    final Map<Column, Long> largestIds = new HashMap<>();

    private final Map<String, long[]> changes = new LinkedHashMap<>();
    private final Map<Key, Seen> reasons = new LinkedHashMap<>();
    private final List<StoredReject> examples = new ArrayList<>();
    private final boolean keepFiltered;
    private final Consumer<StoredReject> observer;
    private long read;
    private long loaded;
    private long skipped;
    private long filtered;
    private long rejected;
    private long updated;
    private long unchanged;

    /** Goes on from what an earlier run committed. */
    Tally(Loads.Progress start, boolean keepFiltered, Consumer<StoredReject> observer) {
        this.keepFiltered = keepFiltered;
        this.observer = observer;
        read = start.counts().read();
        loaded = start.counts().loaded();
        skipped = start.counts().skipped();
        filtered = start.counts().filtered();
        rejected = start.counts().rejected();
        updated = start.updated();
        unchanged = start.unchanged();
        start.changes().forEach(c -> changes.put(c.column(), new long[] {c.filled(), c.trimmed(), c.rounded()}));
    }

    /** An empty one, for batches in which nothing is set aside. */
    static Tally scratch() {
        return new Tally(Loads.Progress.NONE, false, reject -> {});
    }

    /** Adds what a {@link #scratch} has counted. */
    void absorb(Tally other) {
        read += other.read;
        other.changes.forEach((column, more) -> {
            long[] counts = changes.computeIfAbsent(column, name -> new long[3]);
            Arrays.setAll(counts, i -> counts[i] + more[i]);
        });
        other.largestIds.forEach((column, largest) -> largestIds.merge(column, largest, Math::max));
    }

    /** Accounts for all of a batch's rows. */
    void settle(Plan plan, Batch batch) {
        read(batch.size());
        settle(plan, batch, batch.size(), (reject, row) -> add(reject));
    }

    void read(int records) {
        read += records;
    }

    /** Takes the database's own counts, so that {@link #check} compares two independent sources. */
    void count(Written written) {
        loaded += written.inserted + written.updated + written.unchanged;
        skipped += written.sent - written.inserted;
        updated += written.updated;
        unchanged += written.unchanged;
    }

    /** Accounts for a batch's rows, except the live ones from {@code unwritten} on. Those set aside go to {@code sink}. */
    void settle(Plan plan, Batch batch, int unwritten, ObjIntConsumer<StoredReject> sink) {
        for (int row = 0; batch.setAside > 0 && row < batch.size(); row++) {
            if (!batch.isLive(row)) {
                List<Problem> problems = batch.problems(row);
                if (problems.isEmpty()) {
                    skipped++;
                } else if (!keepFiltered && problems.get(0).code() == Code.FILTER) {
                    filtered++;
                } else {
                    sink.accept(plan.describe(batch, row), row);
                }
            }
        }
        Vector[] vectors = plan.target.vectors(batch);
        for (int place = 0; place < vectors.length; place++) {
            Column column = plan.target.columns().get(place);
            if (vectors[place].marked) {
                countChanges(column, vectors[place], batch, unwritten);
            }
            if (column.sequence() != null && column.type().kind().isWhole()) {
                noteLargest(column, vectors[place], batch, unwritten);
            }
        }
    }

    private void countChanges(Column column, Vector vector, Batch batch, int rows) {
        long[] counts = changes.computeIfAbsent(column.name(), name -> new long[3]);
        for (int row = 0; row < rows; row++) {
            if (vector.states[row] != Vector.VALUE && batch.isLive(row)) {
                counts[0] += vector.is(row, Vector.FILLED) ? 1 : 0;
                counts[1] += vector.is(row, Vector.TRIMMED) ? 1 : 0;
                counts[2] += vector.is(row, Vector.ROUNDED) && !vector.is(row, Vector.FILLED) ? 1 : 0;
            }
        }
    }

    private void noteLargest(Column column, Vector vector, Batch batch, int rows) {
        long largest = Long.MIN_VALUE;
        for (int row = 0; row < rows; row++) {
            if (batch.isLive(row) && vector.has(row) && !vector.is(row, Vector.FILLED)) {
                largest = Math.max(largest, vector.values[row]);
            }
        }
        if (largest > Long.MIN_VALUE) {
            largestIds.merge(column, largest, Math::max);
        }
    }

    /** Takes a record that was set aside; they must come in file order. */
    void add(StoredReject reject) {
        setAside.add(out -> out.reject(reject));
        Problem problem = reject.problems().get(0);
        Key key = new Key(problem.column(), problem.code(), problem.reason());
        Seen seen = reasons.size() < MOST_REASONS
                ? reasons.computeIfAbsent(key, unused -> new Seen())
                : reasons.getOrDefault(key, new Seen());
        seen.count++;
        if (problem.value() != null && seen.examples.size() < 3) {
            seen.examples.add(problem.value());
        }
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

    /** The first promise: every record is accounted for. */
    void check() {
        if (read != loaded + skipped + filtered + rejected || skipped < 0) {
            throw new LoadException("the counts do not add up: " + counts()
                    + ". A rule or trigger may be writing several rows for one; load the table behind it");
        }
    }

    Loads.Progress progress() {
        List<ColumnChanges> list = new ArrayList<>();
        changes.forEach((column, c) -> {
            if (c[0] + c[1] + c[2] > 0) {
                list.add(new ColumnChanges(column, c[0], c[1], c[2]));
            }
        });
        return new Loads.Progress(counts(), updated, unchanged, read, list);
    }

    List<Reason> reasons() {
        return reasons.entrySet().stream()
                .map(e -> new Reason(
                        e.getKey().column,
                        e.getKey().code,
                        e.getKey().reason,
                        e.getValue().count,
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
