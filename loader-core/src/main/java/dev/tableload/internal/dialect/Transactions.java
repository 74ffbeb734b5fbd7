package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Savepoint;
import dev.tableload.internal.jdbc.Session;
import java.time.ZoneId;
import java.util.Optional;

/** How transactions are set up and ended. */
public interface Transactions {
    /** How far a connection's transaction has come. */
    enum State {
        NONE,
        OPEN,
        HAS_WRITTEN
    }

    /** What a transaction is set up for: a zone and, if it is {@code loading}, the settings that loads rely on. */
    record Purpose(ZoneId zone, boolean loading) {}

    /** What lets a load's parts go through several connections. */
    interface Parallel {
        /** Whether another session is waiting for this one's locks. */
        boolean blocksOthers(Session session);
    }

    /** For a connection that is not in auto-commit. */
    State state(Session session);

    /** Sets the session up, and gives what undoes that. {@code fresh} says that the transaction has run nothing yet. */
    Runnable enter(Session session, Purpose purpose, boolean fresh);

    Savepoint.Style savepoints();

    /** Whether other connections must wait for an open transaction before they can write or change tables. */
    boolean blocksOthers();

    /** The statement after which a commit returns before it is on disk. A crash then loses that transaction whole. */
    Optional<String> lazyCommit();

    /** The statement that puts a commit on disk, where the commit itself does not. */
    Optional<String> syncAfterCommit();

    /** Empty if the database checks every constraint at once. */
    Optional<DeferredChecks> deferredChecks();

    /** Empty if the database takes only one writer. */
    Optional<Parallel> parallel();
}
