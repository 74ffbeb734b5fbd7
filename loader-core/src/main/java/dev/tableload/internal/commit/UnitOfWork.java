package dev.tableload.internal.commit;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One way to commit a job: what it writes to the ledger, and when its rows become final. The methods are called in the order
 * in which they stand here. Whatever is not committed on closing is rolled back.
 */
public interface UnitOfWork extends Destination, AutoCloseable {
    /** The way that some settings ask for. On a {@code borrowed} connection, the job is part of its owner's transaction. */
    static UnitOfWork of(LedgerSchema ledger, LoadSpec spec, boolean dryRun, @Nullable Lent borrowed) {
        Database database = ledger.database();
        ZoneId zone = spec.conversion().zone();
        if (borrowed != null && spec.writing().resumable()) {
            throw new LoadException("a load inside a migration or the caller's transaction cannot be resumable");
        }
        Supplier<Session> sessions = borrowed == null ? database::open : () -> database.borrow(borrowed.connection());
        if (dryRun) {
            return new DryRun(ledger, sessions, zone);
        }
        if (!spec.writing().ledger()) {
            return new NoLedger(ledger, sessions, zone);
        }
        if (borrowed != null) {
            return new CallersTransaction(ledger, borrowed, zone);
        }
        return spec.writing().resumable() ? new InParts(ledger, zone, spec.writing()) : new Atomic(ledger, zone);
    }

    /** Whether rows become final before the last one has been read. */
    boolean commitsInParts();

    /** Lends a session that sees the tables as the job will. */
    <T> T beforeBegin(Function<Session, T> look);

    /** Makes the ledger ready to be written, if it is to be. Takes its version, and gives the version that it has then. */
    int openLedger(int version);

    /** Marks as failed the loads whose process is gone. */
    void failAbandonedLoads();

    /** Enters a load in the ledger as running, and gives its id; 0 if it is not to be entered. */
    long enter(NewLoad load, String spec);

    /** Starts the transaction. */
    Transaction begin();

    /** Shows that these loads are alive, and waits for any twin that holds one of the locks. False if it must start again. */
    boolean claim(List<Long> ids, List<String> locks);

    /** Stores the loads' last state beside their rows, and ends the transaction. A failure that left nothing is thrown. */
    CommitResult finish(List<Checkpoint> loads);

    /** Instead of {@link #finish}: rolls back, and takes back the entries of loads that are to leave no trace. */
    void withdraw(List<Long> ids);

    /** Instead of {@link #finish}: rolls back, records why, and gives the id under which the ledger has that. */
    long recordFailure(Checkpoint load, String error);

    @Override
    void close();
}
