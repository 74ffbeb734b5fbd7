package dev.tableload.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.plan.SourcePlan;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.step.Errands;
import dev.tableload.row.LoadException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a source's converted batches in order. Workers take turns to find the next records' boundaries, and do all the
 * rest side by side. A source that fits into one batch starts no thread.
 */
public final class Pipeline implements AutoCloseable {
    /** Small enough for a batch to stay in the processor's cache. */
    public static final int BATCH_BYTES = 1 << 19;

    private static final int FIRST_BYTES = 1 << 16;
    private static final long MOST_AHEAD_BYTES = 8 << 20;

    /** A batch on its way; {@code turn} completes when the stateful stages are through with it. */
    private record Ticket(
            CompletableFuture<Optional<Batch>> result, CompletableFuture<Boolean> turn, int bytes, double progress) {}

    private final SpareBatches spares = new SpareBatches();
    private final PlannedSource source;
    private final SourcePlan plan;
    private final Function<Batch, Runnable> converted;
    private final Consumer<Batch> prepare;
    private final IntSupplier batchBytes;
    private final RecordReader reader;
    private final Object reading = new Object();
    private final Deque<Ticket> ahead = new ArrayDeque<>();

    private final List<Thread> workers = new ArrayList<>();
    private final LongAdder busyNanos = new LongAdder();
    private final long resumeAt;
    private final Errands errands;
    private final boolean rowByRow;
    private final int workerCount = Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors() - 1));
    private CompletableFuture<Boolean> lastTurn = CompletableFuture.completedFuture(true);
    private long position;
    private long aheadBytes;
    private int nextBytes = FIRST_BYTES;
    private double progress;
    private volatile boolean ended;

    /**
     * The workers call {@code converted} before a batch's steps, and what it gives and {@code prepare} after them. The first {@code resumeAt}
     * records are not given; they only pass through the stateful stages again. With {@code rowByRow}, a record is converted only when it is asked for.
     */
    public Pipeline(
            PlannedSource source,
            Function<Batch, Runnable> converted,
            Consumer<Batch> prepare,
            IntSupplier batchBytes,
            long resumeAt,
            Errands errands,
            boolean rowByRow) {
        this.errands = errands;
        this.rowByRow = rowByRow;
        this.source = source;
        this.plan = source.plan;
        this.converted = converted;
        this.prepare = prepare;
        this.batchBytes = batchBytes;
        this.resumeAt = resumeAt;
        this.reader = source.source.open();
    }

    /** The next batch, or null at the end. */
    @Nullable
    public Batch next() {
        while (true) {
            if (workers.isEmpty()) {
                produce(!rowByRow);
            }
            Ticket ticket = take();
            progress = Math.max(progress, ticket.progress);
            errands.serveUntil(ticket.result);
            Batch batch;
            try {
                batch = ticket.result.join().orElse(null);
            } catch (CompletionException e) {
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw (RuntimeException) requireNonNull(e.getCause());
            }
            if (batch == null || batch.position >= resumeAt) {
                return batch;
            }
            spares.add(batch);
        }
    }

    private synchronized Ticket take() {
        while (ahead.isEmpty()) {
            await();
        }
        Ticket ticket = ahead.removeFirst();
        aheadBytes -= ticket.bytes;
        notifyAll();
        return ticket;
    }

    private synchronized void awaitRoom() {
        while (!ended && (ahead.size() >= 2 * workerCount + 6 || aheadBytes >= MOST_AHEAD_BYTES)) {
            await();
        }
    }

    private synchronized void enqueue(Ticket ticket) {
        ahead.addLast(ticket);
        aheadBytes += ticket.bytes;
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    private synchronized void await() {
        try {
            wait();
        } catch (InterruptedException e) {
            throw new LoadException("the load was interrupted", e);
        }
    }

    private void produce(boolean mayStartWorkers) {
        CompletableFuture<Optional<Batch>> result = new CompletableFuture<>();
        CompletableFuture<Boolean> turn = new CompletableFuture<>();
        CompletableFuture<Boolean> earlier;
        Batch batch;
        synchronized (reading) {
            awaitRoom();
            if (ended) {
                return;
            }
            earlier = lastTurn;
            lastTurn = turn;
            batch = read(result);
            ended |= batch == null;
            enqueue(new Ticket(
                    result, turn, batch == null ? 0 : batch.records.bytes.size, batch == null ? 1 : reader.progress()));
            if (batch != null && mayStartWorkers && reader.progress() < 1) {
                startWorkers();
            }
        }
        if (batch != null) {
            convert(batch, earlier, turn, result);
        }
    }

    private @Nullable Batch read(CompletableFuture<Optional<Batch>> result) {
        try {
            Batch batch = Objects.requireNonNullElseGet(spares.take(), () -> BatchOrigin.newBatch(source, spares));
            // The first batches are small, so that the database has work at once.
            int bytes = Math.min(nextBytes, batchBytes.getAsInt());
            nextBytes = 2 * bytes;
            long rows = position < resumeAt
                    ? Math.min(resumeAt - position, source.batchRows(bytes))
                    : rowByRow ? 1 : source.batchRows(bytes);
            if (reader.fill(batch.records, (int) rows, bytes)) {
                batch.position = position;
                position += batch.size();
                return batch;
            }
            result.complete(Optional.empty());
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
        return null;
    }

    private void convert(
            Batch batch,
            CompletableFuture<Boolean> earlier,
            CompletableFuture<Boolean> turn,
            CompletableFuture<Optional<Batch>> result) {
        long start = System.nanoTime();
        try {
            if (batch.position >= resumeAt || plan.isStateful()) {
                source.convert(batch);
                Runnable afterSteps = converted.apply(batch);
                plan.run(batch, stages -> {
                    if (!earlier.join()) {
                        throw new LoadException("an earlier batch failed");
                    }
                    stages.run();
                    turn.complete(true);
                });
                afterSteps.run();
            }
            if (batch.position >= resumeAt) {
                prepare.accept(batch);
                BatchOrigin.of(batch).describeAhead();
            }
            result.complete(Optional.of(batch));
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
        turn.complete(false);
        busyNanos.add(System.nanoTime() - start);
    }

    private void startWorkers() {
        for (int i = 0; i < workerCount; i++) {
            Thread worker = new Thread(
                    () -> {
                        while (!ended) {
                            produce(false);
                        }
                    },
                    "tableload-convert-" + i);
            worker.setDaemon(true);
            workers.add(worker);
            worker.start();
        }
    }

    /** The share of the source up to the end of the latest batch. */
    public double progress() {
        return progress;
    }

    /** The records read in all, once the end has been given. */
    public long records() {
        synchronized (reading) {
            return position;
        }
    }

    /** The time that converting has taken, on all threads together. */
    public long busyNanos() {
        return busyNanos.sum();
    }

    /** Waits for the workers, so that none of the user's code runs after a load has returned. */
    @Override
    public void close() {
        synchronized (this) {
            ended = true;
            notifyAll();
        }
        errands.close();
        try (reader) {
            for (Thread worker : workers) {
                worker.join();
            }
            spares.close();
            plan.finish();
        } catch (InterruptedException e) {
            throw new LoadException("the load was interrupted", e);
        }
    }
}
