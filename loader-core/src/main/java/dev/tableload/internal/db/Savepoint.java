package dev.tableload.internal.db;

/** A savepoint behind which rows are tried. It is set anew only when it must be, and then in one round trip. */
public final class Savepoint {
    private final Session session;
    private final Dialect dialect;
    private final String name;
    private boolean exists;
    /** Whether nothing that must stay has been written since it was set, so that it serves the next attempt too. */
    private boolean current;

    private long roundTripNanos = Integer.MAX_VALUE;

    public Savepoint(Session session, Dialect dialect, String name) {
        this.name = name;
        this.session = session;
        this.dialect = dialect;
    }

    public void set() {
        if (!current) {
            long start = System.nanoTime();
            Sql.execute(session, exists ? dialect.renewSavepoint(name) : "SAVEPOINT " + name);
            roundTripNanos = Math.min(roundTripNanos, System.nanoTime() - start);
        }
        exists = true;
        current = true;
    }

    /** What was written since it was set is to stay. */
    void keep() {
        current = false;
    }

    public void rollBack() {
        Sql.execute(session, "ROLLBACK TO SAVEPOINT " + name);
    }

    /** Thousands of unreleased ones would exhaust PostgreSQL's shared memory. */
    public void release() {
        if (exists) {
            Sql.execute(session, "RELEASE SAVEPOINT " + name);
        }
        exists = false;
        current = false;
    }

    /** The least time that setting it has taken. */
    long roundTripNanos() {
        return roundTripNanos;
    }
}
