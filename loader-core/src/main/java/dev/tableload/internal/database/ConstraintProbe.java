package dev.tableload.internal.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Check;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Constraint;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Target;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Asks the database which of some rows one of its constraints would refuse, without writing any. */
public record ConstraintProbe(Session session, SqlSyntax syntax, Target target) {
    /** The rows that fail a check, have the key of a stored row, or lack their parent. Each must have the constraint's values. */
    public BitSet breaking(Constraint constraint, Batch batch, int[] rows) {
        List<Column> columns =
                constraint.columns().stream().map(target.table()::column).toList();
        Vector[] parts = target.vectors(batch, requireNonNull(target.places(constraint.columns())));
        int[] firsts = Rows.firstWithSameValues(parts, rows, batch.size());
        int[] distinct = Rows.where(rows, row -> firsts[row] == row);
        BitSet found = new BitSet();
        int step = Math.max(1, Math.min(syntax.mostRows(), 10_000 / columns.size()));
        for (int from = 0; from < distinct.length; from += step) {
            int[] some = Arrays.copyOfRange(distinct, from, Math.min(distinct.length, from + step));
            session.queryAsWritten(
                            "SELECT v.tableload_row FROM (" + syntax.rows(target.table(), columns, some.length) + ") v"
                                    + test(constraint, columns),
                            statement -> syntax.bindRows(statement, columns, parts, some))
                    .map((row, context) -> some[row.getInt(1)])
                    .forEach(found::set);
        }
        BitSet broken = new BitSet();
        Arrays.stream(rows)
                .filter(row -> found.get(firsts[row]) != constraint instanceof ForeignKey)
                .forEach(broken::set);
        return broken;
    }

    /** What keeps the rows that fail a check, have a twin, or have their parent. */
    private String test(Constraint constraint, List<Column> columns) {
        if (constraint instanceof Check check) {
            // Inside a CASE, the planner leaves the check's parts in their order, in which one may guard the next.
            return " WHERE CASE WHEN NOT " + syntax.besideParameters(check.condition()) + " THEN 1 ELSE 0 END = 1";
        }
        List<String> names = constraint instanceof ForeignKey key
                ? key.storedParentColumns().stream().map(syntax::quote).toList()
                : columns.stream().map(Column::sql).toList();
        return " JOIN "
                + syntax.name(
                        constraint instanceof ForeignKey key
                                ? key.parent()
                                : target.table().name())
                + IntStream.range(0, names.size())
                        .mapToObj(i ->
                                "t." + names.get(i) + " = v." + columns.get(i).sql())
                        .collect(joining(" AND ", " t ON ", ""));
    }
}
