package dev.tableload.internal.engine;

import dev.tableload.internal.db.Sql;
import dev.tableload.internal.ledger.LedgerSchema;
import dev.tableload.internal.read.Inputs;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs loads, jobs and replays against a database. */
public final class Engine {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final LedgerSchema ledger;

    public Engine(LedgerSchema ledger) {
        this.ledger = ledger;
    }

    /** On a borrowed connection, the loads are part of its owner's transaction. */
    public List<LoadReport> run(Job job, LoadListener listener, @Nullable Connection borrowed) {
        boolean dryRun = job.dryRun();
        if (borrowed != null
                && job.loads().stream().anyMatch(spec -> spec.writing().resumable())) {
            throw new LoadException("a load inside a migration cannot be resumable");
        }
        try (Inputs inputs = new Inputs()) {
            List<FileWork> works =
                    job.loads().stream().map(spec -> new FileWork(spec, inputs)).toList();
            if (job.migrations() != null) {
                UserMigrations.run(ledger.database(), job.migrations(), job.baseline(), dryRun);
            }
            return works.isEmpty()
                    ? List.of()
                    : attempts(works, new Attempt.Setting(ledger, borrowed, listener, dryRun));
        }
    }

    public List<LoadReport> replay(
            RejectQuery query, boolean force, Consumer<LoadSpec.Builder> overrides, LoadListener listener) {
        List<ReplayWork> works = ReplayWork.of(ledger, query, force, overrides);
        try {
            return works.isEmpty()
                    ? List.of()
                    : attempts(
                            works,
                            new Attempt.Setting(
                                    ledger,
                                    null,
                                    listener,
                                    works.get(0).spec().writing().dryRun()));
        } finally {
            works.forEach(ReplayWork::close);
        }
    }

    /** A resumable load goes on after a lost connection, for as long as it gets one again within a minute. */
    private List<LoadReport> attempts(List<? extends Work> works, Attempt.Setting setting) {
        boolean resumable = works.get(0).spec().writing().resumable() && !setting.dryRun();
        boolean keepIndexes = false;
        long id = 0;
        long committed = -1;
        long deadline = 0;
        while (true) {
            Attempt attempt = new Attempt(setting, keepIndexes);
            try (attempt) {
                return attempt.run(works, id);
            } catch (Attempt.Again again) {
                keepIndexes = again.keepIndexes;
            } catch (RuntimeException e) {
                id = Math.max(id, attempt.firstId());
                long reached = e instanceof LoadFailedException failed
                        ? failed.report().counts().read()
                        : 0;
                if (reached > committed) {
                    committed = reached;
                    deadline = System.nanoTime() + PATIENCE.toNanos();
                }
                if (!resumable
                        || id == 0
                        || !Sql.isConnectionLoss(e)
                        || System.nanoTime() > deadline
                        || setting.listener().cancelled()) {
                    throw ledger.database().failure(e);
                }
                LockSupport.parkNanos(250_000_000);
            }
        }
    }
}
