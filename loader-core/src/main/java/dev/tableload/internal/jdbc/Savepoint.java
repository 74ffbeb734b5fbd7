package dev.tableload.internal.jdbc;

import java.sql.SQLException;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** A savepoint behind which rows are tried. It is set anew only when it must be. */
public final class Savepoint {
    /** How a database takes savepoints. */
    public enum Style {
        /** By SQL. One replaces an earlier one of its name. */
        REPLACING,
        /** By SQL. An earlier one of its name must be released first. */
        STACKING,
        /** Like that, and both statements can go in one round trip. */
        STACKING_AT_ONCE,
        /** By the driver's methods, since the SQL is not known. */
        DRIVERS
    }

    private final Session session;
    private final Style style;
    private final String name;
    private java.sql.@Nullable Savepoint drivers;
    private boolean exists;
    /** Whether nothing that must stay has been written since it was set, so that it serves the next attempt too. */
    private boolean current;

    private long roundTripNanos = Integer.MAX_VALUE;

    Savepoint(Session session, String name, Style style) {
        this.name = name;
        this.session = session;
        this.style = style;
    }

    public void set() {
        if (!current) {
            long start = System.nanoTime();
            if (style == Style.STACKING || style == Style.DRIVERS) {
                release();
            }
            if (style == Style.DRIVERS) {
                drivers = session.jdbc(connection -> connection.setSavepoint(name));
            } else {
                session.execute((exists && style == Style.STACKING_AT_ONCE ? "RELEASE SAVEPOINT " + name + "; " : "")
                        + "SAVEPOINT " + name);
            }
            roundTripNanos = Math.min(roundTripNanos, System.nanoTime() - start);
        }
        exists = true;
        current = true;
    }

    /** What was written since it was set is to stay. */
    public void keep() {
        current = false;
    }

    public void rollBack() {
        if (style != Style.DRIVERS) {
            session.execute("ROLLBACK TO SAVEPOINT " + name);
            return;
        }
        session.jdbc(connection -> {
            connection.rollback(drivers);
            return true;
        });
        // Some drivers allow only one rollback to each.
        current = false;
        set();
    }

    /** If that fails too, the connection or the transaction is gone, and the first error says why. */
    public void rollBackAfter(RuntimeException error) {
        try {
            rollBack();
        } catch (JdbiException also) {
            error.addSuppressed(also);
            throw error;
        }
    }

    /** Thousands of unreleased ones would exhaust PostgreSQL's shared memory. */
    public void release() {
        if (exists && style == Style.DRIVERS) {
            try {
                session.connection().releaseSavepoint(drivers);
            } catch (SQLException e) {
                // Not every driver can release one, and some have done so in a rollback. The commit does it in any
                // case.
            }
        } else if (exists) {
            session.execute("RELEASE SAVEPOINT " + name);
        }
        exists = false;
        current = false;
    }

    /** The least time that setting it has taken. */
    public long roundTripNanos() {
        return roundTripNanos;
    }
}
