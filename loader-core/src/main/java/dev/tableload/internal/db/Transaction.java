package dev.tableload.internal.db;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/**
 * A transaction with the session set up for loading; closing it rolls back what is not committed. On a borrowed
 * connection it is a savepoint, and the owner commits.
 */
public final class Transaction implements AutoCloseable {
    private interface Call {
        void on(Connection connection) throws SQLException;
    }

    private final Dialect dialect;
    private final Handle handle;
    private final boolean borrowed;
    private final ZoneId zone;
    private Runnable leave = () -> {};
    private boolean open;

    public Transaction(Database database, @Nullable Connection borrowed, ZoneId zone) {
        this.dialect = database.dialect();
        this.handle = borrowed == null
                ? database.open()
                : Sql.configure(Jdbi.create(borrowed)).open();
        this.borrowed = borrowed != null;
        this.zone = zone;
        try {
            begin();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Handle handle() {
        return handle;
    }

    /** Starts again, after a commit or a rollback. */
    public void begin() {
        open = true;
        if (borrowed) {
            Sql.execute(handle, "SAVEPOINT tableload_load");
        } else {
            call(connection -> connection.setAutoCommit(false));
        }
        leave = dialect.enter(handle, zone, borrowed);
    }

    /** For the next load of a job, whose defaults are to be evaluated in its own zone. */
    public void changeZone(ZoneId other) {
        Runnable outer = leave;
        Runnable inner = dialect.enter(handle, other, true);
        leave = () -> {
            inner.run();
            outer.run();
        };
    }

    public void commit() {
        end("RELEASE", Connection::commit);
    }

    public void rollback() {
        end("ROLLBACK TO", Connection::rollback);
    }

    private void end(String savepoint, Call call) {
        if (borrowed) {
            Sql.execute(handle, savepoint + " SAVEPOINT tableload_load");
        } else {
            call(call);
            call(connection -> connection.setAutoCommit(true));
        }
        open = false;
        leave.run();
        leave = () -> {};
    }

    public void makeDurable() {
        if (!borrowed) {
            dialect.makeDurable(handle);
        }
    }

    private void call(Call call) {
        try {
            call.on(handle.getConnection());
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }

    @Override
    public void close() {
        try (handle) {
            if (open) {
                rollback();
            }
        } catch (RuntimeException e) {
            // Only a lost connection gets here. The server rolls back by itself, and the first error is the one to
            // report.
        }
    }
}
