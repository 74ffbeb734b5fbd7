package dev.tableload.internal.db;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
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
    private final Session session;
    private final boolean borrowed;
    private final Dialect.Purpose purpose;
    private Runnable leave = () -> {};
    private boolean open;

    public Transaction(Database database, @Nullable Connection borrowed, ZoneId zone) {
        this(database, borrowed, new Dialect.Purpose(zone, true));
    }

    Transaction(Database database, @Nullable Connection borrowed, Dialect.Purpose purpose) {
        this.dialect = database.dialect();
        this.session = borrowed == null ? database.open() : new Session(borrowed, false);
        this.borrowed = borrowed != null;
        this.purpose = purpose;
        try {
            begin();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Session session() {
        return session;
    }

    /** Starts again, after a commit or a rollback. */
    public void begin() {
        open = true;
        if (borrowed) {
            Sql.execute(session, "SAVEPOINT tableload_load");
        } else {
            call(connection -> connection.setAutoCommit(false));
        }
        leave = dialect.enter(session, purpose, borrowed);
    }

    /** For the next load of a job, whose defaults are to be evaluated in its own zone. */
    public void changeZone(ZoneId other) {
        undoAtEnd(dialect.enter(session, new Dialect.Purpose(other, false), true));
    }

    public void undoAtEnd(Runnable inner) {
        Runnable outer = leave;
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
            Sql.execute(session, savepoint + " SAVEPOINT tableload_load");
            if (!savepoint.equals("RELEASE")) {
                Sql.execute(session, "RELEASE SAVEPOINT tableload_load");
            }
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
            dialect.makeDurable(session);
        }
    }

    private void call(Call call) {
        try {
            call.on(session.connection());
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }

    @Override
    public void close() {
        try (session) {
            if (open) {
                rollback();
            }
        } catch (RuntimeException e) {
            // Only a lost connection gets here. The server rolls back by itself, and the first error is the one to
            // report.
        }
    }
}
