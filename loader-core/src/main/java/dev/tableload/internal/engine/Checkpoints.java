package dev.tableload.internal.engine;

import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Transaction;
import dev.tableload.internal.ledger.LedgerSchema;
import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.ledger.RejectWriter;
import dev.tableload.internal.ledger.Rejects;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import java.util.List;

/** Writes loads' rejects and state to the ledger, in the transaction that holds their rows. */
record Checkpoints(LedgerSchema ledger) {
    /** Another run has committed past this one, which must leave the ledger alone. */
    static final class Overtaken extends LoadException {
        private static final long serialVersionUID = 1L;

        Overtaken(long id) {
            super("another run has taken over load " + id + "; let it finish");
        }
    }

    /** Everything that must be in the transaction before it commits. */
    void beforeCommit(Session session, TableLoad load, LoadRecord.Status status) {
        Tally tally = load.tally();
        tally.check();
        if (!new Loads(ledger, session)
                .save(load.id, load.committed.committed(), status, tally.progress(), load.storedSpec(), null)) {
            throw new Overtaken(load.id);
        }
        load.work.store(new Rejects(ledger, session), load.id, load.table.label(), tally.setAside.rejects());
        if (status == LoadRecord.Status.SUCCEEDED && load.work.replayOf() == null) {
            new Loads(ledger, session).supersedeFailures(load.id, load.table.label());
        }
        advanceSequencesNow(session, load);
    }

    /** Where that does not commit, so that the rows which follow get ids past the loaded ones. */
    static void advanceSequencesNow(Session session, TableLoad load) {
        if (!load.dialect().ddlCommits()) {
            advanceSequences(session, load);
        }
    }

    void afterCommit(Session session, TableLoad load, boolean borrowed) {
        load.committed = load.tally().progress();
        if (load.dialect().ddlCommits() && !borrowed) {
            advanceSequences(session, load);
        } else if (!load.tally().largestIds.isEmpty()) {
            load.tally()
                    .largestIds
                    .forEach((column, largest) -> warn(load, column, largest, "that would commit the migration"));
        }
        if (load.tally().setAside.end() > 64 << 20 && !borrowed) {
            new Rejects(ledger, session).analyze();
        }
        load.tellAll();
        load.tally().setAside.close();
    }

    private static void advanceSequences(Session session, TableLoad load) {
        load.tally().largestIds.forEach((column, largest) -> {
            if (!load.dialect().advanceSequence(session, load.table, column, largest)) {
                warn(load, column, largest, "this user may not change it");
            }
        });
        load.tally().largestIds.clear();
    }

    private static void warn(TableLoad load, Column column, long largest, String reason) {
        load.warnings.add("the sequence of " + load.table.label() + "." + column.name() + " was not moved past "
                + largest + ", because " + reason + "; move it before rows are added without an id");
    }

    /** Commits a part of a resumable load, and begins the next. */
    void commitPart(Transaction transaction, TableLoad load) {
        load.dialect().commitLazily(transaction.session());
        beforeCommit(transaction.session(), load, LoadRecord.Status.RUNNING);
        transaction.commit();
        afterCommit(transaction.session(), load, false);
        transaction.begin();
    }

    /**
     * Records a failure after the rollback, and gives what the load has come to. The rejects are kept to show why, unless the
     * load will find them again when it goes on, or they are in the ledger already.
     */
    Loads.Progress failed(Session session, TableLoad load, String error) {
        Counts counts = load.tally().counts();
        boolean partial = load.committed.committed() > 0;
        Loads.Progress progress = partial
                ? load.committed
                : new Loads.Progress(
                        new Counts(counts.read(), 0, counts.skipped(), counts.filtered(), counts.rejected()),
                        0,
                        0,
                        0,
                        List.of());
        if (load.id > 0
                && new Loads(ledger, session)
                        .save(
                                load.id,
                                load.committed.committed(),
                                LoadRecord.Status.FAILED,
                                progress,
                                load.storedSpec(),
                                error)
                && !partial
                && load.work.replayOf() == null) {
            Sql.attempt(
                    session,
                    () -> RejectWriter.write(
                            ledger,
                            session,
                            load.id,
                            load.table.label(),
                            load.tally().setAside.rejects()));
        }
        return progress;
    }
}
