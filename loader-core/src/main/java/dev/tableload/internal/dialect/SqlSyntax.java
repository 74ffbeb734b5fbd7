package dev.tableload.internal.dialect;

import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Names;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How names, values and clauses are written. */
public interface SqlSyntax {
    String quote(String name);

    default String name(TableName table) {
        return quote(table.schema()) + "." + quote(table.name());
    }

    /** How the database stores a name that was written without quotes. */
    String fold(String name);

    /** A stored name as users see it: in lower case, if the database has put it into upper. */
    default String shown(String name) {
        return fold(Names.shown(name)).equals(name) ? Names.shown(name) : name;
    }

    String literal(String text);

    /** What stands for a column's value in a statement. */
    String placeholder(Column column);

    /** Binds a value of one of the types that {@link dev.tableload.row.Row} lists. */
    void bind(PreparedStatement statement, int position, Column column, @Nullable Object value) throws SQLException;

    /** What asks for a column's default in an insert. */
    String defaultKeyword(Column column);

    /** SQL for the text of a column's default, in a spelling that its converter reads. */
    String defaultAsText(Column column);

    /** What lets an insert write to a column that is always generated. */
    String overridingIdentity();

    /** SQL that is true if storing {@code value} would change {@code stored} in any way. */
    String differs(Column column, String stored, String value);

    /** A query for one row that has a parameter for each of these columns, with the column's name and type. */
    String oneRow(Table table, List<Column> columns);

    /** The clause that ends a query after so many rows. */
    String firstRows(int count);

    /** The clause that keeps other sessions from changing or locking a query's rows. */
    String forUpdate();

    /** Like {@link #forUpdate}, but a row that another session has locked is passed over. */
    String forUpdateSkipLocked();

    /** The clause that keeps other sessions from changing a query's rows. */
    String forShare();
}
