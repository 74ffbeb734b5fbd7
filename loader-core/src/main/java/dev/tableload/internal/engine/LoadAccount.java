package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.commit.Checkpoint;
import dev.tableload.internal.commit.Remarks;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.engine.report.Monitor;
import dev.tableload.internal.engine.report.Reports;
import dev.tableload.internal.engine.report.Timing;
import dev.tableload.internal.feed.RunningFeed;
import dev.tableload.internal.ledger.admission.RepeatGuard;
import dev.tableload.internal.ledger.store.Progress;
import dev.tableload.internal.ledger.store.RejectKeeper;
import dev.tableload.internal.source.Fingerprint;
import dev.tableload.internal.table.Table;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.spec.Mode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One load while it runs: its plan, its place in the ledger, and the account of its records. */
final class LoadAccount implements AutoCloseable {
    private final RejectKeeper keeper;
    private final LoadListener listener;
    private final Remarks remarks = new Remarks();
    private final Timing timing;
    private final Monitor monitor;
    private PlannedLoad plan;
    private long id;
    private Progress committed = Progress.NONE;
    private Tally tally;
    private @Nullable RepeatGuard guard;
    private @Nullable RunningFeed feed;

    /** While set, the listener hears of a record only once that is sure not to be read again. */
    private boolean holdsBackNews;

    LoadAccount(PlannedLoad plan, RejectKeeper keeper, LoadListener listener, long startNanos) {
        this.plan = plan;
        this.keeper = keeper;
        this.listener = listener;
        this.timing = new Timing(startNanos);
        this.monitor = new Monitor(plan.table().label());
        this.tally = new Tally(committed, this::setAside);
    }

    PlannedLoad plan() {
        return plan;
    }

    Table table() {
        return plan.table();
    }

    /** Its id in the ledger, or 0. */
    long id() {
        return id;
    }

    /** What the ledger has of it. */
    Progress committed() {
        return committed;
    }

    Tally tally() {
        return tally;
    }

    Remarks remarks() {
        return remarks;
    }

    Timing timing() {
        return timing;
    }

    RejectKeeper keeper() {
        return keeper;
    }

    boolean isReplay() {
        return keeper.replayOf() != null;
    }

    void entered(long loadId) {
        id = loadId;
    }

    void replan(Table current, TableFinder tables) {
        plan = plan.replan(current, tables);
    }

    /** Goes on from what an earlier run has committed. */
    void resumeFrom(Progress progress) {
        committed = progress;
        tally = new Tally(progress, this::setAside);
        if (progress.committed() > 0) {
            remarks.note("went on after record " + progress.committed());
        }
    }

    /** From now on its checkpoints have this guard's samples. */
    void guardedBy(RepeatGuard own) {
        guard = own;
    }

    RepeatGuard guard() {
        return requireNonNull(guard);
    }

    /** Resolves its lookups, and what a sync needs, once all of the job's tables exist. */
    void openFeed(TableFinder tables) {
        feed = new RunningFeed(tables, plan.sources().get(0), plan.lookups(), removes());
    }

    RunningFeed feed() {
        return requireNonNull(feed);
    }

    /** A replay has only some of a sync's records, and so has a file of rejects. They remove nothing. */
    boolean removes() {
        return plan.writing().mode() == Mode.SYNC && !isReplay() && !plan.readsRejectsFile();
    }

    void holdBackNews() {
        holdsBackNews = true;
    }

    private void setAside(StoredReject reject) {
        if (!holdsBackNews) {
            tell(reject);
        }
        Optional.ofNullable(feed).ifPresent(running -> running.requireKnownKey(reject));
        Limits.checkRejects(plan.writing().maxRejects(), tally.counts(), reject);
    }

    private void tell(StoredReject reject) {
        if (listener.wantsRecords()) {
            listener.setAside(reject.toReject(id, table().label()));
        }
    }

    /** Tells the listener of the records that were held back, and lets go of all that were set aside. */
    void releaseRejects() {
        if (holdsBackNews && listener.wantsRecords()) {
            tally.setAside().rejects().forEach(this::tell);
        }
        tally.setAside().close();
    }

    /** Reports the share that is done. False if the listener wants the load stopped. */
    boolean progress(double share) {
        monitor.show(tally.counts(), plan.sources());
        // By now the load is past its slow start, and can spare the time.
        if (share > 0.25 && id > 0 && timing.passesItsStart()) {
            plan.sources()
                    .forEach(source -> plan.dataset().fingerprint(source.source).ifPresent(Fingerprint::prefetch));
        }
        listener.progress(table().label(), tally.counts(), share);
        return !listener.cancelled();
    }

    /** Its state for a commit in the middle. */
    Checkpoint part() {
        tally.check();
        return checkpoint(tally.progress(), guard().hasSamples() ? identity() : null);
    }

    /** Its state for the last commit. */
    Checkpoint last() {
        return checkpoint(tally.progress(), id == 0 ? null : identity());
    }

    private Checkpoint.Identity identity() {
        return new Checkpoint.Identity(plan.origins(beginning -> false), guard().samples());
    }

    /** Its state after a rollback. */
    Checkpoint failed() {
        return checkpoint(
                committed.committed() > 0 ? committed : tally.progress().undone(), null);
    }

    private Checkpoint checkpoint(Progress progress, Checkpoint.@Nullable Identity identity) {
        return new Checkpoint(
                id,
                table(),
                committed.committed(),
                progress,
                plan.storedSpec(),
                keeper,
                tally.setAside(),
                tally.ids(),
                identity,
                remarks);
    }

    /** A checkpoint of all that is counted so far has been committed. */
    void wasCommitted() {
        committed = tally.progress();
        releaseRejects();
    }

    LoadReport report(LoadReport.Outcome outcome, long loadId, Progress progress) {
        return Reports.of(
                loadId,
                outcome,
                plan,
                progress,
                timing,
                new Reports.Findings(tally.reasons(), tally.examples(), remarks.notes(), remarks.warnings()));
    }

    @Override
    public void close() {
        tally.close();
        monitor.close();
        Optional.ofNullable(feed).ifPresent(RunningFeed::close);
    }
}
