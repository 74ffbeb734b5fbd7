package dev.tableload.internal.commit;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;
import org.jdbi.v3.core.JdbiException;

/** Commits the rows alone. With nothing to ask afterwards, a commit whose answer is lost stays unknown. */
final class NoLedger extends Unrecorded {
    NoLedger(LedgerSchema ledger, Supplier<Session> sessions, ZoneId zone) {
        super(ledger, sessions, zone);
    }

    @Override
    public CommitResult finish(List<Checkpoint> loads) {
        if (!session().isOwn()) {
            return leaveToTheOwner(loads);
        }
        runDeferredChecks();
        try {
            transaction().commit();
        } catch (JdbiException e) {
            if (dialect.errors().lostConnection(e)) {
                return new CommitResult.Unknown(e);
            }
            throw e;
        }
        loads.forEach(load -> load.ids().moveSequences(session(), dialect, load.remarks()));
        transaction().makeDurable();
        return new CommitResult.Committed();
    }
}
