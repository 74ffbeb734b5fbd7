package dev.tableload.internal.database;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the stored rows that have some given rows' keys. The database compares, because only it knows its collations.
 *
 */
public record GivenRows(Session session, Dialect dialect, Table table, List<Column> key) {
    /** Takes one stored row, and the given row that found it. */
    public interface Match {
        void accept(int row, Batch stored, int storedRow);
    }

    /** The table's name in the query. Its columns can also be named without it. */
    public static final String STORED = "tableload_stored";

    public int keyParts() {
        return key.size();
    }

    /** SQL for a part of the given row's key. */
    private static String value(int place) {
        return "tableload_" + place;
    }

    /** A condition as a column to be found: it has a value if the condition holds, and is missing if not. */
    public static Column test(String condition) {
        return number("CASE WHEN " + condition + " THEN 1 END");
    }

    private static Column number(String sql) {
        return Column.plain("test", sql, DataType.of(FieldType.INT), "integer", Set.of());
    }

    /** Each stored row comes with the {@code wanted} columns. With {@code lock}, it stays as it is until the commit, where the database can. */
    public void find(Vector[] values, int[] rows, List<Column> wanted, boolean lock, Match match) {
        SqlSyntax syntax = dialect.syntax();
        List<Column> columns = Stream.concat(wanted.stream(), Stream.of(number("tableload_row")))
                .toList();
        String renamed = IntStream.range(0, key.size())
                .mapToObj(i -> ", " + key.get(i).sql() + " AS " + value(i))
                .collect(joining());
        String join = IntStream.range(0, key.size())
                .mapToObj(i -> key.get(i).sql() + " = " + value(i))
                .collect(joining(
                        " AND ",
                        ") v) g JOIN " + table.sql() + " " + STORED + " ON ",
                        lock ? syntax.forUpdateOf(STORED) : ""));
        int step = Math.max(1, Math.min(syntax.mostRows(), 10_000 / key.size()));
        for (int from = 0; from < rows.length; from += step) {
            int[] some = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + step));
            String sql = "SELECT " + dialect.exporter().selection(columns) + " FROM (SELECT tableload_row" + renamed
                    + " FROM (" + syntax.rows(table, key, some.length) + join;
            session.queryAsWritten(sql, statement -> syntax.bindRows(statement, key, values, some))
                    .setFetchSize(2 * step)
                    .scanResultSet((result, context) -> {
                        try (context) {
                            dialect.exporter().scan(result.get(), columns, stored -> {
                                for (int row = 0; row < stored.size(); row++) {
                                    match.accept(some[(int) stored.vectors[wanted.size()].values[row]], stored, row);
                                }
                            });
                            return true;
                        }
                    });
        }
    }
}
