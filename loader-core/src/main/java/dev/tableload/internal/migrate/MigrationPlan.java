package dev.tableload.internal.migrate;

import dev.tableload.internal.ddl.CreateTable;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that a migration is to do. Making one writes nothing.
 *
 * @param schema the target's
 * @param recorded the ledger's latest copy of each table, by its label
 * @param done the labels of the tables that an unfinished run has copied already
 */
record MigrationPlan(
        String schema,
        List<TableCopy> tables,
        List<Exporter.NamedType> types,
        List<TableName> leftovers,
        Map<String, Copies.Copy> recorded,
        Set<String> done,
        List<String> notes) {
    List<TableCopy> created() {
        return tables.stream().filter(table -> table.created() != null).toList();
    }

    List<NewTable> newTables() {
        return tables.stream()
                .flatMap(table -> Stream.ofNullable(table.created()))
                .toList();
    }

    /** Where a table is until the migration ends. */
    UnaryOperator<TableName> places() {
        Map<TableName, TableName> places = tables.stream()
                .collect(Collectors.toMap(table -> table.pairing().target(), TableCopy::place));
        return name -> places.getOrDefault(name, name);
    }

    private Stream<CreateTable.Script> scripts() {
        return Stream.concat(
                newTables().stream().map(table -> table.create(table.name())),
                newTables().stream().flatMap(table -> table.addForeignKeys(name -> name).stream()));
    }

    /** With the names that the tables end up with. */
    List<String> statements() {
        return Stream.concat(
                        types.stream().map(Exporter.NamedType::statement),
                        scripts().flatMap(script -> script.statements().stream()))
                .toList();
    }

    List<String> allNotes() {
        return Stream.concat(notes.stream(), scripts().flatMap(script -> script.notes().stream()))
                .distinct()
                .toList();
    }
}
