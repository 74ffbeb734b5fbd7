package dev.tableload.internal.ledger.store;

import dev.tableload.internal.batch.StoredReject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a load does to the ledger's rejects, inside the transaction that holds its rows. */
public interface RejectKeeper {
    /** The load whose rejects this one replays, if any. */
    @Nullable
    Long replayOf();

    /** Called once the load holds its locks, and before it reads a record. */
    void begin(LedgerSession ledger);

    /** Stores the records that were set aside since the last commit. */
    void store(LedgerSession ledger, long loadId, String table, Iterable<StoredReject> setAside);

    /** Called before the last commit, with the first id of the load's job. Gives notes for the summary. */
    List<String> conclude(LedgerSession ledger, long loadId, long firstOfJob);
}
