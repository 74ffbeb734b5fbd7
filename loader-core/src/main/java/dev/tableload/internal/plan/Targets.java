package dev.tableload.internal.plan;

import dev.tableload.internal.step.Slot;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldDef;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks that a table, and the user's privileges on it, allow what a load is to do. */
final class Targets {
    private Targets() {}

    static Target of(
            Table table, List<Slot> stored, Predicate<Slot> supplied, Set<Slot> lineage, LoadSpec spec, String source) {
        if (stored.isEmpty()) {
            throw new LoadException(
                    source + " supplies no column of " + table.label() + "; check the header and the table");
        }
        List<Column> columns =
                stored.stream().map(slot -> table.columns().get(slot.index())).toList();
        Mode mode = spec.writing().mode();
        require(columns.stream().noneMatch(column -> column.is(Column.Trait.NO_INSERT_PRIVILEGE)), "INSERT", table);
        boolean deletes = mode == Mode.REPLACE
                || (mode == Mode.SYNC && spec.feed().retire().isEmpty());
        require(!deletes || !table.is(Table.Trait.NO_DELETE_PRIVILEGE), "DELETE", table);
        require(!mode.updates() || !table.is(Table.Trait.NO_UPDATE_PRIVILEGE), "UPDATE", table);
        Key key = mode.findsRows() ? key(table, spec.writing().key(), mode) : null;
        require(key == null || !table.is(Table.Trait.NO_SELECT_PRIVILEGE), "SELECT", table);
        List<String> keyColumns = key == null ? List.of() : key.columns();
        for (String part : keyColumns) {
            if (stored.stream().noneMatch(slot -> slot.name().equals(part) && supplied.test(slot))) {
                throw new LoadException(source + " has no field for " + part + ", by which " + mode
                        + " finds a row; give --map, or another --key");
            }
        }
        // A later load goes by these, so they are never left as they were.
        List<String> judged = Stream.concat(
                        Stream.ofNullable(spec.feed().newer()), spec.feed().retire().keySet().stream())
                .toList();
        List<Integer> updatable = IntStream.range(0, stored.size())
                .filter(i -> supplied.test(stored.get(i))
                        && !keyColumns.contains(columns.get(i).name())
                        && columns.get(i).identity() != FieldDef.Identity.ALWAYS)
                .boxed()
                .toList();
        return new Target(
                table,
                columns,
                stored.stream().map(Slot::index).toList(),
                mode,
                key,
                updatable,
                updatable.stream()
                        .filter(place -> !lineage.contains(stored.get(place))
                                || Names.find(columns.get(place).name(), judged) >= 0)
                        .toList());
    }

    private static void require(boolean granted, String privilege, Table table) {
        if (!granted) {
            throw new LoadException("permission denied: this user has no " + privilege + " privilege on "
                    + table.label() + "; have it granted, or connect as another user");
        }
    }

    private static Key key(Table table, List<String> names, Mode mode) {
        if (names.isEmpty()) {
            return table.primaryKey()
                    .orElseThrow(() -> new LoadException(table.label() + " has no primary key, and " + mode
                            + " needs a key; name a unique one with --key"));
        }
        Set<String> wanted = new HashSet<>();
        for (String name : names) {
            int place = Names.find(name, table.columnNames());
            if (place < 0) {
                throw new LoadException("--key: " + table.label() + " has no column \"" + name + "\""
                        + Names.hint(name, table.columnNames()));
            }
            wanted.add(table.columnNames().get(place));
        }
        List<Key> keys = table.keys().stream()
                .filter(key -> wanted.equals(Set.copyOf(key.columns())))
                .toList();
        String listed = String.join(", ", names);
        return keys.stream()
                .filter(Key::plain)
                .findFirst()
                .orElseThrow(() -> new LoadException(
                        keys.isEmpty()
                                ? "--key: " + table.label() + " has no unique key on " + listed
                                        + ", so a row could match several; add one, or name another"
                                : "--key: the unique index " + keys.get(0).name()
                                        + " has an expression or a condition, so it does not compare " + listed
                                        + " as they stand, and a row cannot be found by them; add a plain unique key on "
                                        + listed + ", and bring the values into one form with --set if they need it"));
    }
}
