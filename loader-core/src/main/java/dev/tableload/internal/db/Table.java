package dev.tableload.internal.db;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A table or view as the catalog describes it.
 *
 * @param label its name in messages and in the ledger
 */
public record Table(
        TableName name, String label, List<Column> columns, List<Constraint> constraints, Set<Trait> traits) {
    /** What sets a table apart from a plain one that the user owns. */
    public enum Trait {
        /** A trigger, rule or view may change, drop or redirect rows, so only writing a row shows what becomes of it. */
        REWRITES_ROWS,
        NO_COPY,
        /** Has a constraint trigger that runs only at the commit. */
        DEFERRED_TRIGGERS,
        /** Has foreign keys or more than one index, which could be built after the rows. */
        HAS_UPKEEP,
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

    public Optional<Constraint> primaryKey() {
        return constraints.stream()
                .filter(c -> c.kind() == Constraint.Kind.PRIMARY_KEY)
                .findFirst();
    }

    /** Its foreign keys to itself. */
    public List<Constraint> selfReferences() {
        return constraints.stream().filter(c -> name.equals(c.parent())).toList();
    }

    /** The table as it behaves while some constraints are deferred. */
    public Table without(Collection<Constraint> deferred) {
        return new Table(
                name,
                label,
                columns,
                constraints.stream().filter(c -> !deferred.contains(c)).toList(),
                traits);
    }
}
