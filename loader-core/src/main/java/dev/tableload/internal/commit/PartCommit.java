package dev.tableload.internal.commit;

import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.ledger.store.Parts;
import dev.tableload.report.Counts;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** Commits one part of a load that another process has entered: its rows, its rejects, its counts and the record of itself. */
public final class PartCommit extends Atomic {
    private final long loadId;
    private final int number;
    private final Origin part;
    private final Consumer<Counts> limit;

    /** {@code limit} sees the whole load's counts with this part's among them, and throws to keep the part from committing. */
    public PartCommit(LedgerSchema ledger, ZoneId zone, long loadId, int number, Origin part, Consumer<Counts> limit) {
        super(ledger, zone);
        this.loadId = loadId;
        this.number = number;
        this.part = part;
        this.limit = limit;
    }

    /** The whole load was admitted, so the part is shown no history. */
    @Override
    public int openLedger(int version) {
        return 0;
    }

    @Override
    public long enter(NewLoad load, String spec) {
        return loadId;
    }

    /** Waits only for another attempt at the same part. */
    @Override
    public boolean claim(List<Long> ids, List<String> locks) {
        boolean claimed = super.claim(List.of(), List.of("part " + number + " of load " + loadId));
        if (claimed
                && new Parts(ledger.on(session()), loadId).fingerprint(number).isPresent()) {
            throw new Checkpoint.Overtaken(loadId);
        }
        return claimed;
    }

    @Override
    void store(List<Checkpoint> loads) {
        Checkpoint own = loads.get(0);
        LedgerSession session = ledger.on(session());
        own.keeper().store(session, loadId, own.table().label(), own.rejects().rejects());
        // Last, because the other parts wait for the load's row from here on.
        limit.accept(new Parts(session, loadId).add(number, part, own.progress()));
    }

    @Override
    public void withdraw(List<Long> ids) {
        close();
    }

    /** The part may be tried again. Only the process that entered the load knows when that has failed. */
    @Override
    public long recordFailure(Checkpoint load, String error) {
        close();
        return loadId;
    }
}
