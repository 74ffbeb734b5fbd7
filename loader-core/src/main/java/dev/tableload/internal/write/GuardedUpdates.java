package dev.tableload.internal.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.database.GivenRows;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.plan.FeedPlan;
import dev.tableload.internal.rows.KeyedRows;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at the stored rows before they are updated, for {@code --newer}, {@code --within} and rows that return from retirement. */
final class GuardedUpdates implements KeyedRows {
    /** What the table says of the row that a given one is to update. */
    private record Stored(
            Object key,
            boolean within,
            boolean retired,
            @Nullable Object date) {}

    private final KeyedRows inner;
    private final Target target;
    private final FeedPlan feed;
    private final GivenRows given;
    private final List<Column> wanted;
    private final ByKey byKey;

    GuardedUpdates(KeyedRows inner, Session session, Dialect dialect, Target target, FeedPlan feed) {
        this.inner = inner;
        this.target = target;
        this.feed = feed;
        List<Column> key = target.keyColumns();
        SyncScope scope = new SyncScope(feed, dialect.syntax());
        this.given = new GivenRows(session, dialect, target.table(), key);
        this.wanted = Stream.of(
                        key.stream(),
                        Stream.of(scope.within(), scope.retired()).map(GivenRows::test),
                        Stream.ofNullable(feed.newer()))
                .flatMap(columns -> columns)
                .toList();
        this.byKey = new ByKey(session, dialect.syntax(), target.table(), key);
    }

    @Override
    public BitSet existing(Batch batch, int[] rows) {
        return inner.existing(batch, rows);
    }

    @Override
    public boolean locksRows() {
        return inner.locksRows();
    }

    @Override
    public void update(Batch batch, int[] rows, Written written) {
        guard(batch, rows, written, (some, counts) -> inner.update(batch, some, counts));
    }

    @Override
    public void updateAll(Batch batch, int[] rows, Written written) {
        guard(batch, rows, written, (some, counts) -> inner.updateAll(batch, some, counts));
    }

    private Vector[] vectors(Batch batch, List<Column> columns) {
        return target.vectors(
                batch, columns.stream().map(target.columns()::indexOf).toList());
    }

    private Map<Integer, Stored> look(Batch batch, int[] rows) {
        Map<Integer, Stored> found = new HashMap<>();
        int parts = given.keyParts();
        given.find(
                vectors(batch, given.key()),
                rows,
                wanted,
                true,
                (row, stored, at) -> found.put(
                        row,
                        new Stored(
                                Arrays.stream(stored.vectors, 0, parts)
                                        .map(part -> part.text(at))
                                        .toList(),
                                stored.vectors[parts].has(at),
                                stored.vectors[parts + 1].has(at),
                                feed.newer() == null ? null : stored.vectors[parts + 2].get(at))));
        return found;
    }

    /** The table is asked once. Where a key comes again, the rows before it have changed the answer, which is worked out here. */
    private void guard(Batch batch, int[] rows, Written written, BiConsumer<int[], Written> update) {
        Map<Integer, Stored> found = look(batch, rows);
        Vector dates = feed.newer() == null ? null : vectors(batch, List.of(feed.newer()))[0];
        Map<Object, Object> latest = new HashMap<>();
        Set<Object> returned = new HashSet<>();
        BitSet returning = new BitSet();
        int[] due = Rows.where(rows, row -> {
            Stored stored = found.get(row);
            if (stored == null) {
                return true;
            }
            Object date = dates == null || dates.isNewOnly(row) ? null : dates.get(row);
            Object before = latest.getOrDefault(stored.key, stored.date);
            Problem problem = !stored.within
                    ? outside(batch, row)
                    : dates != null && date == null && before != null ? undated() : null;
            if (problem != null
                    || (date != null
                            && before != null
                            && before.getClass() == date.getClass()
                            && Values.order(date, before) < 0)) {
                written.unstored.add(new Written.Entry(batch, row, problem));
                return false;
            }
            latest.compute(stored.key, (key, earlier) -> date);
            returning.set(row, stored.retired && returned.add(stored.key));
            return true;
        });
        for (int[] run : Rows.runs(due, returning::get)) {
            if (returning.get(run[0]) && !restored().isEmpty()) {
                bringBack(batch, run, written, update);
            } else {
                update.accept(run, written);
            }
        }
    }

    private String restored() {
        return feed.retire().stream()
                .filter(FeedPlan.Retirement::restores)
                .map(mark -> mark.column().sql() + " = " + byKey.syntax().defaultInUpdate(mark.column()))
                .collect(joining(", "));
    }

    /** A row that returns counts as updated, even if nothing else about it has changed. */
    private void bringBack(Batch batch, int[] rows, Written written, BiConsumer<int[], Written> update) {
        Written own = new Written();
        update.accept(rows, own);
        written.unstored.addAll(own.unstored);
        Set<Integer> dropped = own.unstored.stream().map(Written.Entry::row).collect(Collectors.toSet());
        written.updated += byKey.update(
                restored(), Map.of(), vectors(batch, byKey.key()), Rows.where(rows, row -> !dropped.contains(row)));
    }

    private Problem outside(Batch batch, int row) {
        return Problem.ofValue(
                Code.DUPLICATE,
                String.join(", ", requireNonNull(target.key()).columns()),
                Arrays.stream(vectors(batch, byKey.key()))
                        .map(part -> String.valueOf(part.text(row)))
                        .collect(joining(", ")),
                "is the key of a row that is outside --within",
                "give the record another key, or change that row first");
    }

    private Problem undated() {
        return new Problem(
                Code.MISSING,
                requireNonNull(feed.newer()).name(),
                null,
                "is needed to tell the newer row",
                "--newer needs a value here, since the table's row has one; supply it");
    }
}
