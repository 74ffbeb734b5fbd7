package dev.tableload.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.NewLoad;
import java.sql.Connection;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Works behind a savepoint in a transaction that its owner commits. The ledger's entry is made there too: the owner's snapshot
 * might not show one from another connection, and the entry should go if the owner rolls back.
 */
final class CallersTransaction extends OneConnection {
    private final Map<Long, NewLoad> entered = new HashMap<>();

    CallersTransaction(LedgerSchema ledger, Connection borrowed, ZoneId zone) {
        super(ledger, () -> ledger.database().borrow(borrowed), zone);
    }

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
        loads.forEach(
                load -> load.ids().warnUnmoved(session(), dialect, load.remarks(), "that would commit the migration"));
        transaction().commit();
        return new CommitResult.Committed();
    }

    @Override
    public void withdraw(List<Long> ids) {
        close();
    }

    /** The owner is about to roll back, so the failure is entered anew, through another connection. */
    @Override
    public long recordFailure(Checkpoint load, String error) {
        close();
        NewLoad again = requireNonNull(entered.get(load.loadId()));
        return ledger.inTransaction(
                session -> load.storeFailure(session, session.loads().start(again, load.spec()), error));
    }
}
