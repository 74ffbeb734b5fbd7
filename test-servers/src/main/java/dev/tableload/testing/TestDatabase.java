package dev.tableload.testing;

import java.math.RoundingMode;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;

/** Plain JDBC on a database, independent of the code under test. */
public record TestDatabase(Vendor vendor, String url) {
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url);
    }

    public boolean answers() {
        try (Connection connection = connect()) {
            return connection.isValid(1);
        } catch (SQLException e) {
            return false;
        }
    }

    public void run(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : Arrays.stream(statements)
                    .flatMap(given -> TestSql.spell(vendor, given).stream())
                    .toList()) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The rows, with {@code |} between values and {@code ~} for NULL, spelled alike in every database. */
    public List<String> rows(String query) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            if (vendor == Vendor.POSTGRESQL) {
                statement.execute("SET TimeZone = 'UTC'");
            }
            List<String> rows = new ArrayList<>();
            try (ResultSet result =
                    statement.executeQuery(TestSql.spell(vendor, query).get(0))) {
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(text(result, i));
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private String text(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        ResultSetMetaData about = result.getMetaData();
        if (value == null || value instanceof Boolean) {
            return Objects.toString(value, "~");
        }
        if ((value instanceof byte[] || value instanceof Blob)
                && !about.getColumnTypeName(column).equals("JSON")) {
            return HexFormat.of().formatHex(result.getBytes(column));
        }
        if (vendor == Vendor.SQLITE && about.getColumnTypeName(column).equals("BOOLEAN")) {
            return String.valueOf(result.getBoolean(column));
        }
        // SQLite keeps no trailing zeros, and HSQLDB writes every double with an exponent.
        if (vendor == Vendor.SQLITE && value instanceof Number && about.getScale(column) > 0) {
            return result.getBigDecimal(column)
                    .setScale(about.getScale(column), RoundingMode.UNNECESSARY)
                    .toPlainString();
        }
        return (vendor == Vendor.HSQLDB && value instanceof Double ? value.toString() : result.getString(column))
                .replaceFirst("(?<=:\\d\\d)\\.0+$", "");
    }

    /** Whether this database, or the ledger that serves it, has a table whose name ends so. */
    public boolean hasTable(String ending) {
        try (Connection connection = connect();
                ResultSet tables =
                        connection.getMetaData().getTables(null, null, "%", new String[] {"TABLE", "BASE TABLE"})) {
            while (tables.next()) {
                String place = tables.getString("TABLE_CAT") + " " + tables.getString("TABLE_SCHEM");
                if (tables.getString("TABLE_NAME").toLowerCase(Locale.ROOT).endsWith(ending)
                        && !place.contains("books")) {
                    return true;
                }
            }
            return false;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The name of one of the ledger's tables. */
    public String ledger(String table) {
        return TestSql.spell(vendor, "tableload." + table).get(0);
    }

    public String value(String query) {
        return rows(query).get(0);
    }

    /** The same database as another user, who has this password. */
    public TestDatabase as(String user, String password) {
        return new TestDatabase(
                vendor,
                url.replaceFirst("\\?.*", "") + "?user=" + user + "&password=" + password
                        + (vendor.isMySql()
                                ? "&sslMode=disable&allowPublicKeyRetrieval=true"
                                : vendor == Vendor.FIREBIRD ? "&encoding=UTF8" : ""));
    }
}
