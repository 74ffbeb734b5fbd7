package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Isolator;
import dev.tableload.internal.db.Rebuild;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Written;
import dev.tableload.internal.plan.Plan;
import dev.tableload.row.Code;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves one source's records into the table, through one connection. */
final class Pump implements Isolator.Outcome {
    /** The memory for batches that share a savepoint. */
    static final long WINDOW_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 5, 64 << 20);

    private static final long PART_NANOS = 1_000_000_000;

    private final Plan plan;
    private final TableLoad load;
    private final Isolator isolator;
    private @Nullable Pipeline pipeline;
    private @Nullable WaitingRows waiting;
    private boolean writingWaiters;

    Pump(Plan plan, TableLoad load, Session session, @Nullable Rebuild dropped) {
        this.plan = plan;
        this.load = load;
        Dialect dialect = load.dialect();
        this.isolator = new Isolator(
                session,
                dialect,
                plan.target,
                dialect.inserter(session, plan.target, plan.spec.writing().method(), plan.spelling.plain()),
                dropped,
                WINDOW_BYTES,
                this);
    }

    /** Work for the converting threads, so that the connection never waits for it. */
    static void prepare(Plan plan, Batch batch, Consumer<Batch> encode) {
        encode.accept(batch);
        for (int row = 0; batch.setAside > 0 && row < batch.size(); row++) {
            if (!batch.isLive(row)
                    && (plan.spec.writing().keepFiltered()
                            || batch.problems(row).get(0).code() != Code.FILTER)) {
                batch.described.put(row, plan.describe(batch, row));
            }
        }
    }

    /** Gives the number of records in the source. {@code commitPart} is null unless the load is resumable. */
    long run(long resumeAt, @Nullable Runnable commitPart) {
        boolean eachBatch = plan.spec.writing().batchRows() != null;
        try (Pipeline batches = new Pipeline(
                plan,
                batch -> prepare(plan, batch, isolator::prepare),
                () -> (isolator.wantsLargeBatches() ? 6 : 1) * Pipeline.BATCH_BYTES,
                resumeAt)) {
            pipeline = batches;
            long partStart = System.nanoTime();
            for (Batch batch; (batch = batches.next()) != null; ) {
                write(batch, eachBatch);
                if (commitPart != null && (eachBatch || System.nanoTime() - partStart > PART_NANOS)) {
                    isolator.finish();
                    if (waiting == null) {
                        commitPart.run();
                    }
                    partStart = System.nanoTime();
                }
                load.progress(batches.progress());
            }
            isolator.finish();
            if (waiting != null) {
                writingWaiters = true;
                waiting.write(isolator, load.tally(), () -> load.progress(1));
            }
            load.converted(batches.busyNanos());
            return batches.records();
        } finally {
            isolator.abort();
            if (waiting != null) {
                waiting.close();
            }
        }
    }

    void expectRefusals() {
        isolator.expectRefusals();
    }

    /** With {@code settle}, or if the limit on rejects is at stake, the fate of the rows is known on return. */
    void write(Batch batch, boolean settle) {
        isolator.add(batch);
        if (settle || load.wouldExceedLimit(isolator.pendingSetAside())) {
            isolator.flush();
        }
    }

    @Override
    public void settled(Batch batch) {
        if (writingWaiters) {
            requireNonNull(waiting).settled(batch, load.tally());
            return;
        }
        load.settle(plan, batch);
        if (pipeline != null) {
            pipeline.recycle(batch);
        }
    }

    @Override
    public void expectReject(Batch batch, int row) {
        batch.described.put(row, plan.describe(batch, row));
    }

    @Override
    public void counted(Written written) {
        load.tally().count(written);
    }

    @Override
    public void awaitsParent(Batch batch, int row) {
        if (waiting == null) {
            waiting = new WaitingRows(plan);
        }
        load.tally().read(batch.size());
        waiting.add(batch, row, load.tally());
        requireNonNull(pipeline).recycle(batch);
    }
}
