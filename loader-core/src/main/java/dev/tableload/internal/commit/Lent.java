package dev.tableload.internal.commit;

import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.row.LoadException;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A connection that the caller lends, together with its transaction.
 *
 * @param diesWithTheLoad whether the caller rolls back if the load fails, as Flyway does, so that the failure must be recorded elsewhere
 */
public record Lent(Connection connection, boolean diesWithTheLoad) {
    public Lent {
        try {
            if (connection.isClosed()) {
                throw new LoadException(
                        "the connection is closed; give an open one, or leave it out to have Tableload take its own");
            }
            if (connection.getAutoCommit()) {
                throw new LoadException(
                        "the connection is in auto-commit, so it has no transaction to load in; begin one, or leave the connection out to have Tableload commit by itself");
            }
        } catch (SQLException e) {
            throw new LoadException("the connection cannot be used: " + e.getMessage(), e);
        }
    }

    void commit() {
        try {
            connection.commit();
        } catch (SQLException e) {
            throw new DriverFailure(e);
        }
    }
}
