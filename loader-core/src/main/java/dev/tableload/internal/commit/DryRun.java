package dev.tableload.internal.commit;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** Writes the rows, so that the database judges them, and rolls back. It moves no sequence. */
final class DryRun extends Unrecorded {
    DryRun(LedgerSchema ledger, Supplier<Session> sessions, ZoneId zone) {
        super(ledger, sessions, zone);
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
}
