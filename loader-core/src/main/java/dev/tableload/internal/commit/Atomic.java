package dev.tableload.internal.commit;

import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.Locks;
import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import org.jdbi.v3.core.JdbiException;

/** All or nothing: rows, rejects and the loads' state commit together. Only the entries commit earlier, so that others see them. */
class Atomic extends OneConnection {
    Atomic(LedgerSchema ledger, ZoneId zone) {
        super(ledger, ledger.database()::open, zone);
    }

    @Override
    public long enter(NewLoad load, String spec) {
        return ledger.with(session -> session.loads().start(load, spec));
    }

    @Override
    public boolean claim(List<Long> ids, List<String> locks) {
        Locks held = ledger.on(session()).locks();
        ids.forEach(held::hold);
        try {
            held.lock(locks);
            return true;
        } catch (JdbiException e) {
            // Where waiting for a key takes a shared lock, two that waited for the same one end in a deadlock.
            SQLException cause = DriverFailure.cause(e);
            if (cause != null && String.valueOf(cause.getSQLState()).startsWith("40")) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public CommitResult finish(List<Checkpoint> loads) {
        runDeferredChecks();
        store(loads);
        try {
            transaction().commit();
            loads.forEach(load -> afterCommit(session(), load));
            transaction().makeDurable();
            return new CommitResult.Committed();
        } catch (JdbiException e) {
            close();
            return askTheLedger(loads, e);
        }
    }

    void store(List<Checkpoint> loads) {
        Checkpoint.storeLast(ledger.on(session()), loads);
    }

    void afterCommit(Session session, Checkpoint load) {
        load.ids().moveSequences(session, dialect, load.remarks());
        if (load.rejects().end() > 64 << 20) {
            ledger.on(session).rejects().analyze();
        }
    }

    /** A commit whose answer was lost may have gone through. The load's state, which was part of it, tells. */
    private CommitResult askTheLedger(List<Checkpoint> loads, JdbiException error) {
        try {
            if (loads.isEmpty()
                    || ledger.with(session ->
                                    session.loads().settledStatus(loads.get(0).loadId()))
                            == LoadRecord.Status.SUCCEEDED) {
                return new CommitResult.Committed();
            }
        } catch (LoadException e) {
            error.addSuppressed(e);
            return new CommitResult.Unknown(error);
        }
        throw error;
    }

    @Override
    public void withdraw(List<Long> ids) {
        close();
        try (Session session = ledger.database().open()) {
            ids.forEach(ledger.on(session).loads()::forget);
        }
    }

    @Override
    public long recordFailure(Checkpoint load, String error) {
        close();
        return ledger.inTransaction(session -> load.storeFailure(session, load.loadId(), error));
    }
}
