package dev.tableload.internal.ledger.store;

import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.text.Digest;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.JdbiException;

/** The locks by which loads keep out of each other's way, and by which a dead one is told from a live one. */
public record Locks(LedgerSession ledger) {
    private static final String FIRST_SOURCE = "SELECT place FROM {load_sources} WHERE load_id = :id AND place = 0";

    /** Shows, until this transaction ends, that the load is alive: a process that dies loses its locks. */
    public void hold(long id) {
        patiently(() -> Session.findsAny(
                ledger.query(FIRST_SOURCE + ledger.dialect().syntax().forUpdate())
                        .bind("id", id)));
    }

    /** Waits for any other transaction that has one of these locks. An uncommitted row blocks its twin even when deleted. */
    public void lock(Collection<String> names) {
        for (List<String> some : Rejects.chunks(
                names.stream().map(Digest::of).distinct().sorted().toList())) {
            Map<String, String> values = new LinkedHashMap<>();
            some.forEach(name -> values.put("name" + values.size(), name));
            patiently(() -> ledger.update("INSERT INTO {locks} VALUES (:" + String.join("), (:", values.keySet()) + ")")
                    .bindMap(values)
                    .execute());
            ledger.update("DELETE FROM {locks} WHERE name IN (:" + String.join(", :", values.keySet()) + ")")
                    .bindMap(values)
                    .execute();
        }
    }

    /** The other load may take far longer than a database's own limit on waiting. */
    void patiently(Runnable statement) {
        while (true) {
            try {
                statement.run();
                return;
            } catch (JdbiException e) {
                SQLException cause = DriverFailure.cause(e);
                if (cause == null || !ledger.dialect().errors().isLockTimeout(cause)) {
                    throw e;
                }
            }
        }
    }

    /** Marks the loads that nobody holds as failed. It looks twice, because a live one lets go for a moment when it commits. */
    public void failAbandonedLoads() {
        // A user who may only read the ledger still gets to see it.
        ledger.session().attempt(() -> {
            List<Long> suspects = unheld();
            if (!suspects.isEmpty()) {
                LockSupport.parkNanos(150_000_000);
                unheld().stream()
                        .filter(suspects::contains)
                        .forEach(id -> ledger.update("""
                        UPDATE {loads} SET status = 'failed', error = 'it ended without finishing: it was killed, or lost its connection'
                        WHERE id = :id AND status = 'running'""").bind("id", id).execute());
            }
        });
    }

    private List<Long> unheld() {
        return ledger
                .query("SELECT id FROM {loads} WHERE status = 'running'")
                .map((row, context) -> row.getLong(1))
                .list()
                .stream()
                .filter(id -> Session.findsAny(
                        ledger.query(FIRST_SOURCE + ledger.dialect().syntax().forUpdateSkipLocked())
                                .bind("id", id)))
                .toList();
    }
}
