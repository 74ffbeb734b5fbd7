package dev.tableload.internal.dialect;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** How names, values and clauses are written. */
public interface SqlSyntax {
    String quote(String name);

    default String name(TableName table) {
        return (table.schema().isEmpty() ? "" : quote(table.schema()) + ".") + quote(table.name());
    }

    /** How the database stores a name that was written without quotes. */
    String fold(String name);

    /** A stored name as users see it: in lower case, if the database has put it into upper. */
    default String shown(String name) {
        return fold(Names.shown(name)).equals(name) ? Names.shown(name) : name;
    }

    /** A column's name as the database stores it: the reverse of {@link #shown}. */
    default String stored(Column column) {
        return quote(column.name()).equals(column.sql()) ? column.name() : fold(column.name());
    }

    String literal(String text);

    /** A value as a literal that can be compared with its column. It is for statements that can have no parameters. */
    default String constant(Object value) {
        return value instanceof Boolean || value instanceof Long ? value.toString() : literal(Values.text(value));
    }

    /** Binds some rows' values to a statement that has {@link #rows} in it. */
    default void bindRows(PreparedStatement statement, List<Column> columns, Vector[] values, int[] rows)
            throws SQLException {
        for (int i = 0; i < rows.length * values.length; i++) {
            bind(
                    statement,
                    i + 1,
                    columns.get(i % values.length),
                    values[i % values.length].stored(rows[i / values.length]));
        }
    }

    /** What gives a column its default in an update. */
    default String defaultInUpdate(Column column) {
        return column.hasDefault() ? "DEFAULT" : "NULL";
    }

    /** What stands for a column's value in a statement. */
    String placeholder(Column column);

    /** Binds a value of one of the types that {@link dev.tableload.row.Row} lists. */
    void bind(PreparedStatement statement, int position, Column column, @Nullable Object value) throws SQLException;

    /** What follows a table's name to insert a row of nothing but defaults. */
    String onlyDefaults();

    /** Whether an insert can have several rows, and the word DEFAULT among their values. */
    boolean insertsSeveralRows();

    /** {@code INSERT} or {@code UPDATE}, in the form that fails if a row breaks a constraint. */
    String strict(String verb, Table table);

    /** An expression from the catalog, made fit for a statement with parameters. */
    String besideParameters(String expression);

    /** What ends a query of constants. */
    String fromNothing(Table table);

    /** SQL for the text of a column's default, in a spelling that its converter reads. */
    String defaultAsText(Column column);

    /** What lets an insert write to a column that is always generated. */
    String overridingIdentity();

    /** SQL that is true if storing {@code value} would change {@code stored} in any way. */
    String differs(Column column, String stored, String value);

    /**
     * A query for so many rows. Each has its number, from 0, as {@code tableload_row}, and a parameter for each of these columns,
     * with the column's name, type and collation.
     */
    String rows(Table table, List<Column> columns, int count);

    /** The most rows that {@link #rows} takes. */
    int mostRows();

    /** The clause that ends a query after so many rows; empty if that is left to the driver. */
    String firstRows(int count);

    /** A query that ends after so many rows. */
    default Query first(int count, String sql, Function<String, Query> query) {
        return query.apply(sql + firstRows(count)).setMaxRows(count);
    }

    /** The clause that keeps other sessions from changing or locking a query's rows; empty if there is none. */
    String forUpdate();

    /** Like {@link #forUpdate}, for one table of a join; empty where that cannot be said. */
    default String forUpdateOf(String alias) {
        return "";
    }

    /** What ends a subquery that must see the latest commits, in a transaction whose snapshot may be older. */
    default String latestInSubquery() {
        return "";
    }

    /** The clause that keeps other sessions from changing a query's rows. */
    String forShare();
}
