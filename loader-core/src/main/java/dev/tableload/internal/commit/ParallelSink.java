package dev.tableload.internal.commit;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.write.OptimisticSink;
import dev.tableload.internal.write.SinkPlan;
import dev.tableload.internal.write.TableSink;
import dev.tableload.internal.write.WriteResult;
import dev.tableload.spec.Writing;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a resumable load's parts through several connections, and hands them over in order to be committed.
 *
 * <p>Each part is first written on a guess that nothing in it is refused. If that fails, or if it makes another session
 * wait, it rolls back and is written again in its turn. Commits out of order would let the wrong duplicate win, and
 * plain waiting for one's turn would be a deadlock that the database cannot see.
 */
final class ParallelSink implements TableSink {
    private static final int POLL_MILLIS = 20;

    private record Part(
            Transaction transaction,
            List<Batch> batches,
            CountDownLatch turn,
            CompletableFuture<Optional<Written>> guess) {}

    private final SinkPlan plan;
    private final Writing writing;
    private final Dialect dialect;
    private final RowWriter encoder;
    private final Supplier<Transaction> connect;
    private final Deque<Transaction> idle = new ArrayDeque<>();
    private final Deque<Part> inFlight = new ArrayDeque<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "tableload-write");
        thread.setDaemon(true);
        return thread;
    });

    /** The batches of the next part. */
    private final List<Batch> gathered = new ArrayList<>();

    private long partBytes = OptimisticSink.MOST_HELD_BYTES / 16;

    /** Whether the oldest part is settled, and waits for its commit. */
    private boolean oldestIsWritten;

    private boolean started;
    private int failedGuesses;
    private int partsWithoutGuess;

    /** {@code main} serves only to set up the encoding of rows. */
    ParallelSink(SinkPlan plan, Dialect dialect, Session main, Supplier<Transaction> connect) {
        this.plan = plan;
        this.writing = plan.source().plan.spec().writing();
        this.dialect = dialect;
        this.encoder = plan.inserter(main, dialect);
        this.connect = connect;
    }

    /** Why the order of the rows matters too much for this, or null if it does not. */
    static @Nullable String obstacle(Target target, Dialect dialect) {
        Table table = target.table();
        if (dialect.transactions().parallel().isEmpty()) {
            return "this database takes only one";
        }
        if (target.key() != null) {
            return "the mode is " + target.mode();
        }
        if (table.is(Table.Trait.REWRITES_ROWS) || table.is(Table.Trait.DEFERRED_TRIGGERS)) {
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

    boolean hasStarted() {
        return started;
    }

    /** The transaction of the part that was handed over last, until that is committed. */
    Optional<Transaction> writtenPart() {
        return oldestIsWritten ? Optional.of(inFlight.getFirst().transaction) : Optional.empty();
    }

    void partCommitted() {
        oldestIsWritten = false;
        idle.addLast(inFlight.removeFirst().transaction);
        startGathered();
    }

    @Override
    public void prepare(Batch batch) {
        encoder.prepare(batch);
    }

    @Override
    public boolean wantsLargeBatches() {
        return false;
    }

    @Override
    public WriteResult write(Batch batch) {
        started = true;
        gathered.add(batch);
        if (writing.batchRows() == null
                && gathered.stream().mapToLong(Batch::footprint).sum() < partBytes) {
            return WriteResult.Accepted.nothing();
        }
        if (inFlight.size() == writing.writers()) {
            return settleOldest();
        }
        startGathered();
        return WriteResult.Accepted.nothing();
    }

    /** Parts are settled one at a time, each in its turn, and none is open on the caller's connection. */
    @Override
    public WriteResult flush() {
        return WriteResult.Accepted.nothing();
    }

    @Override
    public boolean holdsRowsBack() {
        return false;
    }

    @Override
    public Optional<WriteResult> drain() {
        if (inFlight.size() < writing.writers()) {
            startGathered();
        }
        return inFlight.isEmpty() ? Optional.empty() : Optional.of(settleOldest());
    }

    private void startGathered() {
        if (gathered.isEmpty()) {
            return;
        }
        List<Batch> batches = List.copyOf(gathered);
        gathered.clear();
        partBytes = Math.min(2 * partBytes, OptimisticSink.MOST_HELD_BYTES / (writing.writers() + 1));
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
                        : CompletableFuture.completedFuture(Optional.empty())));
    }

    /** Any failure only ends the guess: if it was not a row's fault, it comes again in the part's turn. */
    private Optional<Written> guess(Transaction transaction, List<Batch> batches, CountDownLatch turn) {
        RowWriter writer = plan.inserter(transaction.session(), dialect);
        Written written = new Written();
        try {
            batches.forEach(writer::inspect);
            batches.forEach(batch -> writer.fetchDefaults(batch, batch.liveRows()));
            batches.stream()
                    .filter(batch -> batch.setAside < batch.size())
                    .forEach(batch -> writer.send(batch, batch.liveRows(), written));
            writer.finish(written);
            while (!turn.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                if (dialect.transactions().parallel().orElseThrow().blocksOthers(transaction.session())) {
                    return undo(transaction);
                }
            }
            return Optional.of(written);
        } catch (RuntimeException | InterruptedException e) {
            writer.abort();
            return undo(transaction);
        }
    }

    private static Optional<Written> undo(Transaction transaction) {
        transaction.rollback();
        transaction.beginAgain();
        return Optional.empty();
    }

    private WriteResult settleOldest() {
        Part part = inFlight.getFirst();
        part.turn.countDown();
        Optional<Written> guessed = part.guess.join();
        if (guessed.isPresent()) {
            failedGuesses = 0;
        } else if (partsWithoutGuess <= 0) {
            partsWithoutGuess = (1 << Math.min(failedGuesses++, 6)) - 1;
        }
        WriteResult.Accepted result = WriteResult.Accepted.nothing();
        result.counts().add(guessed.orElseGet(() -> writeInTurn(part)));
        if (guessed.isPresent()) {
            part.batches.forEach(batch -> plan.otherProblems(dialect).find(part.transaction.session(), batch));
        }
        part.batches.forEach(result::settle);
        oldestIsWritten = true;
        return result;
    }

    /** Later guesses are ended first. Their rows would be in the way, and could make this part the victim of a deadlock. */
    private Written writeInTurn(Part part) {
        for (Part later : List.copyOf(inFlight).subList(1, inFlight.size())) {
            later.turn.countDown();
            if (later.guess.join().isPresent()) {
                later.guess.obtrudeValue(undo(later.transaction));
            }
        }
        Written written = new Written();
        try (OptimisticSink sink = new SinkPlan(plan.source(), null, false, plan.asked())
                .optimistic(part.transaction.session(), dialect)) {
            sink.expectRefusals();
            part.batches.forEach(batch -> written.add(((WriteResult.Accepted) sink.write(batch)).counts()));
            written.add(((WriteResult.Accepted) sink.flush()).counts());
        }
        return written;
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
