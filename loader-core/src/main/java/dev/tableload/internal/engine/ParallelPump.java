package dev.tableload.internal.engine;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.RowWriter;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.Transaction;
import dev.tableload.internal.db.Written;
import dev.tableload.internal.plan.Plan;
import dev.tableload.row.LoadException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a resumable load's parts through several connections, and commits them in order.
 *
 * <p>Each part is first written on a guess that nothing in it is refused. If that fails, or if it makes another session
 * wait, it rolls back and is written again in its turn. Commits out of order would let the wrong duplicate win, and
 * plain waiting for one's turn would be a deadlock that the database cannot see.
 */
final class ParallelPump implements AutoCloseable {
    private static final int POLL_MILLIS = 20;

    private record Part(
            Transaction transaction,
            List<Batch> batches,
            CountDownLatch turn,
            CompletableFuture<Optional<Written>> guess,
            double progress) {}

    private final Plan plan;
    private final TableLoad load;
    private final Dialect dialect;
    private final Deque<Transaction> idle = new ArrayDeque<>();
    private final Deque<Part> inFlight = new ArrayDeque<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "tableload-write");
        thread.setDaemon(true);
        return thread;
    });
    private final Supplier<Transaction> connect;
    private final Consumer<Transaction> commitPart;
    private int failedGuesses;
    private int partsWithoutGuess;

    ParallelPump(Plan plan, TableLoad load, Supplier<Transaction> connect, Consumer<Transaction> commitPart) {
        this.plan = plan;
        this.load = load;
        this.dialect = load.dialect();
        this.connect = connect;
        this.commitPart = commitPart;
    }

    /** Why the order of the rows matters too much for this, or null if it does not. */
    static @Nullable String obstacle(Plan plan, Dialect dialect) {
        Table table = plan.target.table();
        if (!dialect.allowsWriters()) {
            return "this database takes only one";
        }
        if (plan.target.key() != null) {
            return "the mode is " + plan.target.mode();
        }
        if (table.is(Table.Trait.REWRITES_ROWS)) {
            return table.label() + " has triggers or rules";
        }
        if (!table.selfReferences().isEmpty()) {
            return table.label() + " refers to itself";
        }
        return table.columns().stream()
                .filter(Column::drawsFromSequence)
                .findFirst()
                .map(column -> "a sequence numbers " + column.name())
                .orElse(null);
    }

    /** Gives the number of records in the source. */
    long run(long resumeAt) {
        int writers = plan.spec.writing().writers();
        idle.add(connect.get());
        RowWriter encoder = writer(idle.getFirst());
        try (Pipeline batches = new Pipeline(
                plan, batch -> Pump.prepare(plan, batch, encoder::prepare), () -> Pipeline.BATCH_BYTES, resumeAt)) {
            long partBytes = Pump.WINDOW_BYTES / 16;
            for (boolean more = true; more; partBytes = Math.min(2 * partBytes, Pump.WINDOW_BYTES / (writers + 1))) {
                List<Batch> part = new ArrayList<>();
                for (long bytes = 0;
                        more
                                && bytes < partBytes
                                && (part.isEmpty() || plan.spec.writing().batchRows() == null); ) {
                    Batch batch = batches.next();
                    more = batch != null;
                    if (batch != null) {
                        part.add(batch);
                        bytes += batch.footprint();
                    }
                }
                if (inFlight.size() == writers) {
                    commitOldest(batches);
                }
                if (!part.isEmpty()) {
                    start(part, batches.progress());
                }
            }
            while (!inFlight.isEmpty()) {
                commitOldest(batches);
            }
            return batches.records();
        }
    }

    private RowWriter writer(Transaction transaction) {
        return dialect.inserter(
                transaction.session(), plan.target, plan.spec.writing().method(), plan.spelling.plain());
    }

    private void start(List<Batch> batches, double progress) {
        Transaction transaction = idle.isEmpty() ? connect.get() : idle.removeFirst();
        CountDownLatch turn = new CountDownLatch(1);
        // Where guesses keep failing they only leave dead rows, so they are tried less and less often.
        boolean guess = partsWithoutGuess-- <= 0;
        inFlight.addLast(new Part(
                transaction,
                batches,
                turn,
                guess
                        ? CompletableFuture.supplyAsync(() -> guess(transaction, batches, turn), threads)
                        : CompletableFuture.completedFuture(Optional.empty()),
                progress));
    }

    /** Any failure only ends the guess: if it was not a row's fault, it comes again in the part's turn. */
    private Optional<Written> guess(Transaction transaction, List<Batch> batches, CountDownLatch turn) {
        RowWriter writer = writer(transaction);
        Written written = new Written();
        try {
            batches.forEach(writer::inspect);
            batches.forEach(batch -> writer.complete(batch, batch.liveRows()));
            batches.stream()
                    .filter(batch -> batch.setAside < batch.size())
                    .forEach(batch -> writer.send(batch, batch.liveRows(), written));
            writer.finish(written);
            while (!turn.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                if (dialect.blocksOthers(transaction.session())) {
                    throw new LoadException("in the way");
                }
            }
            return Optional.of(written);
        } catch (RuntimeException | InterruptedException e) {
            writer.abort();
            transaction.rollback();
            transaction.begin();
            return Optional.empty();
        }
    }

    private void commitOldest(Pipeline batches) {
        Part part = inFlight.getFirst();
        part.turn.countDown();
        Optional<Written> written = part.guess.join();
        if (written.isPresent()) {
            failedGuesses = 0;
            load.tally().count(written.get());
            part.batches.forEach(batch -> load.tally().settle(plan, batch));
        } else {
            partsWithoutGuess = partsWithoutGuess > 0 ? partsWithoutGuess : (1 << Math.min(failedGuesses++, 6)) - 1;
            writeInTurn(part);
        }
        commitPart.accept(part.transaction);
        idle.addLast(inFlight.removeFirst().transaction);
        part.batches.forEach(batches.spares::add);
        load.progress(part.progress);
    }

    /** Later guesses are ended first. Their rows would be in the way, and could make this part the victim of a deadlock. */
    private void writeInTurn(Part part) {
        List<Part> later = List.copyOf(inFlight).subList(1, inFlight.size());
        for (Part other : later) {
            if (!other.guess.isDone() || other.guess.join().isPresent()) {
                abandon(other);
            }
        }
        try (Pump pump = new Pump(plan, load, part.transaction.session(), null, false)) {
            pump.expectRefusals();
            part.batches.forEach(batch -> pump.write(plan, batch, done -> {}, true));
        }
    }

    private static void abandon(Part part) {
        part.turn.countDown();
        if (part.guess.join().isPresent()) {
            part.transaction.rollback();
            part.transaction.begin();
            part.guess.obtrudeValue(Optional.empty());
        }
    }

    @Override
    public void close() {
        for (Part part : inFlight) {
            part.turn.countDown();
            part.guess.exceptionally(failure -> Optional.empty()).join();
            part.transaction.close();
        }
        idle.forEach(Transaction::close);
        threads.shutdown();
    }
}
