package dev.tableload.internal.ledger;

import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.text.Digest;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The locks by which loads keep out of each other's way, and by which a dead one is told from a live one. */
public record Locks(LedgerSchema schema, Session session) {
    /** Shows, until this transaction ends, that the load is alive: a process that dies loses its locks. */
    public void hold(long id) {
        patiently(() -> Sql.list(
                session,
                "SELECT place FROM " + schema.table("load_sources") + " WHERE load_id = ? AND place = 0 FOR UPDATE",
                row -> true,
                id));
    }

    /** Waits for any other transaction that has one of these locks. An uncommitted row blocks its twin even when deleted. */
    public void lock(Collection<String> names) {
        for (List<String> some : Rejects.chunks(
                names.stream().map(Digest::of).distinct().sorted().toList())) {
            patiently(() -> Sql.update(
                    session,
                    "INSERT INTO " + schema.table("locks") + " VALUES "
                            + String.join(", ", Collections.nCopies(some.size(), "(?)")),
                    some.toArray()));
            Sql.update(
                    session,
                    "DELETE FROM " + schema.table("locks") + " WHERE name IN ("
                            + String.join(", ", Collections.nCopies(some.size(), "?")) + ")",
                    some.toArray());
        }
    }

    /** The other load may take far longer than a database's own limit on waiting. */
    void patiently(Runnable statement) {
        while (true) {
            try {
                statement.run();
                return;
            } catch (Sql.Failure e) {
                SQLException cause = Sql.cause(e);
                if (cause == null || !schema.database().dialect().isLockTimeout(cause)) {
                    throw e;
                }
            }
        }
    }

    /** Marks the loads that nobody holds as failed. It looks twice, because a live one lets go for a moment when it commits. */
    public void buryDead() {
        Supplier<List<Long>> unheld = () -> Sql.list(
                        session,
                        "SELECT id FROM " + schema.table("loads") + " WHERE status = 'running'",
                        row -> row.getLong(1))
                .stream()
                .filter(id -> !Sql.list(
                                session,
                                "SELECT place FROM " + schema.table("load_sources")
                                        + " WHERE load_id = ? AND place = 0 FOR UPDATE SKIP LOCKED",
                                row -> true,
                                id)
                        .isEmpty())
                .toList();
        // A user who may only read the ledger still gets to see it.
        Sql.attempt(session, () -> {
            List<Long> suspects = unheld.get();
            if (!suspects.isEmpty()) {
                LockSupport.parkNanos(150_000_000);
                unheld.get().stream()
                        .filter(suspects::contains)
                        .forEach(id -> Sql.update(
                                session,
                                "UPDATE " + schema.table("loads")
                                        + " SET status = 'failed', error = 'it ended without finishing: it was killed, or lost its connection' WHERE id = ? AND status = 'running'",
                                id));
            }
        });
    }
}
