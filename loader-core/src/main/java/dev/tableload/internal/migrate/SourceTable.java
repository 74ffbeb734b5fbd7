package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.dialect.Counter;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Sequences;
import dev.tableload.internal.dialect.SourceColumn;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A table of the source, with what its values showed.
 *
 * @param rows what follows FROM to read it
 * @param counters for each column that the database numbers, where its numbering stands
 */
record SourceTable(
        String name,
        Table table,
        List<SourceColumn> columns,
        String rows,
        Migration.TableSettings settings,
        Map<String, Counter> counters) {
    static SourceTable survey(Session session, SourceSchema schema, Table table, Migration migration, Dialect target) {
        String name = schema.nameOf(table);
        Dialect dialect = schema.dialect();
        List<String> globs = migration.settings().keySet().stream()
                .filter(glob -> SourceSchema.matches(name, List.of(glob)))
                .sorted()
                .toList();
        if (globs.size() > 1) {
            throw new LoadException(
                    name + " has settings under both " + globs.get(0) + " and " + globs.get(1) + "; keep one");
        }
        Migration.TableSettings settings = globs.isEmpty()
                ? Migration.TableSettings.NONE
                : requireNonNull(migration.settings().get(globs.get(0)));
        String rows = schema.rows(session, table, settings.where());
        Map<String, Counter> counters = new TreeMap<>();
        table.columns().stream()
                .filter(column ->
                        column.sequence() != null && column.type().kind().isWhole())
                .forEach(column -> counters.put(column.name(), counter(session, dialect, table, column)));
        return new SourceTable(
                name, table, dialect.exporter().survey(session, table, rows, target), rows, settings, counters);
    }

    /** The settings that the user gave for its load. */
    LoadSpec.Builder load() {
        LoadSpec.Builder builder = LoadSpec.from(List.of());
        settings.load().accept(builder);
        return builder;
    }

    List<String> key() {
        return table.primaryKey().map(Key::columns).orElse(List.of());
    }

    SourceColumn column(String name) {
        return columns.get(table.columnNames().indexOf(name));
    }

    /** The column that a user has named. */
    String columnNamed(String typed) {
        int place = Names.find(typed, table.columnNames());
        if (place < 0) {
            throw new LoadException("the source's " + name + " has no column \"" + typed + "\""
                    + Names.hint(typed, table.columnNames()));
        }
        return table.columnNames().get(place);
    }

    /** A counter that falls, or that this user may not see, is taken to stand after the largest id. */
    private static Counter counter(Session session, Dialect dialect, Table table, Column column) {
        Optional<Counter> own = dialect.sequences().counter(session, table, column);
        return own.filter(Counter::rising)
                .orElseGet(() -> new Counter(
                        Math.min(Long.MAX_VALUE - 1, Sequences.largestStored(session, table, column)) + 1,
                        Long.MAX_VALUE,
                        own.map(Counter::step).orElse(1L)));
    }
}
