package dev.tableload.internal.commit;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.NewLoad;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Supplier;

/** The ways to commit that write nothing to the ledger. */
abstract class Unrecorded extends OneConnection {
    Unrecorded(LedgerSchema ledger, Supplier<Session> sessions, ZoneId zone) {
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
    public void withdraw(List<Long> ids) {
        close();
    }

    @Override
    public long recordFailure(Checkpoint load, String error) {
        close();
        return 0;
    }
}
