package dev.tableload.internal.db;

/** The one savepoint behind which rows are tried. It is set anew only when it must be, and then in one round trip. */
final class Savepoint {
    private static final String NAME = "tableload";

    private final Session session;
    private final Dialect dialect;
    private boolean exists;
    /** Whether nothing that must stay has been written since it was set, so that it serves the next attempt too. */
    private boolean current;

    private long roundTripNanos = Integer.MAX_VALUE;

    Savepoint(Session session, Dialect dialect) {
        this.session = session;
        this.dialect = dialect;
    }

    void set() {
        if (!current) {
            long start = System.nanoTime();
            Sql.execute(session, exists ? dialect.renewSavepoint(NAME) : "SAVEPOINT " + NAME);
            roundTripNanos = Math.min(roundTripNanos, System.nanoTime() - start);
        }
        exists = true;
        current = true;
    }

    /** What was written since it was set is to stay. */
    void keep() {
        current = false;
    }

    void rollBack() {
        Sql.execute(session, "ROLLBACK TO SAVEPOINT " + NAME);
    }

    /** Thousands of unreleased ones would exhaust PostgreSQL's shared memory. */
    void release() {
        if (exists) {
            Sql.execute(session, "RELEASE SAVEPOINT " + NAME);
        }
        exists = false;
        current = false;
    }

    /** The least time that setting it has taken. */
    long roundTripNanos() {
        return roundTripNanos;
    }
}
