package dev.tableload.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.NewLoad;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jdbi.v3.core.JdbiException;

/**
 * Works behind a savepoint in a transaction that its owner commits. The ledger's entry is made there too: the owner's snapshot
 * might not show one from another connection, and the entry should go if the owner rolls back.
 */
final class CallersTransaction extends OneConnection {
    private final Map<Long, NewLoad> entered = new HashMap<>();

    private final Lent lent;

    CallersTransaction(LedgerSchema ledger, Lent lent, ZoneId zone) {
        super(ledger, () -> ledger.database().borrow(lent.connection()), zone);
        this.lent = lent;
    }

    /** In some databases, a transaction that has looked at the catalog cannot use a table that is created later. */
    @Override
    public <T> T beforeBegin(Function<Session, T> look) {
        if (entered.isEmpty()
                && movingSequencesCommits()
                && !dialect.transactions().blocksOthers()
                && !ledger.isThere(begin().session())) {
            ledger.migrateFrom(0);
            releaseMigration();
        }
        return super.beforeBegin(look);
    }

    @Override
    public int openLedger(int version) {
        if (!dialect.transactions().blocksOthers()) {
            return super.openLedger(version);
        }
        ledger.migrateWithin(begin().session(), version);
        return LedgerSchema.VERSION;
    }

    /** That is no business of the owner's transaction, and a second connection may not be free. */
    @Override
    public void failAbandonedLoads() {}

    @Override
    public long enter(NewLoad load, String spec) {
        long id = ledger.on(begin().session()).loads().start(load, spec);
        entered.put(id, load);
        return id;
    }

    @Override
    public boolean claim(List<Long> ids, List<String> locks) {
        ledger.on(session()).locks().lock(locks);
        return true;
    }

    @Override
    public CommitResult finish(List<Checkpoint> loads) {
        Checkpoint.storeLast(ledger.on(session()), loads);
        return leaveToTheOwner(loads);
    }

    @Override
    public void withdraw(List<Long> ids) {
        close();
    }

    /** The entry went with the savepoint, so the failure is entered anew. */
    @Override
    public long recordFailure(Checkpoint load, String error) {
        close();
        NewLoad again = requireNonNull(entered.get(load.loadId()));
        Function<LedgerSession, Long> record =
                session -> load.storeFailure(session, session.loads().start(again, load.spec()), error);
        if (lent.diesWithTheLoad() && !dialect.transactions().blocksOthers()) {
            releaseMigration();
            return ledger.inTransaction(record);
        }
        try {
            openLedger(ledger.version(begin().session()));
            long id = record.apply(ledger.on(begin().session()));
            transaction().commit();
            return id;
        } catch (JdbiException e) {
            throw ledger.database().failure(e);
        } finally {
            close();
        }
    }

    /**
     * Where DDL commits, a migration's transaction has nothing in it but this load. Ending it drops its old view of the catalog, and
     * the locks that a rollback to a savepoint keeps.
     */
    private void releaseMigration() {
        if (lent.diesWithTheLoad() && movingSequencesCommits()) {
            close();
            lent.commit();
        }
    }
}
