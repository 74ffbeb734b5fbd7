package dev.tableload.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.write.SinkPlan;
import dev.tableload.internal.write.TableSink;
import dev.tableload.report.LoadRecord;
import dev.tableload.spec.Writing;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** For a resumable load: about once a second, the rows so far commit together with their rejects and the position. */
final class InParts extends Atomic {
    private static final long PART_NANOS = 1_000_000_000;

    private final Writing writing;
    private long partStart = System.nanoTime();

    /** When the samples were last stored beside another connection's part. That takes a commit of its own, so it is rare. */
    private long sampled = partStart - PART_NANOS;

    /** The open sink, if that has connections of its own. */
    private @Nullable ParallelSink parallel;

    InParts(LedgerSchema ledger, ZoneId zone, Writing writing) {
        super(ledger, zone);
        this.writing = writing;
    }

    @Override
    public boolean commitsInParts() {
        return true;
    }

    @Override
    public TableSink open(SinkPlan plan, Remarks remarks) {
        String obstacle = writing.writers() == 1
                ? null
                : ParallelSink.obstacle(plan.source().target(), dialect);
        if (obstacle != null) {
            remarks.note("used one writer, because " + obstacle);
        }
        parallel = writing.writers() == 1 || obstacle != null
                ? null
                : new ParallelSink(plan, dialect, session(), this::newTransaction);
        partStart = System.nanoTime();
        return parallel != null ? parallel : super.open(plan, remarks);
    }

    /** Before other connections start, they must see a new table. This one then only shows that the load is alive. */
    @Override
    public boolean wantsCheckpoint(boolean unsaved) {
        if (parallel != null) {
            return parallel.writtenPart().isPresent() || (unsaved && !parallel.hasStarted());
        }
        return unsaved && (writing.batchRows() != null || System.nanoTime() - partStart > PART_NANOS);
    }

    @Override
    public boolean checkpoint(Checkpoint part) {
        partStart = System.nanoTime();
        Optional<Transaction> other = Optional.ofNullable(parallel).flatMap(ParallelSink::writtenPart);
        Transaction transaction = other.orElse(transaction());
        Session session = transaction.session();
        if (part.table().is(Table.Trait.DEFERRED_TRIGGERS)
                && !session.attempt(
                        () -> dialect.transactions().deferredChecks().ifPresent(checks -> checks.runNow(session)))) {
            return false;
        }
        dialect.transactions().lazyCommit().ifPresent(session::execute);
        part.store(ledger.on(session), LoadRecord.Status.RUNNING);
        if (other.isEmpty()) {
            part.storeIdentity(ledger.on(session));
        }
        if (!movingSequencesCommits()) {
            part.ids().moveSequences(session, dialect, part.remarks());
        }
        transaction.commit();
        afterCommit(session, part);
        transaction.beginAgain();
        if (other.isPresent()) {
            requireNonNull(parallel).partCommitted();
            commitSamplesIfDue(part);
        } else {
            ledger.on(session).locks().hold(part.loadId());
        }
        return true;
    }

    /** A part that went through another connection could not store them, because this one has the sources locked. */
    private void commitSamplesIfDue(Checkpoint part) {
        if (part.identity() == null || System.nanoTime() - sampled < PART_NANOS) {
            return;
        }
        sampled = System.nanoTime();
        dialect.transactions().lazyCommit().ifPresent(session()::execute);
        part.storeIdentity(ledger.on(session()));
        transaction().commit();
        transaction().beginAgain();
        ledger.on(session()).locks().hold(part.loadId());
    }
}
