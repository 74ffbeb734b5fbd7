package dev.tableload.internal.engine;

import dev.tableload.internal.commit.Checkpoint;
import dev.tableload.internal.commit.CommitResult;
import dev.tableload.internal.commit.UnitOfWork;
import dev.tableload.internal.database.Database;
import dev.tableload.internal.ledger.store.Progress;
import dev.tableload.internal.text.Values;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadReport;
import dev.tableload.row.LoadException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The ways in which an attempt ends, each with what it leaves in the ledger and what it tells the user. */
final class Ending {
    private final Database database;
    private final UnitOfWork work;
    private final AdmittedJob admitted;
    private final NewTables created;
    private final RejectsFiles files;

    /** Whether the ledger has the attempt's end already, so that an exception needs no more than to be passed on. */
    private boolean settled;

    private boolean refused;

    Ending(Database database, UnitOfWork work, AdmittedJob admitted, NewTables created, RejectsFiles files) {
        this.files = files;
        this.database = database;
        this.work = work;
        this.admitted = admitted;
        this.created = created;
    }

    JobRun.Retry retry(JobRun.Retry reason) {
        work.withdraw(admitted.freshIds());
        return reason;
    }

    /** Throws a refusal that took the rows to find. It ends like one before the start, with no rejects kept. */
    void refuse(LoadException refusal) {
        work.withdraw(admitted.freshIds());
        settled = true;
        created.drop();
        refused = true;
        throw refusal;
    }

    boolean hasRefused() {
        return refused;
    }

    JobRun.Done finished(List<LoadAccount> loads, CommitResult result) {
        settled = true;
        if (result instanceof CommitResult.Unknown unknown) {
            LoadAccount first = loads.get(0);
            LoadException failure = database.failure(unknown.cause());
            throw new LoadFailedException(
                    failure.finding() + "\nIt is not known whether the commit went through; "
                            + (first.id() == 0 ? "look at the table." : "\"tableload loads\" will show it.")
                            + files.keep(),
                    first.report(LoadReport.Outcome.FAILED, first.id(), first.committed()),
                    failure);
        }
        boolean kept = result instanceof CommitResult.Committed;
        if (!kept) {
            created.drop();
        }
        try {
            files.handOver(kept ? loads : List.of());
            loads.forEach(LoadAccount::releaseRejects);
        } catch (RuntimeException e) {
            throw kept
                    ? new LoadException(database.failure(e).finding() + "\nThe rows were committed before that", e)
                    : e;
        }
        LoadReport.Outcome outcome = kept ? LoadReport.Outcome.SUCCEEDED : LoadReport.Outcome.DRY_RUN;
        return new JobRun.Done(Stream.concat(
                        admitted.idle().stream(),
                        loads.stream()
                                .map(load -> load.report(
                                        outcome, load.id(), load.tally().progress())))
                .toList());
    }

    /** Records a failure, and gives the exception to throw. */
    LoadException failed(Throwable error) {
        LoadException failure = error instanceof RuntimeException known
                ? database.failure(known)
                : new LoadException("Java ran out of memory; give it a larger heap (-Xmx)", error);
        List<LoadAccount> loads = admitted.loads();
        if (settled || loads.isEmpty() || error instanceof Checkpoint.Overtaken) {
            return failure;
        }
        Optional<LoadAccount> writing =
                loads.stream().filter(load -> load.timing().isWriting()).findFirst();
        LoadAccount culprit = writing.orElse(loads.get(0));
        String finding =
                (loads.size() > 1 && writing.isPresent() ? culprit.table().label() + ": " : "") + failure.finding();
        long id = culprit.id();
        try {
            work.close();
            for (LoadAccount load : loads) {
                long recorded = load.id() == 0 ? 0 : work.recordFailure(load.failed(), finding);
                id = load.equals(culprit) ? recorded : id;
            }
            created.drop();
        } catch (LoadException e) {
            // With the database gone, the next command that reads the ledger finds the load dead.
            failure.addSuppressed(e);
        }
        Progress progress = culprit.failed().progress();
        if (progress.committed() == 0) {
            culprit.releaseRejects();
        }
        return new LoadFailedException(
                finding + "\n"
                        + whatIsLeft(
                                progress,
                                loads.size() > 1 ? "any table" : culprit.table().label()),
                culprit.report(LoadReport.Outcome.FAILED, id, progress),
                failure);
    }

    private static String whatIsLeft(Progress progress, String table) {
        return progress.committed() == 0
                ? "Nothing was written to " + table + "."
                : "The first " + Values.count(progress.committed(), "record") + " are committed, with "
                        + Values.count(progress.counts().loaded(), "row") + " in " + table
                        + "; to go on, run the same command on the same files.";
    }
}
