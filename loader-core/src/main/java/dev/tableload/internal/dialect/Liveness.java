package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;

/**
 * How a load that is alive is told from one that died: it holds a lock, which a process loses when it dies.
 * {@code row} is a WHERE clause for the row of the ledger's {@code table} that stands for the load.
 */
public interface Liveness {
    /** Takes the lock, until the transaction ends. */
    void hold(Session session, String table, String row);

    /** Whether nobody holds it. This must not wait for long. */
    boolean isFree(Session session, String table, String row);

    /** By a lock on the row, in a database that can pass over locked rows. */
    record RowLock() implements Liveness {
        @Override
        public void hold(Session session, String table, String row) {
            Session.findsAny(session.query("SELECT place FROM " + table + row + " FOR UPDATE"));
        }

        @Override
        public boolean isFree(Session session, String table, String row) {
            return Session.findsAny(session.query("SELECT place FROM " + table + row + " FOR UPDATE SKIP LOCKED"));
        }
    }
}
