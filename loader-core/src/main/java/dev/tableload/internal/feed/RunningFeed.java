package dev.tableload.internal.feed;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.step.MissingValues;
import dev.tableload.internal.step.Parents;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Values;
import dev.tableload.internal.write.SyncScope;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spec.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a load needs of the database beside writing its rows: the tables of its lookups, and its own table's stored rows. */
public final class RunningFeed implements AutoCloseable {
    /** An upsert shows by so many rows whether most are unchanged. */
    private static final int SAMPLE = 3000;
    /** Reading a stored row costs about a quarter of asking about a given one, so a table may be so many times the source's size. */
    private static final int WORTH_READING = 3;

    private final TableFinder tables;
    private final PlannedSource first;
    private final Map<Step.Lookup, Parents> parents = new HashMap<>();
    private final @Nullable Removal removal;
    private boolean looksAtOwnTable;
    private boolean hasDecided;
    private volatile @Nullable StoredRows stored;

    /** Refuses what cannot work. A sync {@code removes} rows, unless it is a replay. */
    public RunningFeed(TableFinder tables, PlannedSource first, List<Step.Lookup> lookups, boolean removes) {
        this.tables = tables;
        this.first = first;
        Table table = first.target().table();
        for (Step.Lookup lookup : lookups) {
            boolean own =
                    tables.find(lookup.table()).filter(table.name()::equals).isPresent();
            looksAtOwnTable |= own;
            parents.put(
                    lookup,
                    new ParentRows(
                            tables,
                            table,
                            lookup,
                            own ? 0 : Runtime.getRuntime().maxMemory() / 8 / lookups.size()));
        }
        if (looksAtOwnTable && first.plan.spec().writing().writers() > 1) {
            throw new LoadException(
                    "a --lookup in the load's own table must see each row before the next; leave out --writers");
        }
        this.removal =
                removes ? new Removal(tables.session(), tables.dialect(), first.target(), first.plan.feed()) : null;
    }

    public Map<Step.Lookup, Parents> parents() {
        return parents;
    }

    /** Whether each row must be written before the next is converted. */
    public boolean goesRowByRow() {
        return looksAtOwnTable;
    }

    private String currentRows() {
        return first.target().table().sql() + " WHERE "
                + new SyncScope(first.plan.feed(), tables.dialect().syntax()).current();
    }

    /** Whether {@link #readTable} is due: for a sync at once, and for an upsert once it has shown that most of its rows change nothing. */
    public boolean wantsTable(long settled, long unchanged) {
        return !hasDecided
                && (removal != null
                        || (settled >= SAMPLE
                                && 2 * unchanged > settled
                                && first.target().mode().updates()
                                && StoredRows.canCompare(first.target())));
    }

    /** All that was written must be settled. {@code rowsToCome} is an estimate. */
    public void readTable(long rowsToCome) {
        hasDecided = true;
        if (removal != null || (rowsToCome > SAMPLE && tables.hasAtMost(WORTH_READING * rowsToCome, currentRows()))) {
            stored = new StoredRows(tables.session(), tables.dialect(), first.target(), currentRows(), removal != null);
        }
    }

    /**
     * Does the part of {@link #see} that needs no connection. Other threads call this. False if there is none, since every
     * row is going to be sent.
     */
    public boolean prepare(Target target, Batch batch) {
        StoredRows rows = stored;
        if (rows == null || rows.size() == 0) {
            return false;
        }
        rows.hash(target, batch);
        return true;
    }

    /** Takes each batch, in order, before it is written. */
    public void see(Target target, Batch batch) {
        if (removal != null) {
            requireKeys(target, batch);
        }
        Optional.ofNullable(stored).ifPresent(rows -> rows.see(target, batch));
    }

    /** Without its key, a rejected record's row would look absent. A filtered one may simply have none. */
    private static void requireKeys(Target target, Batch batch) {
        Vector[] key = target.vectors(batch, target.keyPlaces());
        for (int row = 0; row < batch.size(); row++) {
            if (!Vector.haveAll(key, row)) {
                requireNoKey(target, key, batch, row);
            }
        }
    }

    private static void requireNoKey(Target target, Vector[] key, Batch batch, int row) {
        List<Column> columns = target.keyColumns();
        Optional<Problem> problem = Stream.concat(
                        batch.problems(row).stream(),
                        IntStream.range(0, key.length)
                                .filter(part -> key[part].state(row) == Vector.LACKING)
                                .mapToObj(part ->
                                        MissingValues.missing(columns.get(part).name())))
                .findFirst();
        boolean hasNone = IntStream.range(0, key.length)
                .anyMatch(part -> key[part].isMissing(row) && !columns.get(part).is(Column.Trait.CONSTANT_DEFAULT));
        if (problem.isPresent() && !(problem.get().code() == Code.FILTER && hasNone)) {
            throw new LoadException(batch.source + ":" + batch.records.lines[row]
                    + ": the record's key cannot be read, so the sync might remove its row (" + problem.get()
                    + "); mend the record, or give --mode upsert");
        }
    }

    /** A record that is a duplicate in the very key that did not find it has had that changed by a trigger. */
    public void requireKnownKey(StoredReject reject) {
        Target target = first.target();
        if (removal != null
                && target.table().is(Table.Trait.REWRITES_ROWS)
                && reject.problems().stream()
                        .anyMatch(problem -> problem.reason().startsWith("is a duplicate")
                                && String.join(
                                                ", ",
                                                requireNonNull(target.key()).columns())
                                        .equals(problem.column()))) {
            throw new LoadException(
                    reject.source() + ":" + reject.line()
                            + ": a trigger changes the record's key, so the sync might remove its row; bring the key into its stored form with --set");
        }
    }

    /** Deletes or retires the rows that the sources lack, and gives how many. */
    public long removeAbsentRows(long loadId, Consumer<String> notes) {
        StoredRows rows = stored;
        if (removal == null || rows == null) {
            return 0;
        }
        String table = first.target().table().label();
        if (rows.unkeyed() > 0) {
            notes.accept("left alone: " + Values.count(rows.unkeyed(), "row") + " of " + table
                    + " whose key is NULL or cannot be read");
        }
        if (rows.absent() == 0) {
            return 0;
        }
        RejectLimit limit = first.plan.spec().feed().maxRemoved();
        long allowed = limit != null ? limit.allowedAmong(rows.size()) : Math.max(10, rows.size() / 5);
        String examples = removal.examples(rows);
        if (rows.absent() > allowed) {
            throw new LoadException("the source lacks " + Values.count(rows.absent(), "row") + " of the "
                    + Values.count(rows.size(), "row") + " in " + table + " (" + examples
                    + "), and --max-removed allows " + allowed
                    + "; check that the file is whole, or give --max-removed " + rows.absent());
        }
        notes.accept("not in the source: " + examples);
        return removal.run(rows, loadId);
    }

    @Override
    public void close() {
        Optional.ofNullable(stored).ifPresent(StoredRows::close);
    }
}
