package dev.tableload.internal.commit;

import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.ledger.store.Progress;
import dev.tableload.internal.ledger.store.RejectKeeper;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.table.Table;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger must hold when a load's rows up to some record are committed.
 *
 * @param after how many records were committed before
 * @param spec the settings, with what has been found out about the sources
 * @param rejects the records that were set aside since the last commit
 * @param identity null where there is nothing new to say about the sources
 */
public record Checkpoint(
        long loadId,
        Table table,
        long after,
        Progress progress,
        String spec,
        RejectKeeper keeper,
        Spool rejects,
        SeenIds ids,
        @Nullable Identity identity,
        Remarks remarks) {
    /** The sources with their whole fingerprints, and a sample of each one's rows. */
    public record Identity(List<Origin> origins, List<String> samples) {}

    /** Another run has committed past this one, which must leave the ledger alone. */
    public static final class Overtaken extends LoadException {
        private static final long serialVersionUID = 1L;

        Overtaken(long id) {
            super("another run has taken over load " + id + "; let it finish");
        }
    }

    /** Writes it into the transaction that holds the rows. */
    void store(LedgerSession ledger, LoadRecord.Status status) {
        if (!ledger.loads().save(loadId, after, status, progress, spec, null)) {
            throw new Overtaken(loadId);
        }
        keeper.store(ledger, loadId, table.label(), rejects.rejects());
    }

    /** Only the transaction that holds the load's lock can do this, since the lock is on one of its sources. */
    void storeIdentity(LedgerSession ledger) {
        if (identity != null) {
            ledger.loads().identify(loadId, identity.origins, identity.samples);
        }
    }

    /** Writes a job's last checkpoints. */
    static void storeLast(LedgerSession ledger, List<Checkpoint> loads) {
        long first = loads.stream().mapToLong(Checkpoint::loadId).min().orElse(0);
        for (Checkpoint load : loads) {
            load.store(ledger, LoadRecord.Status.SUCCEEDED);
            load.storeIdentity(ledger);
            load.keeper.conclude(ledger, load.loadId, first).forEach(load.remarks::note);
        }
    }

    /** The rejects are kept to show why, unless the load will find them again when it goes on, or they are in the ledger already. */
    long storeFailure(LedgerSession ledger, long id, String error) {
        if (ledger.loads().save(id, after, LoadRecord.Status.FAILED, progress, spec, error)
                && after == 0
                && keeper.replayOf() == null) {
            ledger.session().attempt(() -> {
                keeper.store(ledger, id, table.label(), rejects.rejects());
                if (rejects.end() > 0) {
                    ledger.loads().dismissFailedTries(id);
                }
            });
        }
        return id;
    }
}
