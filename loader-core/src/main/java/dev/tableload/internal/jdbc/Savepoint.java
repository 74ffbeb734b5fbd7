package dev.tableload.internal.jdbc;

import org.jdbi.v3.core.JdbiException;

/** A savepoint behind which rows are tried. It is set anew only when it must be, and then in one round trip. */
public final class Savepoint {
    private final Session session;
    private final boolean stacks;
    private final String name;
    private boolean exists;
    /** Whether nothing that must stay has been written since it was set, so that it serves the next attempt too. */
    private boolean current;

    private long roundTripNanos = Integer.MAX_VALUE;

    /** {@code stacks} says that a savepoint does not replace an earlier one of its name, which must then be released first. */
    public Savepoint(Session session, String name, boolean stacks) {
        this.name = name;
        this.session = session;
        this.stacks = stacks;
    }

    public void set() {
        if (!current) {
            long start = System.nanoTime();
            session.execute((exists && stacks ? "RELEASE SAVEPOINT " + name + "; " : "") + "SAVEPOINT " + name);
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
        session.execute("ROLLBACK TO SAVEPOINT " + name);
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
        if (exists) {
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
