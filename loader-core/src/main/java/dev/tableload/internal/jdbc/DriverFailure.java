package dev.tableload.internal.jdbc;

import java.sql.SQLException;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** A driver's exception from a call that did not go through JDBI, so that one {@code catch} serves for both. */
public final class DriverFailure extends JdbiException {
    private static final long serialVersionUID = 1L;

    public DriverFailure(SQLException cause) {
        super(cause);
    }

    /** The driver's exception behind any other. */
    public static @Nullable SQLException cause(@Nullable Throwable error) {
        return error == null || error instanceof SQLException ? (SQLException) error : cause(error.getCause());
    }
}
