package dev.tableload.internal.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.database.GivenRows;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.rows.StoredBatch;
import dev.tableload.internal.step.Parents;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.spec.Step;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lookup's table. Answers are remembered for as long as there is room, and a table that fits is read whole once it is much asked. */
final class ParentRows implements Parents {
    /** Below this many keys, asking for each is cheaper than reading a table that may be large. */
    private static final int FEW_KEYS = 1000;
    /** About what an entry takes beside its text. */
    private static final int ENTRY_BYTES = 110;

    private final GivenRows given;
    private final Column id;
    private final long room;
    private volatile Map<Object, Object> answers = new ConcurrentHashMap<>();
    /** Whether a key that is not among the answers is sure to find nothing. */
    private volatile boolean complete;

    private long used;
    private long asked;

    /** {@code room} is in bytes. With none, each key is asked for anew, as it must be in a table that the load itself changes. */
    ParentRows(TableFinder tables, Table child, Step.Lookup step, long room) {
        String place = "--lookup " + step.column() + ": ";
        Table table = tables.require(step.table(), "Check the name in --lookup");
        List<Column> key = step.key().keySet().stream()
                .map(name -> {
                    int found = Names.find(name, table.columnNames());
                    if (found < 0) {
                        throw new LoadException(place + table.label() + " has no column \"" + name + "\""
                                + Names.hint(name, table.columnNames()) + "; a lookup is written TABLE(KEY=FIELD)");
                    }
                    return table.columns().get(found);
                })
                .toList();
        if (Set.copyOf(key).size() < key.size()) {
            throw new LoadException(place + "a column of " + table.label() + " is named twice; name it once");
        }
        this.given = new GivenRows(tables.session(), tables.dialect(), table, key);
        this.room = room;
        this.id = referenced(child, step.column(), table)
                .or(() -> table.primaryKey()
                        .map(Key::columns)
                        .filter(columns -> columns.size() == 1)
                        .map(columns -> columns.get(0)))
                .map(name -> table.columns().get(Names.find(name, table.columnNames())))
                .orElseThrow(() -> new LoadException(
                        place + "it is not clear which column of " + table.label() + " is wanted; give " + step.column()
                                + " a foreign key to it, or give " + table.label() + " a primary key of one column"));
    }

    private static Optional<String> referenced(Table child, String column, Table parent) {
        return child.foreignKeys().stream()
                .filter(key -> key.parent().equals(parent.name()) && Names.find(column, key.columns()) >= 0)
                .map(key -> key.parentColumns().get(Names.find(column, key.columns())))
                .findFirst();
    }

    @Override
    public String label() {
        return given.table().label();
    }

    @Override
    public Map<String, DataType> key() {
        Map<String, DataType> types = new LinkedHashMap<>();
        given.key().forEach(column -> types.put(column.name(), column.type()));
        return types;
    }

    @Override
    public @Nullable Object known(Object key) {
        boolean sure = complete;
        return answers.getOrDefault(key, sure ? Miss.NONE : null);
    }

    @Override
    public Map<Object, Object> ask(Set<Object> keys) {
        if (asked <= FEW_KEYS && (asked += keys.size()) > FEW_KEYS) {
            readWhole();
        }
        Map<Object, Object> found = new HashMap<>();
        keys.forEach(key -> found.compute(key, (same, none) -> known(key)));
        List<Object> open = keys.stream().filter(key -> !found.containsKey(key)).toList();
        StoredBatch values = new StoredBatch(given.key());
        values.begin(open.size());
        for (int row = 0; row < open.size(); row++) {
            List<?> parts = Parents.partsOf(open.get(row), given.keyParts());
            for (int part = 0; part < parts.size(); part++) {
                byte[] text = Values.text(parts.get(part)).getBytes(UTF_8);
                values.put(part, row, text, 0, text.length);
            }
        }
        // A value that its column could not hold finds nothing. The database would cut it, or fail.
        Vector[] vectors = values.batch.vectors;
        given.find(
                vectors,
                Rows.where(values.batch.liveRows(), row -> Vector.haveAll(vectors, row)),
                List.of(id),
                false,
                (row, stored, at) -> add(found, open.get(row), stored.vectors[0], at));
        for (Object key : open) {
            Object answer = found.computeIfAbsent(key, unused -> Miss.NONE);
            if (used < room) {
                used += size(key);
                answers.put(key, answer);
            }
        }
        return found;
    }

    private static void add(Map<Object, Object> found, Object key, Vector ids, int row) {
        found.merge(key, requireNonNullElse(ids.get(row), Miss.NONE), (one, another) -> Miss.SEVERAL);
    }

    private static long size(Object key) {
        return ENTRY_BYTES
                + (key instanceof String text
                        ? text.length()
                        : key instanceof List<?> parts
                                ? parts.stream().mapToLong(ParentRows::size).sum()
                                : 0);
    }

    /** Rows are then found by their exact values. That is right if no other row can be equal to those: the key is unique, or compared by its bytes. */
    private void readWhole() {
        Table table = given.table();
        List<String> names = given.key().stream().map(Column::name).toList();
        boolean exact = given.key().stream().allMatch(column -> column.is(Column.Trait.BYTEWISE));
        if (room == 0
                || !(exact || table.keys().stream().anyMatch(key -> key.plain() && names.containsAll(key.columns())))
                || !new TableFinder(given.session(), given.dialect()).hasAtMost(room / ENTRY_BYTES, table.sql())) {
            return;
        }
        Map<Object, Object> all = new ConcurrentHashMap<>();
        used = 0;
        Object[] parts = new Object[names.size()];
        given.dialect()
                .exporter()
                .scan(
                        given.session(),
                        Stream.concat(given.key().stream(), Stream.of(id)).toList(),
                        table.sql(),
                        stored -> {
                            Vector[] key = Arrays.copyOf(stored.vectors, parts.length);
                            for (int row = 0; row < stored.size() && used < room; row++) {
                                if (Vector.haveAll(key, row)) {
                                    int at = row;
                                    Arrays.setAll(parts, part -> requireNonNull(key[part].get(at)));
                                    Object whole = Parents.keyOf(parts);
                                    used += size(whole);
                                    add(all, whole, stored.vectors[parts.length], row);
                                }
                            }
                        });
        if (used < room) {
            answers = all;
            complete = exact;
        } else {
            used = answers.keySet().stream().mapToLong(ParentRows::size).sum();
        }
    }
}
