package dev.tableload.internal.engine;

import dev.tableload.internal.commit.UnitOfWork;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import java.util.List;

/** One attempt at some loads that commit together. */
final class JobRun {
    /** How an attempt ended, if it did not fail. */
    sealed interface Result {}

    /** The reports are in the order in which the tables were loaded. */
    record Done(List<LoadReport> reports) implements Result {}

    /** The attempt left nothing behind, and another should be made. */
    enum Retry implements Result {
        /** Another run of the same load got in the way. */
        AFTER_TWIN,
        /** An index or key could not be built after the rows. In place, it will reject just the rows that break it. */
        KEEPING_INDEXES
    }

    private final LedgerSchema ledger;
    private final UnitOfWork work;
    private final NewTables created;
    private final RejectsFiles files = new RejectsFiles();
    private final boolean keepIndexes;
    private boolean leavesNoTrace = true;

    JobRun(LedgerSchema ledger, UnitOfWork work, boolean keepIndexes) {
        this.ledger = ledger;
        this.work = work;
        this.created = new NewTables(ledger.database());
        this.keepIndexes = keepIndexes;
    }

    /** {@code earlierId} is this same load's id from before a lost connection, or 0. */
    Result run(List<Task> tasks, LoadListener listener, long earlierId) {
        try (work;
                files;
                PlannedJob planned = PlannedJob.of(tasks, ledger, work); // writes nothing
                AdmittedJob admitted = AdmittedJob.of(
                        planned, ledger, work, listener, earlierId)) { // fresh, resumed or loaded already
            files.open(admitted.loads());
            Ending ending = new Ending(ledger.database(), work, admitted, created, files);
            leavesNoTrace = false;
            try {
                return write(admitted, ending);
            } catch (RuntimeException | OutOfMemoryError e) {
                leavesNoTrace = ending.hasRefused();
                throw ending.failed(e);
            }
        }
    }

    /** After an exception: whether the job was refused, so that the ledger has no entry for it. */
    boolean wasRefused() {
        return leavesNoTrace;
    }

    private Result write(AdmittedJob admitted, Ending ending) {
        admitted.enter(work);
        created.beforeTransaction(admitted.loads());
        Transaction transaction = work.begin();
        if (!admitted.claim(work, transaction.session())) {
            return ending.retry(Retry.AFTER_TWIN);
        }
        PreparedJob tables = PreparedJob.of(transaction, ledger, admitted.loads(), created); // create, order, clear
        Repeats repeats = new Repeats(tables.loads(), admitted, ledger.on(transaction.session()));
        if (work.commitsInParts()) {
            repeats.readAhead().ifPresent(ending::refuse);
        }
        for (LoadAccount load : tables.loads()) {
            if (!tables.fill(load, work, keepIndexes)) {
                return ending.retry(Retry.KEEPING_INDEXES);
            }
        }
        tables.conclude(); // removals, expectations, deferred keys
        repeats.verdict().ifPresent(ending::refuse);
        files.write(ledger.on(transaction.session()), tables.loads());
        return ending.finished(
                tables.loads(),
                work.finish(tables.loads().stream().map(LoadAccount::last).toList()));
    }
}
