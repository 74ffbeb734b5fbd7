package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Isolator;
import dev.tableload.internal.db.Rebuild;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.Written;
import dev.tableload.internal.plan.Plan;
import dev.tableload.row.Code;
import java.util.IdentityHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves the records of sources that have one target into the table, through one connection. */
final class Pump implements Isolator.Outcome, AutoCloseable {
    /** The memory for batches that share a savepoint. */
    static final long WINDOW_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 5, 64 << 20);

    private static final long PART_NANOS = 1_000_000_000;

    /** Where an unsettled batch came from, and how to give it back. */
    private record Origin(Plan plan, Consumer<Batch> recycle) {}

    private final TableLoad load;
    private final Isolator isolator;
    private final boolean mayReadAgain;
    private final IdentityHashMap<Batch, Origin> origins = new IdentityHashMap<>();
    /** The account of batches that were given back before their fate was known. */
    private Tally unconfirmed = Tally.scratch();

    private long partStart = System.nanoTime();
    private @Nullable WaitingRows waiting;
    private boolean writingWaiters;

    /** With {@code mayReadAgain}, any method may throw {@link Isolator.ReadAgain}. */
    Pump(Plan first, TableLoad load, Session session, @Nullable Rebuild dropped, boolean mayReadAgain) {

        this.load = load;
        this.mayReadAgain = mayReadAgain;
        Dialect dialect = load.dialect();
        this.isolator = new Isolator(
                session,
                dialect,
                first.target,
                dialect.inserter(session, first.target, first.spec.writing().method(), first.spelling.plain()),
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

    /**
     * Whether a source may go on in the statement that the last one left open. Waiting rows and sequences are dealt with
     * at the end of each source.
     */
    static boolean canFollow(Plan last, Plan next) {
        Table table = last.target.table();
        return last.target.equals(next.target)
                && table.selfReferences().isEmpty()
                && last.target.columns().stream().allMatch(column -> column.sequence() == null);
    }

    /** Gives the number of records in the source. {@code commitPart} is null unless the load is resumable. */
    long run(Plan plan, long resumeAt, @Nullable Runnable commitPart) {
        boolean eachBatch = plan.spec.writing().batchRows() != null;
        try (Pipeline batches = new Pipeline(
                plan,
                batch -> prepare(plan, batch, isolator::prepare),
                () -> (isolator.wantsLargeBatches() ? 6 : 1) * Pipeline.BATCH_BYTES,
                resumeAt)) {
            for (Batch batch; (batch = batches.next()) != null; ) {
                write(plan, batch, batches.spares::add, eachBatch);
                if (commitPart != null && (eachBatch || System.nanoTime() - partStart > PART_NANOS)) {
                    isolator.finish();
                    if (waiting == null) {
                        commitPart.run();
                    }
                    partStart = System.nanoTime();
                }
                load.progress(batches.progress());
            }
            load.converted(batches.busyNanos());
            return batches.records();
        }
    }

    /** Settles all that was given. */
    void finish() {
        isolator.finish();
        if (waiting != null) {
            writingWaiters = true;
            waiting.write(isolator, load.tally(), () -> load.progress(1));
        }
    }

    void expectRefusals() {
        isolator.expectRefusals();
    }

    /** With {@code settle}, or if the limit on rejects is at stake, the fate of the rows is known on return. */
    void write(Plan plan, Batch batch, Consumer<Batch> recycle, boolean settle) {
        origins.put(batch, new Origin(plan, recycle));
        isolator.add(batch, mayReadAgain && plan.isRepeatable());
        if (settle || load.wouldExceedLimit(isolator.pendingSetAside())) {
            isolator.flush();
        }
    }

    private void giveBack(Batch batch, Consumer<Plan> account) {
        Origin origin = requireNonNull(origins.remove(batch));
        account.accept(origin.plan);
        origin.recycle.accept(batch);
    }

    @Override
    public void settled(Batch batch) {
        if (writingWaiters) {
            requireNonNull(waiting).settled(batch, load.tally());
        } else {
            giveBack(batch, plan -> load.tally().settle(plan, batch));
        }
    }

    @Override
    public void forgotten(Batch batch) {
        giveBack(batch, plan -> unconfirmed.settle(plan, batch));
    }

    @Override
    public void expectReject(Batch batch, int row) {
        Origin origin = origins.get(batch);
        if (origin != null) {
            batch.described.put(row, origin.plan.describe(batch, row));
        }
    }

    @Override
    public void counted(Written written) {
        load.tally().count(written);
        load.tally().absorb(unconfirmed);
        unconfirmed = Tally.scratch();
    }

    @Override
    public void awaitsParent(Batch batch, int row) {
        giveBack(batch, plan -> {
            if (waiting == null) {
                waiting = new WaitingRows(plan);
            }
            load.tally().read(batch.size());
            waiting.add(batch, row, load.tally());
        });
    }

    @Override
    public void close() {
        isolator.abort();
        if (waiting != null) {
            waiting.close();
        }
    }
}
