package dev.tableload.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Transactions;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.write.SinkPlan;
import dev.tableload.internal.write.TableSink;
import dev.tableload.row.LoadException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** What all ways to commit share: one session that carries the rows, in a transaction. */
abstract class OneConnection implements UnitOfWork {
    final LedgerSchema ledger;
    final Dialect dialect;
    private final Supplier<Session> sessions;
    private final ZoneId zone;
    private @Nullable Transaction transaction;

    /** The ids that sequences have yet to be moved past. */
    private final Set<SeenIds> unmoved = new HashSet<>();

    OneConnection(LedgerSchema ledger, Supplier<Session> sessions, ZoneId zone) {
        this.ledger = ledger;
        this.dialect = ledger.database().dialect();
        this.sessions = sessions;
        this.zone = zone;
    }

    @Override
    public boolean commitsInParts() {
        return false;
    }

    @Override
    public <T> T beforeBegin(Function<Session, T> look) {
        try (Session session = sessions.get()) {
            // A query that fails outside the savepoint would spoil the caller's transaction.
            return look.apply(session.isOwn() ? session : begin().session());
        }
    }

    @Override
    public int openLedger(int version) {
        ledger.migrateFrom(version);
        return LedgerSchema.VERSION;
    }

    @Override
    public void failAbandonedLoads() {
        try (Session session = ledger.database().open()) {
            ledger.on(session).locks().failAbandonedLoads();
        }
    }

    @Override
    public Transaction begin() {
        if (transaction == null) {
            transaction = newTransaction();
        }
        return transaction;
    }

    Transaction newTransaction() {
        Transaction opened = new Transaction(dialect, sessions.get());
        try {
            opened.begin(new Transactions.Purpose(zone, true));
            return opened;
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    Transaction transaction() {
        return requireNonNull(transaction);
    }

    Session session() {
        return transaction().session();
    }

    @Override
    public TableSink open(SinkPlan plan, Remarks remarks) {
        unmoved.forEach(ids -> ids.requireNoClash(session(), dialect, plan.source()));
        return plan.open(session(), dialect);
    }

    @Override
    public boolean wantsCheckpoint(boolean unsaved) {
        return false;
    }

    @Override
    public boolean checkpoint(Checkpoint part) {
        return false;
    }

    @Override
    public void sinkEnded(SeenIds ids, Remarks remarks) {
        if (movingSequencesCommits()) {
            unmoved.add(ids);
        } else {
            ids.moveSequences(session(), dialect, remarks);
        }
    }

    boolean movingSequencesCommits() {
        return !dialect.ddl().has(Ddl.Feature.ROLLS_BACK);
    }

    /** Ends the work inside a transaction that its owner commits. */
    CommitResult leaveToTheOwner(List<Checkpoint> loads) {
        loads.forEach(load ->
                load.ids().warnUnmoved(session(), dialect, load.remarks(), "that would commit the transaction"));
        transaction().commit();
        return new CommitResult.Committed();
    }

    /** Runs the checks that would otherwise run only in the commit, where their failure would be harder to explain. */
    void runDeferredChecks() {
        try {
            dialect.transactions().deferredChecks().ifPresent(checks -> checks.runNow(session()));
        } catch (JdbiException e) {
            SQLException cause = DriverFailure.cause(e);
            if (cause == null || dialect.errors().lostConnection(e)) {
                throw e;
            }
            throw new LoadException(
                    "a deferred trigger refused the rows together, so no single row is to blame: "
                            + dialect.errors().message(cause) + "; mend the file, and load it again",
                    e);
        }
    }

    @Override
    public void close() {
        if (transaction != null) {
            transaction.close();
        }
        transaction = null;
    }
}
