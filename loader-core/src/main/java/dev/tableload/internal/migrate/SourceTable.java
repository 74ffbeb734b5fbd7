package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.dialect.Counter;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Sequences;
import dev.tableload.internal.dialect.SourceColumn;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A table of the source, with what its values showed.
 *
 * @param rows what follows FROM to read it
 * @param counters for each column that the database numbers, the last number that it gave
 */
record SourceTable(
        String name,
        Table table,
        List<SourceColumn> columns,
        String rows,
        Migration.TableSettings settings,
        Map<String, Long> counters) {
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
        Map<String, Long> counters = new HashMap<>();
        table.columns().stream()
                .filter(column ->
                        column.sequence() != null && column.type().kind().isWhole())
                .forEach(column -> counters.put(
                        column.name(),
                        dialect.sequences()
                                .counter(session, table, column)
                                .filter(Counter::rising)
                                .map(counter -> counter.next() - 1)
                                .orElseGet(() -> Sequences.largestStored(session, table, column))));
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
}
