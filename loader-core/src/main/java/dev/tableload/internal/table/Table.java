package dev.tableload.internal.table;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table or view as the catalog describes it.
 *
 * @param label its name in messages and in the ledger
 * @param sql its quoted name
 */
public record Table(
        TableName name,
        String label,
        String sql,
        List<Column> columns,
        List<Constraint> constraints,
        List<Index> indexes,
        Set<Trait> traits) {
    /** What sets a table apart from a plain one that the user owns. */
    public enum Trait {
        /** A trigger, rule or view may change, drop or redirect rows, so only writing a row shows what becomes of it. */
        REWRITES_ROWS,
        NO_COPY,
        /** Its definition says to ignore or replace a row that breaks a constraint, unless the statement says otherwise. */
        RESOLVES_CONFLICTS,
        /** Has a constraint trigger that runs only at the commit. */
        DEFERRED_TRIGGERS,
        /** Has foreign keys or more than one index, which could be built after the rows. */
        HAS_COSTLY_INDEXES,
        /** The user may not read all its rows. */
        HIDES_ROWS,
        NO_SELECT_PRIVILEGE,
        NO_UPDATE_PRIVILEGE,
        NO_DELETE_PRIVILEGE,
        /** Described from a schema, and not created yet. */
        VIRTUAL
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public Column column(String name) {
        return columns.get(columnNames().indexOf(name));
    }

    public List<Key> keys() {
        return all(Key.class);
    }

    public List<ForeignKey> foreignKeys() {
        return all(ForeignKey.class);
    }

    public List<Check> checks() {
        return all(Check.class);
    }

    private <T extends Constraint> List<T> all(Class<T> kind) {
        return constraints.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public Optional<Key> primaryKey() {
        return keys().stream().filter(key -> key.kind() == Key.Kind.PRIMARY).findFirst();
    }

    /** Its foreign keys to itself. */
    public List<ForeignKey> selfReferences() {
        return foreignKeys().stream().filter(key -> key.parent().equals(name)).toList();
    }

    /** The table as it behaves while some foreign keys are deferred. */
    public Table without(Collection<ForeignKey> deferred) {
        List<Constraint> others = new ArrayList<>(constraints);
        others.removeAll(deferred);
        return new Table(name, label, sql, columns, others, indexes, traits);
    }
}
