package dev.tableload.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.dialect.Counter;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.write.RowRange;
import dev.tableload.row.LoadException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The largest ids that a load's records have in the columns that a sequence numbers. The sequence must move past rejected ids
 * too: a newcomer would otherwise get one, and with it the children that a replay brings for the rejected row.
 */
public final class SeenIds {
    private final Map<Column, Long> loaded = new HashMap<>();

    /** The largest id of each rough size, so that wild ones do not hide the rest and memory stays bounded. */
    private final Map<Column, NavigableMap<Long, Long>> setAside = new HashMap<>();

    private @Nullable Table table;

    public void see(PlannedSource source, RowRange rows) {
        Target target = source.target();
        table = target.table();
        for (int place = 0; place < target.columns().size(); place++) {
            Column column = target.columns().get(place);
            if (column.sequence() != null && column.type().kind().isWhole()) {
                see(
                        column,
                        rows.batch().vectors[target.slots().get(place)],
                        rows,
                        source.plan.comesFirst(column.name()));
            }
        }
    }

    private void see(Column column, Vector ids, RowRange rows, boolean comesFirst) {
        Batch batch = rows.batch();
        long largest = Long.MIN_VALUE;
        for (int row = rows.from(); row < rows.to(); row++) {
            boolean given = ids.has(row) && !ids.is(row, Vector.FILLED) && !ids.isCell(row);
            if (given && batch.isLive(row)) {
                largest = Math.max(largest, ids.values[row]);
            } else if (given) {
                addSetAside(column, ids.values[row]);
            } else if (comesFirst && batch.records.faults[row] != null) {
                addSetAside(column, leadingNumber(batch.records, row));
            }
        }
        if (largest > Long.MIN_VALUE) {
            loaded.merge(column, largest, Math::max);
        }
    }

    /** A record that could not be split still shows its first field. */
    private static long leadingNumber(Records records, int row) {
        byte[] bytes = records.bytes.array;
        int from = records.starts[row]
                + (records.starts[row] < records.ends[row] && bytes[records.starts[row]] == '"' ? 1 : 0);
        long number = 0;
        for (int at = from; at < Math.min(records.ends[row], from + 18) && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
            number = 10 * number + bytes[at] - '0';
        }
        return number;
    }

    private void addSetAside(Column column, long id) {
        if (id > 0) {
            setAside.computeIfAbsent(column, unused -> new TreeMap<>())
                    .merge(id & -Math.max(1, Long.highestOneBit(id) >> 5), id, Math::max);
        }
    }

    public void addAll(SeenIds other) {
        table = table != null ? table : other.table;
        other.loaded.forEach((column, id) -> loaded.merge(column, id, Math::max));
        other.setAside.forEach((column, ids) -> ids.values().forEach(id -> addSetAside(column, id)));
    }

    /** Where sequences move only after the commit: refuses a source whose rows the database would give some of these ids. */
    void requireNoClash(Session session, Dialect dialect, PlannedSource next) {
        if (table == null || !table.name().equals(next.target().table().name())) {
            return;
        }
        for (Column column : columns()) {
            long largest = setAside.getOrDefault(column, new TreeMap<>()).values().stream()
                    .reduce(loaded.getOrDefault(column, Long.MIN_VALUE), Math::max);
            if (next.plan.readSlots().stream().noneMatch(slot -> slot.name().equals(column.name()))
                    && dialect.sequences()
                            .counter(session, table, column)
                            .map(counter -> counter.rising() && counter.next() <= largest)
                            .orElse(true)) {
                throw new LoadException(
                        next.name() + " leaves " + column.name()
                                + " to the database, which could repeat ids of the files before it, since it can move its sequence only after a commit; load it with a command of its own");
            }
        }
    }

    private List<Column> columns() {
        return Stream.concat(loaded.keySet().stream(), setAside.keySet().stream())
                .distinct()
                .toList();
    }

    /** Moves the sequences past the ids, and forgets those. Where DDL commits, so does this. */
    void moveSequences(Session session, Dialect dialect, Remarks remarks) {
        settle(
                session,
                dialect,
                remarks,
                (column, id) -> dialect.sequences().advance(session, requireNonNull(table), column, id));
    }

    /** Says which sequences should be moved, where that is not allowed. */
    void warnUnmoved(Session session, Dialect dialect, Remarks remarks, String reason) {
        settle(
                session,
                dialect,
                remarks,
                (column, id) -> dialect.sequences()
                                .counter(session, requireNonNull(table), column)
                                .filter(counter -> counter.next() > id)
                                .isPresent()
                        ? Optional.empty()
                        : Optional.of(reason));
    }

    private void settle(
            Session session, Dialect dialect, Remarks remarks, BiFunction<Column, Long, Optional<String>> move) {
        for (Column column : columns()) {
            String unmoved =
                    "the sequence of " + requireNonNull(table).label() + "." + column.name() + " was not moved past ";
            long largest = loaded.getOrDefault(column, Long.MIN_VALUE);
            Collection<Long> others =
                    setAside.getOrDefault(column, new TreeMap<>()).values();
            if (!others.isEmpty() && Collections.max(others) > largest) {
                Counter counter =
                        dialect.sequences().counter(session, table, column).orElse(new Counter(1, Long.MAX_VALUE, 1));
                long used = Math.max(0, Math.max(largest, counter.next() - 1));
                long halfway = used + (Math.min(counter.last(), column.largestId()) - used) / 2;
                largest = others.stream().filter(id -> id <= halfway).reduce(largest, Math::max);
                if (counter.rising() && Collections.max(others) > Math.max(halfway, used)) {
                    remarks.warn(
                            unmoved + Collections.max(others)
                                    + ", the id of a record that was set aside, because that would use up over half of its numbers; mend that id, or replay the record before the sequence reaches it");
                }
            }
            String unmovedPast = unmoved + largest;
            if (largest > Long.MIN_VALUE) {
                move.apply(column, largest)
                        .ifPresent(reason -> remarks.warn(unmovedPast + ", because " + reason
                                + (reason.contains(";") ? "" : "; move it before rows are added without an id")));
            }
        }
        loaded.clear();
        setAside.clear();
    }
}
