package dev.tableload.internal.database;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Transactions;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Savepoint;
import dev.tableload.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A transaction on a session, which it closes; what is not committed by then is rolled back. On a borrowed connection it is a
 * savepoint in the owner's transaction, and the owner commits.
 */
public final class Transaction implements AutoCloseable {
    private interface Call {
        void on(Connection connection) throws SQLException;
    }

    private final Dialect dialect;
    private final Session session;
    private final Savepoint savepoint;

    /** What undoes the session's settings, the latest first. */
    private final Deque<Runnable> undo = new ArrayDeque<>();

    private Transactions.Purpose purpose = new Transactions.Purpose(ZoneOffset.UTC, false);
    private boolean open;

    public Transaction(Dialect dialect, Session session) {
        this.dialect = dialect;
        this.session = session;
        this.savepoint = session.savepoint("tableload_load");
    }

    public Session session() {
        return session;
    }

    public void begin(Transactions.Purpose wanted) {
        purpose = wanted;
        open = true;
        if (session.isOwn()) {
            call(connection -> connection.setAutoCommit(false));
        } else {
            savepoint.set();
        }
        undoAtEnd(dialect.transactions().enter(session, purpose, session.isOwn()));
    }

    /** Starts again, after a commit or a rollback. */
    public void beginAgain() {
        begin(purpose);
    }

    /** For the next load of a job, whose defaults are to be evaluated in its own zone. */
    public void useZone(ZoneId zone) {
        if (!zone.equals(purpose.zone())) {
            purpose = new Transactions.Purpose(zone, purpose.loading());
            undoAtEnd(dialect.transactions().enter(session, new Transactions.Purpose(zone, false), false));
        }
    }

    public void undoAtEnd(Runnable step) {
        undo.push(step);
    }

    public void commit() {
        if (session.isOwn()) {
            call(Connection::commit);
        }
        end();
    }

    public void rollback() {
        if (session.isOwn()) {
            call(Connection::rollback);
        } else {
            savepoint.rollBack();
        }
        end();
    }

    private void end() {
        open = false;
        if (session.isOwn()) {
            call(connection -> connection.setAutoCommit(true));
        } else {
            savepoint.release();
        }
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
    }

    /** Returns only once what was committed would survive a crash. */
    public void makeDurable() {
        dialect.transactions().syncAfterCommit().ifPresent(sql -> session.attempt(() -> session.execute(sql)));
    }

    private void call(Call call) {
        try {
            call.on(session.connection());
        } catch (SQLException e) {
            throw new DriverFailure(e);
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
