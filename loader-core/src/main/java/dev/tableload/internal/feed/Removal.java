package dev.tableload.internal.feed;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.database.GivenRows;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.plan.FeedPlan;
import dev.tableload.internal.rows.StoredBatch;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Values;
import dev.tableload.internal.write.ByKey;
import dev.tableload.internal.write.SyncScope;
import dev.tableload.row.LoadException;
import dev.tableload.schema.ForeignKeyDef;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Deletes or retires the rows that a sync's source lacks. Nothing cascades: a row that another refers to fails the load. */
final class Removal {
    private static final int EXAMPLES = 5;

    private final Session session;
    private final Dialect dialect;
    private final Table table;
    private final FeedPlan feed;
    private final GivenRows given;
    private final ByKey byKey;
    private final List<ForeignKey> references;

    /** Refuses a table whose rows cannot be deleted safely. */
    Removal(Session session, Dialect dialect, Target target, FeedPlan feed) {
        this.session = session;
        this.dialect = dialect;
        this.table = target.table();
        this.feed = feed;
        List<Column> key = target.keyColumns();
        this.given = new GivenRows(session, dialect, table, key);
        this.byKey = new ByKey(session, dialect.syntax(), table, key);
        this.references = !feed.retire().isEmpty()
                ? List.of()
                : dialect.deletes().storage(session, table).stream()
                        .flatMap(part -> dialect.deletes().referencesTo(session, part).stream())
                        .toList();
        for (ForeignKey reference : references) {
            if (cascades(reference) && !isReadable(reference)) {
                throw new LoadException(
                        "deleting from " + table.label() + " would change rows of " + dialect.label(reference.child())
                                + ", which this user cannot all read; have SELECT on all of it granted, or give --retire");
            }
        }
    }

    private static boolean cascades(ForeignKey reference) {
        return reference.onDelete() != ForeignKeyDef.Action.NO_ACTION
                && reference.onDelete() != ForeignKeyDef.Action.RESTRICT;
    }

    private boolean isReadable(ForeignKey reference) {
        return !dialect.catalog().hidesRows(session, reference.child())
                && session.attempt(() -> new TableFinder(session, dialect).hasRows(reference.child()));
    }

    /** The first few keys, in words. */
    String examples(StoredRows stored) {
        List<String> first = new ArrayList<>();
        stored.forEachAbsent((block, cells) -> {
            if (first.size() < EXAMPLES) {
                first.add(describe(Arrays.stream(cells).mapToObj(cell -> PackedRows.text(block, cell))));
            }
        });
        return keyName() + " " + String.join(", ", first)
                + (stored.absent() > EXAMPLES ? " and " + Values.count(stored.absent() - EXAMPLES, "other") : "");
    }

    private String keyName() {
        return describe(given.key().stream().map(Column::name));
    }

    private String describe(Stream<? extends @Nullable String> parts) {
        String list = parts.map(part -> Values.cut(String.valueOf(part), 60)).collect(joining(", "));
        return given.keyParts() == 1 ? list : "(" + list + ")";
    }

    /** Gives how many rows went. In a table that refers to itself, each round removes those that have lost their last child. */
    long run(StoredRows stored, long loadId) {
        List<ForeignKey> readable = references.stream().filter(this::isReadable).toList();
        Round round;
        long removed = 0;
        do {
            round = new Round(readable, loadId);
            StoredBatch keys = new StoredBatch(given.key());
            Round current = round;
            PackedRows absent = new PackedRows(block -> current.remove(keys.unpack(block)));
            stored.forEachAbsent((block, cells) -> {
                Arrays.stream(cells)
                        .forEach(cell -> absent.add(Cell.QUOTED, block.array, Cell.from(cell), Cell.to(cell)));
                absent.endRow();
            });
            absent.flush();
            removed += round.removed;
        } while (round.obstacle != null && round.removed > 0);
        if (round.obstacle != null) {
            throw round.obstacle;
        }
        return removed;
    }

    /** One pass over the absent rows that are still there. */
    private final class Round {
        private final List<ForeignKey> readable;
        private final long loadId;
        long removed;
        /** About a row that is still referred to from its own table. */
        @Nullable
        LoadException obstacle;

        Round(List<ForeignKey> readable, long loadId) {
            this.readable = readable;
            this.loadId = loadId;
        }

        /** The rows are locked first and their children looked for afterwards, so that none can appear in between. */
        void remove(Batch keys) {
            BitSet due = new BitSet();
            given.find(
                    keys.vectors,
                    keys.liveRows(),
                    List.of(GivenRows.test(new SyncScope(feed, dialect.syntax()).current())),
                    true,
                    (row, stored, at) -> due.set(row, stored.vectors[0].has(at)));
            Map<ForeignKey, Integer> found = new LinkedHashMap<>();
            for (ForeignKey reference : readable) {
                given.find(
                        keys.vectors,
                        due.stream().toArray(),
                        List.of(GivenRows.test(isReferredTo(reference))),
                        false,
                        (row, stored, at) -> {
                            if (stored.vectors[0].has(at)) {
                                due.clear(row);
                                found.putIfAbsent(reference, row);
                            }
                        });
            }
            found.forEach((reference, row) -> {
                obstacle = inUse(keys, row, reference);
                if (!reference.child().equals(table.name())) {
                    throw obstacle;
                }
            });
            removed += feed.retire().isEmpty()
                    ? byKey.delete(keys.vectors, due.stream().toArray())
                    : retire(keys, due.stream().toArray());
        }

        private long retire(Batch keys, int[] rows) {
            Map<Column, @Nullable Object> marks = new LinkedHashMap<>();
            feed.retire().forEach(mark -> marks.put(mark.column(), mark.value().apply(loadId)));
            return byKey.update(
                    marks.keySet().stream()
                            .map(column ->
                                    column.sql() + " = " + dialect.syntax().placeholder(column))
                            .collect(joining(", ")),
                    marks,
                    keys.vectors,
                    rows);
        }
    }

    /** A row that refers only to itself is no obstacle. */
    private String isReferredTo(ForeignKey reference) {
        SqlSyntax syntax = dialect.syntax();
        String other = !reference.child().equals(table.name())
                ? ""
                : given.key().stream()
                        .map(part -> "c." + part.sql() + " IS NULL OR c." + part.sql() + " <> " + GivenRows.STORED + "."
                                + part.sql())
                        .collect(joining(" OR ", " AND (", ")"));
        return "EXISTS (SELECT 1 FROM " + syntax.name(reference.child()) + " c WHERE "
                + IntStream.range(0, reference.columns().size())
                        .mapToObj(i -> "c." + syntax.quote(reference.columns().get(i)) + " = " + GivenRows.STORED + "."
                                + syntax.quote(reference.storedParentColumns().get(i)))
                        .collect(joining(" AND "))
                + other + syntax.latestInSubquery() + ")";
    }

    private LoadException inUse(Batch keys, int row, ForeignKey reference) {
        return new LoadException("the source lacks the row of " + table.label() + " with " + keyName() + " "
                + describe(Arrays.stream(keys.vectors).map(part -> part.text(row))) + ", but rows of "
                + dialect.label(reference.child())
                + " refer to it; give --retire to keep such rows, or delete those that refer to it first");
    }
}
