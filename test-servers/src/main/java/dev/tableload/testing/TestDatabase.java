package dev.tableload.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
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
            for (String sql : statements) {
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
            try (ResultSet result = statement.executeQuery(query)) {
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        Object value = result.getObject(i);
                        row.add(
                                value == null
                                        ? "~"
                                        : value instanceof Boolean
                                                ? value.toString()
                                                : value instanceof byte[] bytes
                                                                && !result.getMetaData()
                                                                        .getColumnTypeName(i)
                                                                        .equals("JSON")
                                                        ? HexFormat.of().formatHex(bytes)
                                                        : result.getString(i).replaceFirst("(?<=:\\d\\d)\\.0+$", ""));
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public String value(String query) {
        return rows(query).get(0);
    }

    /** The same database as another user, who has this password. */
    public TestDatabase as(String user, String password) {
        return new TestDatabase(vendor, url.replaceFirst("\\?.*", "") + "?user=" + user + "&password=" + password);
    }
}
