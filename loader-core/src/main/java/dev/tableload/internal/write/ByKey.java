package dev.tableload.internal.write;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes stored rows by their key, as one batch. Each row must have all of its key. */
public record ByKey(Session session, SqlSyntax syntax, Table table, List<Column> key) {
    /** Gives how many rows it changed. */
    public long delete(Vector[] keys, int[] rows) {
        return run("DELETE FROM " + table.sql(), Map.of(), keys, rows);
    }

    /** {@code assignments} has a placeholder for each of the {@code values}. Gives how many rows it changed. */
    public long update(String assignments, Map<Column, @Nullable Object> values, Vector[] keys, int[] rows) {
        return run(syntax.strict("UPDATE", table) + " " + table.sql() + " SET " + assignments, values, keys, rows);
    }

    private long run(String statement, Map<Column, @Nullable Object> values, Vector[] keys, int[] rows) {
        String where = key.stream()
                .map(column -> column.sql() + " = " + syntax.placeholder(column))
                .collect(joining(" AND ", " WHERE ", ""));
        int[] counts = rows.length == 0
                ? new int[0]
                : session.batchAsWritten(statement + where, rows, row -> prepared -> {
                    int position = 1;
                    for (Map.Entry<Column, @Nullable Object> value : values.entrySet()) {
                        syntax.bind(prepared, position++, value.getKey(), value.getValue());
                    }
                    for (int part = 0; part < keys.length; part++) {
                        syntax.bind(prepared, position++, key.get(part), keys[part].stored(row));
                    }
                });
        return Arrays.stream(counts).filter(count -> count != 0).count();
    }
}
