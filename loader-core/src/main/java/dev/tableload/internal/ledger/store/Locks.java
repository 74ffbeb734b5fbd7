package dev.tableload.internal.ledger.store;

import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.text.Digest;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jdbi.v3.core.JdbiException;

/** The locks by which loads keep out of each other's way, and by which a dead one is told from a live one. */
public record Locks(LedgerSession ledger) {
    private static String firstSource(long id) {
        return " WHERE load_id = " + id + " AND place = 0";
    }

    /** Shows, until this transaction ends, that the load is alive: a process that dies loses its locks. */
    public void hold(long id) {
        patiently(() -> ledger.dialect()
                .ledger()
                .liveness()
                .hold(ledger.session(), ledger.schema().table("load_sources"), firstSource(id)));
    }

    /** Waits for any other transaction that has one of these locks. An uncommitted row blocks its twin even when deleted. */
    public void lock(Collection<String> names) {
        for (List<String> some : Rejects.chunks(
                names.stream().map(Digest::of).distinct().sorted().toList())) {
            Map<String, String> values = new LinkedHashMap<>();
            some.forEach(name -> values.put("name" + values.size(), name));
            for (List<String> together : ledger.dialect().syntax().insertsSeveralRows()
                    ? List.of(List.copyOf(values.keySet()))
                    : values.keySet().stream().map(List::of).toList()) {
                patiently(() -> ledger.update("INSERT INTO {locks} VALUES (:" + String.join("), (:", together) + ")")
                        .bindMap(values)
                        .execute());
            }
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
            Set<List<Long>> suspects = unheld();
            if (!suspects.isEmpty()) {
                LockSupport.parkNanos(150_000_000);
                unheld().stream()
                        .filter(suspects::contains)
                        .forEach(load -> ledger.update("""
                                UPDATE {loads} SET status = 'failed', finished_at = :now, error = 'it ended without finishing: it was killed, or lost its connection'
                                WHERE id = :id AND status = 'running' AND records_committed = :committed""")
                                // Without a time, a load that ran beside it would seem to have begun after its rows
                                // were gone.
                                .bind("now", ledger.time(Instant.now()))
                                .bind("id", load.get(0))
                                .bind("committed", load.get(1))
                                .execute());
            }
        });
    }

    /** The id and the position of each. One that has moved on between two looks is alive. */
    private Set<List<Long>> unheld() {
        return ledger
                .query("SELECT id, records_committed FROM {loads} WHERE status = 'running'")
                .map((row, context) -> List.of(row.getLong(1), row.getLong(2)))
                .list()
                .stream()
                .filter(load -> ledger.dialect()
                        .ledger()
                        .liveness()
                        .isFree(ledger.session(), ledger.schema().table("load_sources"), firstSource(load.get(0))))
                .collect(Collectors.toSet());
    }
}
