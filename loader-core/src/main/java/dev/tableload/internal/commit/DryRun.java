package dev.tableload.internal.commit;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.NewLoad;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** Writes the rows, so that the database judges them, and rolls back. It writes nothing to the ledger, and moves no sequence. */
final class DryRun extends OneConnection {
    DryRun(LedgerSchema ledger, Supplier<Session> sessions, ZoneId zone) {
        super(ledger, sessions, zone);
    }

    @Override
    public int openLedger(int version) {
        return version;
    }

    @Override
    public void failAbandonedLoads() {}

    @Override
    public long enter(NewLoad load, String spec) {
        return 0;
    }

    @Override
    public boolean claim(List<Long> ids, List<String> locks) {
        return true;
    }

    @Override
    public void sinkEnded(SeenIds ids, Remarks remarks) {}

    @Override
    public CommitResult finish(List<Checkpoint> loads) {
        if (session().isOwn()) {
            runDeferredChecks();
        }
        close();
        return new CommitResult.RolledBack();
    }

    @Override
    public void withdraw(List<Long> ids) {
        close();
    }

    @Override
    public long recordFailure(Checkpoint load, String error) {
        close();
        return 0;
    }
}
