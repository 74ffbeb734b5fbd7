package dev.tableload.internal.engine;

import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.ledger.StoredSpec;
import dev.tableload.internal.plan.Plan;
import dev.tableload.internal.plan.Planner;
import dev.tableload.internal.plan.Subject;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.text.Values;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spec.Writing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One load in progress: its table, its plans, and the account of its records. */
final class TableLoad implements AutoCloseable {
    final Work work;
    final Subject subject;
    final Writing writing;
    final List<String> notes = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();

    Table table;
    /** The sources that are to be written; those that are in the table already are taken out. */
    List<Plan> plans = List.of();
    /** Its id in the ledger, or 0. */
    long id;
    /** What the ledger has of it. */
    Loads.Progress committed = Loads.Progress.NONE;
    /** While set, the listener hears of a record only once that is sure not to be read again. */
    boolean holdsBackNews;

    /** In a job of several loads, the time that this one's rows took. */
    @Nullable
    Duration ownTime;

    private final Dialect dialect;
    private final Plugins plugins;
    private final LoadListener listener;
    private final long startNanos = System.nanoTime();
    private Tally tally;
    private @Nullable Monitor monitor;
    private int sourcesDone;
    private long convertNanos;

    TableLoad(Work work, Function<Plugins, Subject> open, Dialect dialect, LoadListener listener) {
        this.work = work;
        this.writing = work.spec().writing();
        this.dialect = dialect;
        this.listener = listener;
        this.plugins = new Plugins(work.spec().plugins());
        this.subject = open.apply(plugins);
        this.table = subject.table();
        this.tally = newTally();
    }

    /** Plans against the table as it is now. */
    void plan(Session session, Table current) {
        table = current;
        Planner planner = new Planner(table, plugins, Planner.constantDefaults(session, dialect, table));
        List<RecordSource> sources = plans.isEmpty()
                ? subject.sources()
                : plans.stream().map(plan -> plan.source).toList();
        plans = sources.stream()
                .map(source -> planner.plan(source, work.specFor(source)))
                .toList();
    }

    Dialect dialect() {
        return dialect;
    }

    Tally tally() {
        return tally;
    }

    /** Goes on from what the ledger has. */
    void resumeFrom(Loads.Progress progress) {
        committed = progress;
        tally.close();
        tally = newTally();
    }

    private Tally newTally() {
        return new Tally(committed, writing.keepFiltered() || work.replayOf() != null, reject -> {
            if (!holdsBackNews) {
                tell(reject);
            }
            checkLimit(writing.maxRejects(), tally.counts(), reject);
        });
    }

    private void tell(StoredReject reject) {
        if (listener.wantsRecords()) {
            listener.setAside(reject.toReject(id, table.label(), Reject.Status.OPEN));
        }
    }

    /** Tells the listener of the records that were held back. */
    void tellAll() {
        if (holdsBackNews && listener.wantsRecords()) {
            tally.setAside.rejects().forEach(this::tell);
        }
    }

    /** Whether so many more rejects would be over a fixed limit. */
    boolean wouldExceedLimit(long more) {
        RejectLimit limit = writing.maxRejects();
        return limit != null && !limit.percent() && tally.counts().rejected() + more > limit.allowedAmong(0);
    }

    /** A number is checked at each reject, and a share only at the end, when there is no {@code latest}. */
    static void checkLimit(@Nullable RejectLimit limit, Counts counts, @Nullable StoredReject latest) {
        if (limit != null
                && (latest == null || !limit.percent())
                && counts.rejected() > limit.allowedAmong(counts.read())) {
            throw new LoadException(
                    "there " + (counts.rejected() == 1 ? "is " : "are ") + Values.count(counts.rejected(), "reject")
                            + (latest == null ? "" : " by " + latest.source() + ":" + latest.line())
                            + ", more than --max-rejects " + limit + " allows; mend the cause, or raise the limit");
        }
    }

    /** Reports the share of the current source that is done, and stops here if the listener says so. */
    void progress(double done) {
        if (monitor == null) {
            monitor = new Monitor(table.label(), plans);
        }
        monitor.show(tally.counts());
        double share = (sourcesDone + done) / plans.size();
        if (share > 0.25 && id > 0) {
            work.underWay();
        }
        listener.progress(table.label(), tally.counts(), share);
        if (listener.cancelled()) {
            throw new LoadException("the load was stopped");
        }
    }

    /** The plan at this place, whose source is the one that progress is about from now on. */
    Plan beginSource(int place) {
        sourcesDone = place;
        return plans.get(place);
    }

    void converted(long nanos) {
        convertNanos += nanos;
    }

    /** What must hold before the last commit. */
    void checkOutcome() {
        tally.check();
        Counts counts = tally.counts();
        checkLimit(writing.maxRejects(), counts, null);
        // Its rejects would be rows that the table had, and lost.
        if (writing.mode() == Mode.REPLACE && writing.maxRejects() == null && counts.rejected() > 0) {
            throw new LoadException("the replace has " + Values.count(counts.rejected(), "reject")
                    + ", and allows none unless --max-rejects is given");
        }
        if (work.replayOf() == null && counts.read() > 0 && counts.rejected() == counts.read()) {
            throw new LoadException(
                    "every record was rejected; see whether their reasons name an option, and that this is the right file for "
                            + table.label());
        }
        if (writing.mode() == Mode.REPLACE && counts.loaded() == 0) {
            throw new LoadException(
                    "no row would be loaded, so the replace would only empty " + table.label() + "; check the file");
        }
    }

    /** Its files. A resumable load must know them wholly before its first commit, and so from the start. */
    List<Loads.Origin> origins(Predicate<String> enough) {
        return plans.stream()
                .map(plan -> new Loads.Origin(
                        plan.source.name(),
                        work.fingerprint(plan.source, enough.and(beginning -> !writing.resumable())),
                        plan.firstRecord()))
                .toList();
    }

    Loads.Start start(boolean tableEmpty, List<Loads.Origin> origins) {
        return new Loads.Start(
                table.label(),
                origins,
                writing.mode(),
                StoredSpec.settingsHash(work.spec()),
                tableEmpty || writing.mode() == Mode.REPLACE,
                work.replayOf());
    }

    String storedSpec() {
        return StoredSpec.write(
                work.spec(),
                table.name(),
                plans.stream()
                        .map(plan -> StoredSpec.describe(plan.source, plan.spelling, plan.headers()))
                        .toList());
    }

    LoadReport report(LoadReport.Outcome outcome, Loads.Progress progress) {
        Duration time = ownTime != null ? ownTime : Duration.ofNanos(System.nanoTime() - startNanos);
        List<String> all = new ArrayList<>(notes);
        // Without upkeep, the server needs about three times as long as converting does.
        if (table.is(Table.Trait.HAS_UPKEEP)
                && !writing.exclusive()
                && !writing.resumable()
                && subject.toCreate() == null
                && writing.mode() != Mode.UPSERT
                && time.toSeconds() >= 5
                && time.toNanos() > 8 * convertNanos) {
            all.add("most of the time went to the database, which keeps up " + table.label()
                    + "'s indexes and keys row by row; --exclusive builds them afterwards, but locks the table");
        }
        return Reports.of(id, outcome, table.label(), progress, time, tally, plans, all, warnings);
    }

    @Override
    public void close() {
        tally.close();
        plugins.close();
        if (monitor != null) {
            monitor.close();
        }
    }
}
