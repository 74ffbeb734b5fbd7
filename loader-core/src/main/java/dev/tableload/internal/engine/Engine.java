package dev.tableload.internal.engine;

import dev.tableload.internal.commit.Lent;
import dev.tableload.internal.commit.UnitOfWork;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.repair.NewRejects;
import dev.tableload.internal.ledger.repair.Replay;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.query.QueryDataset;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.file.FileDataset;
import dev.tableload.internal.source.objects.ObjectDataset;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs loads, jobs and replays against a database. */
public final class Engine {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final LedgerSchema ledger;

    public Engine(LedgerSchema ledger) {
        this.ledger = ledger;
    }

    /** On a borrowed connection, the loads are part of its owner's transaction. */
    public List<LoadReport> run(Job job, LoadListener listener, @Nullable Lent borrowed) {
        if (borrowed != null && (job.migrations() != null || job.migrate() != null)) {
            throw new LoadException(
                    "a job's migrations commit, so they cannot run inside the caller's transaction; run them first, in a job of their own");
        }
        Consumer<LoadException> refused = borrowed == null ? new Refusals(ledger, job)::record : refusal -> {};
        List<Task> tasks = new ArrayList<>();
        try {
            try {
                job.loads()
                        .forEach(spec -> tasks.add(new Task(
                                spec, datasetOf(spec, listener, FileDataset::startFingerprints), new NewRejects())));
            } catch (LoadException e) {
                refused.accept(e);
                throw e;
            }
            if (job.migrations() != null) {
                UserMigrations.run(ledger.database(), job.migrations(), job.baseline(), job.dryRun());
            }
            return tasks.isEmpty()
                    ? List.of()
                    : attempts(
                            tasks,
                            listener,
                            () -> UnitOfWork.of(ledger, tasks.get(0).spec(), job.dryRun(), borrowed),
                            refused);
        } finally {
            tasks.forEach(task -> task.dataset().close());
        }
    }

    /** Runs loads whose datasets the caller has made, and will close. */
    public List<LoadReport> run(List<Task> tasks, LoadListener listener, @Nullable Lent borrowed) {
        return attempts(
                tasks, listener, () -> UnitOfWork.of(ledger, tasks.get(0).spec(), false, borrowed), refusal -> {});
    }

    /** Runs one load, whose dataset the caller has made, in the caller's own way to commit. */
    public LoadReport run(Task task, LoadListener listener, Supplier<UnitOfWork> commits) {
        return attempts(List.of(task), listener, commits, refusal -> {}).get(0);
    }

    /** The dataset for a spec's kind of source. {@code forFiles} sees one of files first. */
    static Dataset datasetOf(LoadSpec spec, LoadListener listener, UnaryOperator<FileDataset> forFiles) {
        for (Source source : spec.sources()) {
            if (source instanceof Source.FromQuery query) {
                if (spec.sources().size() > 1) {
                    throw new LoadException("a query must be its load's only source; make a job of several loads");
                }
                return new QueryDataset(query);
            }
        }
        if (!spec.sources().isEmpty() && spec.sources().stream().allMatch(Source.FromObjects.class::isInstance)) {
            return new ObjectDataset(
                    spec.sources().stream().map(Source.FromObjects.class::cast).toList());
        }
        return forFiles.apply(new FileDataset(spec, listener));
    }

    public List<LoadReport> replay(
            RejectQuery query,
            boolean force,
            Consumer<LoadSpec.Builder> overrides,
            LoadListener listener,
            @Nullable Lent borrowed) {
        int version = look(borrowed, ledger::version);
        if (version == 0) {
            return List.of();
        }
        ledger.migrateFrom(version);
        List<Replay> replays = look(borrowed, session -> Replay.of(ledger.on(session), query, force, overrides));
        try {
            List<Task> tasks = replays.stream()
                    .map(replay -> new Task(replay.spec(), replay, replay))
                    .toList();
            return tasks.isEmpty()
                    ? List.of()
                    : attempts(
                            tasks,
                            listener,
                            () -> UnitOfWork.of(
                                    ledger,
                                    tasks.get(0).spec(),
                                    tasks.get(0).spec().writing().dryRun(),
                                    borrowed),
                            refusal -> {});
        } finally {
            replays.forEach(Replay::close);
        }
    }

    /** Reads the ledger as the replay's transaction will see it. */
    private <T> T look(@Nullable Lent borrowed, Function<Session, T> work) {
        return borrowed == null
                ? ledger.database().with(work)
                : ledger.database().within(borrowed.connection(), work);
    }

    /** A load that commits in parts goes on after a lost connection, for as long as it gets one again within a minute. */
    private List<LoadReport> attempts(
            List<Task> tasks, LoadListener listener, Supplier<UnitOfWork> commits, Consumer<LoadException> refused) {
        boolean keepIndexes = false;
        long id = 0;
        long furthest = -1;
        long deadline = 0;
        while (true) {
            UnitOfWork work = commits.get();
            JobRun attempt = new JobRun(ledger, work, keepIndexes);
            try {
                JobRun.Result result = attempt.run(tasks, listener, id);
                if (result instanceof JobRun.Done done) {
                    return done.reports();
                }
                keepIndexes |= result == JobRun.Retry.KEEPING_INDEXES;
            } catch (RuntimeException e) {
                if (e instanceof LoadFailedException failed
                        && failed.report().counts().read() > furthest) {
                    id = Math.max(id, failed.report().id());
                    furthest = failed.report().counts().read();
                    deadline = System.nanoTime() + PATIENCE.toNanos();
                }
                if (!work.commitsInParts()
                        || id == 0
                        || !ledger.database().dialect().errors().lostConnection(e)
                        || System.nanoTime() > deadline
                        || listener.cancelled()) {
                    LoadException failure = ledger.database().failure(e);
                    if (id == 0 && attempt.wasRefused()) {
                        refused.accept(failure);
                    }
                    throw failure;
                }
                LockSupport.parkNanos(250_000_000);
            }
        }
    }
}
