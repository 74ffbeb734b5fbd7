package dev.tableload.internal.database;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.text.Values;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a statement that the user wrote. */
public final class FreeSql {
    private FreeSql() {}

    public static long run(
            Session session,
            Dialect dialect,
            String sql,
            Consumer<List<String>> columns,
            Consumer<List<@Nullable String>> rows) {
        try (Statement statement = session.connection().createStatement()) {
            statement.setFetchSize(1000);
            if (!statement.execute(sql)) {
                return statement.getUpdateCount();
            }
            try (ResultSet result = statement.getResultSet()) {
                ResultSetMetaData about = result.getMetaData();
                List<String> names = new ArrayList<>();
                for (int i = 1; i <= about.getColumnCount(); i++) {
                    names.add(dialect.syntax().shown(about.getColumnLabel(i)));
                }
                columns.accept(names);
                long count = 0;
                for (; result.next(); count++) {
                    List<@Nullable String> values = new ArrayList<>();
                    for (int i = 1; i <= names.size(); i++) {
                        values.add(text(result, i, about.getColumnType(i), about.getColumnTypeName(i)));
                    }
                    rows.accept(values);
                }
                return count;
            }
        } catch (SQLException e) {
            throw new DriverFailure(e);
        }
    }

    /** Drivers spell booleans and bytes each in their own way. */
    private static @Nullable String text(ResultSet result, int column, int type, String typeName) throws SQLException {
        boolean bytes =
                (type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY || type == Types.BLOB)
                        && !typeName.equalsIgnoreCase("uuid");
        Object value = bytes
                ? result.getBytes(column)
                : type == Types.BOOLEAN || typeName.equals("bool") ? truth(result, column) : result.getString(column);
        return value == null ? null : Values.text(value);
    }

    /** A driver may call a small number a boolean, and would then show 2 as true. */
    private static @Nullable Object truth(ResultSet result, int column) throws SQLException {
        String text = result.getString(column);
        return text != null && text.matches("-?\\d+") ? text : result.getObject(column);
    }
}
