package dev.tableload.internal.migrate;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;

/** The query that reads some of a table's columns, each by its rule. */
public record TableQuery(String sql, List<Exporter.Field> fields) {
    /** {@code rows} follows FROM. A column that has no rule is read as it is. */
    public static TableQuery of(Dialect dialect, List<Column> columns, Map<String, Exporter.Rule> rules, String rows) {
        StringJoiner sql = new StringJoiner(", ", "SELECT ", " FROM " + rows);
        List<Exporter.Field> fields = new ArrayList<>();
        for (Column column : columns) {
            Exporter.Selected selected =
                    dialect.exporter().selected(column, rules.getOrDefault(column.name(), Exporter.Rule.AS_IS));
            sql.add(selected.sql());
            fields.add(new Exporter.Field(column.name(), selected.type()));
        }
        return new TableQuery(sql.toString(), fields);
    }

    public List<String> names() {
        return fields.stream().map(Exporter.Field::name).toList();
    }

    /** Gives each row as its cells, in a block that is used again. */
    public void forEachRow(Dialect dialect, Session session, BiConsumer<Bytes, long[]> action) {
        PackedRows rows = new PackedRows(
                block -> PackedRows.forEachRow(block, fields.size(), cells -> action.accept(block, cells)));
        dialect.exporter()
                .read(session, sql, fields.stream().map(Exporter.Field::type).toList(), found -> {}, rows);
        rows.flush();
    }
}
