package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.rows.Refusal;
import dev.tableload.internal.rows.Screen;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Target;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches in the hope that the database refuses no row, and finds the rows when it does.
 *
 * <p>While it is <em>optimistic</em>, batches share one statement and one savepoint. After a failure it is <em>careful</em>
 * until several batches in a row have been clean: each is screened first, where the database allows it, and what fails even
 * so is bisected. Either way the latest batch's statement stays open when {@link #write} returns, so that the server works
 * while the caller accounts for the batch before.
 */
public final class OptimisticSink implements TableSink {
    /** The memory for batches that share a savepoint. */
    public static final long MOST_HELD_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 5, 64 << 20);

    private static final int FIRST_CLEAN_BATCHES = 8;

    /** A row that the screen has named. It is {@code sure} if it is refused whatever becomes of the others. */
    private record Named(int row, Problem problem, boolean sure) {}

    /** A batch that was sent without the rows that the screen named. {@code setAside} is its count from before. */
    private record Screened(Batch batch, List<Named> named, int setAside) {}

    /** What becomes of a row whose parent, in the same table, is not there. */
    private enum Orphans {
        /** The parent may come further down, so the row and all after it must wait. */
        WAIT,
        /** That has happened, and no more is written. */
        ARE_WAITING,
        ARE_REFUSED
    }

    private final Target target;
    private final Trials trials;
    private final Screening screening;
    private final Bisection bisection;
    private final Consumer<Batch> review;
    private boolean mayRewind;

    /** At most one of these two has a trial under way. */
    private final SavepointGroup group = new SavepointGroup();

    private @Nullable Screened screened;

    /** The sink is careful while this is above 0. */
    private volatile int cleanBatchesDue;

    private int cleanBatchesAfterFailure = FIRST_CLEAN_BATCHES;
    private volatile boolean asksFirst;
    private Orphans orphans;
    private final List<RowRange> waiting = new ArrayList<>();
    private WriteResult.Accepted result = WriteResult.Accepted.nothing();

    /** {@code mustScreen} says that the screen stands in for a foreign key that has been dropped. {@code review} sees each batch as it settles. */
    OptimisticSink(
            Target target,
            Trials trials,
            Supplier<Optional<Screen>> screen,
            boolean mustScreen,
            boolean mayRewind,
            Consumer<Batch> review) {
        this.review = review;
        this.target = target;
        this.trials = trials;
        this.screening = new Screening(screen, mustScreen, trials.savepoint);
        this.bisection = new Bisection(target, trials::attempt, this::mayWait, trials.ids::mostRows);
        this.mayRewind = mayRewind;
        this.orphans = target.table().selfReferences().isEmpty() ? Orphans.ARE_REFUSED : Orphans.WAIT;
    }

    @Override
    public void prepare(Batch batch) {
        trials.writer.prepare(batch);
    }

    @Override
    public boolean wantsLargeBatches() {
        return isCareful() || asksFirst || target.key() != null;
    }

    private boolean isCareful() {
        return cleanBatchesDue > 0;
    }

    /** Is careful from the first batch on, for rows that are known to hold a refusal. */
    public void expectRefusals() {
        cleanBatchesDue = cleanBatchesAfterFailure;
    }

    @Override
    public WriteResult write(Batch batch) {
        boolean asks = trials.writer.asksFirst(batch);
        boolean doubtful = screening.doubts(batch);
        asksFirst = asks || doubtful;
        trials.ids.expect(batch);
        boolean joins = !asksFirst
                && screened == null
                && !group.isDue()
                && trials.rowsAtStake() + batch.size() <= trials.ids.mostRows();
        if (!joins && !endTrial()) {
            return new WriteResult.Rewind();
        }
        if (asks && orphans != Orphans.ARE_WAITING) {
            trials.writer.inspect(batch);
            trials.writer.fetchDefaults(batch, batch.liveRows());
            trials.ids.expect(batch);
        }
        if (isCareful() || doubtful || orphans == Orphans.ARE_WAITING) {
            sendScreened(batch);
        } else if (batch.size() > trials.ids.mostRows()) {
            bisect(new Screened(batch, List.of(), batch.setAside), false);
        } else if (!sendInGroup(batch)) {
            return new WriteResult.Rewind();
        }
        return !batch.isBloated() || endTrial() ? takeResult() : new WriteResult.Rewind();
    }

    /** False if the sink must rewind. */
    private boolean sendInGroup(Batch batch) {
        group.hold(batch);
        if (trials.send(batch, batch.liveRows(), false) != null) {
            return retryGroup();
        }
        // A batch that is let go is used again while the processor still has it cached, and memory does not bound a
        // statement.
        boolean neverFailed = cleanBatchesAfterFailure == FIRST_CLEAN_BATCHES;
        if (mayRewind
                && neverFailed
                && batch.setAside == 0
                && !batch.isBloated()
                && trials.writer.streams()
                && group.forgetLatest()) {
            screening.landed(batch);
            result.unconfirmed().add(RowRange.all(batch));
            result.released().add(batch);
        }
        return true;
    }

    /** Ends the trial that is under way, and settles its batches. False if the sink must rewind. */
    private boolean endTrial() {
        if (screened != null) {
            endScreened(screened, trials.end() == null);
        } else if (!group.isEmpty()) {
            if (trials.end() != null) {
                return retryGroup();
            }
            group.succeeded(trials.savepoint.roundTripNanos()).forEach(this::settle);
        }
        return true;
    }

    private boolean retryGroup() {
        if (!group.isComplete()) {
            trials.savepoint.release();
            return false;
        }
        expectRefusals();
        cleanBatchesAfterFailure = Math.min(cleanBatchesAfterFailure * 2, 1024);
        for (Batch batch : group.failed()) {
            sendScreened(batch);
            endTrial();
        }
        return true;
    }

    private void sendScreened(Batch batch) {
        if (orphans == Orphans.ARE_WAITING) {
            waiting.add(RowRange.all(batch));
            return;
        }
        int setAside = batch.setAside;
        List<Screen.Verdict> verdicts = screening.judge(batch);
        BitSet named = new BitSet();
        verdicts.forEach(verdict -> named.set(verdict.row()));
        boolean sends = screening.exists()
                && batch.size() <= trials.ids.mostRows()
                && verdicts.stream().noneMatch(verdict -> mayWait(verdict.refusal()));
        boolean underWay =
                sends && trials.send(batch, Rows.where(batch.liveRows(), row -> !named.get(row)), false) == null;
        // The rejects are put into words while the server is busy with the other rows.
        Screened sent = new Screened(
                batch,
                verdicts.stream()
                        .map(verdict -> new Named(
                                verdict.row(),
                                verdict.refusal().problem(target, batch, verdict.row()),
                                verdict.certain() && !mayWait(verdict.refusal())))
                        .toList(),
                setAside);
        if (underWay) {
            screened = sent;
        } else if (sends) {
            endScreened(sent, false);
        } else {
            bisect(sent, screening.exists());
        }
    }

    private void endScreened(Screened sent, boolean landed) {
        screened = null;
        if (landed) {
            sent.named.forEach(named -> sent.batch.reject(named.row, named.problem));
            settleCareful(sent);
        } else {
            bisection.failed(sent.batch.size());
            bisect(sent, !sent.named.isEmpty());
        }
    }

    private void bisect(Screened rest, boolean tryAllFirst) {
        rest.named.stream().filter(Named::sure).forEach(named -> rest.batch.reject(named.row, named.problem));
        int stop = bisection.write(rest.batch, rest.batch.liveRows(), tryAllFirst);
        if (stop < 0) {
            settleCareful(rest);
        } else {
            orphans = Orphans.ARE_WAITING;
            result.settled().add(new RowRange(rest.batch, 0, stop));
            waiting.add(new RowRange(rest.batch, stop, rest.batch.size()));
        }
    }

    private void settleCareful(Screened done) {
        cleanBatchesDue =
                done.batch.setAside > done.setAside ? cleanBatchesAfterFailure : Math.max(0, cleanBatchesDue - 1);
        settle(done.batch);
    }

    private void settle(Batch batch) {
        review.accept(batch);
        screening.landed(batch);
        result.settle(batch);
    }

    private boolean mayWait(Refusal refusal) {
        return orphans == Orphans.WAIT
                && refusal.code() == Code.FOREIGN_KEY
                && (!(refusal.constraint() instanceof ForeignKey key)
                        || key.parent().equals(target.table().name()));
    }

    private WriteResult takeResult() {
        WriteResult.Accepted taken = result;
        taken.counts().add(trials.takeCounts());
        result = WriteResult.Accepted.nothing();
        return taken;
    }

    @Override
    public WriteResult flush() {
        if (!endTrial()) {
            return new WriteResult.Rewind();
        }
        trials.savepoint.release();
        return takeResult();
    }

    /** The rows that are unwritten because one of them, or an earlier one, has no parent yet. The caller takes them over. */
    List<RowRange> takeWaiting() {
        List<RowRange> taken = List.copyOf(waiting);
        waiting.clear();
        return taken;
    }

    /** From now on rows come with parents before children, and one without its parent is refused. They cannot be read again. */
    void parentsComeFirst() {
        mayRewind = false;
        orphans = Orphans.ARE_REFUSED;
    }

    /** After a flush, writes a batch whose rows refer to each other in a circle, so that none can go first. */
    WriteResult writeCircle(Batch batch) {
        trials.writer.inspect(batch);
        trials.writer.fetchDefaults(batch, batch.liveRows());
        bisection.writeCircle(batch);
        settle(batch);
        return takeResult();
    }

    @Override
    public boolean holdsRowsBack() {
        return orphans == Orphans.ARE_WAITING;
    }

    @Override
    public Optional<WriteResult> drain() {
        return Optional.empty();
    }

    @Override
    public void close() {
        trials.writer.abort();
    }
}
