package dev.tableload.internal.db;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.convert.Batch;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches so that the result is that of writing their rows one at a time, setting each failure aside.
 *
 * <p>Clean batches share one statement and one savepoint, and more of them do as long as all goes well. After a failure
 * each batch is screened first, where the database allows it. What fails even so is bisected.
 */
public final class Isolator {

    private static final int CLEAN_BATCHES_TO_TRUST = 8;
    private static final Refusal KEY_GONE =
            new Refusal(Code.DATABASE, null, null, "a trigger or another session keeps deleting the row with its key");

    /** Receives batches in order, once the fate of all their rows is known. */
    public interface Outcome {
        void settled(Batch batch);

        /** A batch with no row set aside has been sent, and is needed no more. Its rows count with the next {@link #counted}. */
        void forgotten(Batch batch);

        void counted(Written written);

        /** A row is about to be rejected, and there is time to prepare its record. */
        void expectReject(Batch batch, int row);

        /** A row names a parent of its own table that is not there yet; it and all later rows are still live, and unwritten. */
        void awaitsParent(Batch batch, int row);
    }

    /** A row was refused after batches had been forgotten. All that is not settled has been undone, and must be given anew. */
    public static final class ReadAgain extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final Savepoint savepoint;
    private final Dialect dialect;
    private final Target target;
    private final RowWriter writer;
    private final Supplier<Optional<Screen>> screens;
    private final boolean mustScreen;
    private final Outcome outcome;
    private final Window window;
    private final Bisection bisection;
    private final IdBudget ids;
    private @Nullable Screen screen;
    private Runnable meanwhile = () -> {};
    /** A batch whose fate is known, and which is handed on while the server is busy with the next. */
    private @Nullable Batch unreported;

    private boolean screenSought;
    private boolean parentsMayFollow;
    private boolean waiting;

    /** Whether the latest batch needed a query before it could be sent. */
    private volatile boolean asksFirst;

    private volatile int distrust;
    private int trustAfter = CLEAN_BATCHES_TO_TRUST;

    /** {@code windowBytes} bounds the memory of batches that share a savepoint. */
    public Isolator(
            Session session,
            Dialect dialect,
            Target target,
            RowWriter inserter,
            @Nullable Rebuild dropped,
            long windowBytes,
            Outcome outcome) {
        this.savepoint = new Savepoint(session, dialect, "tableload");
        this.dialect = dialect;
        this.target = target;
        this.writer = dialect.withDeferredChecks(
                session,
                target.table(),
                target.key() == null
                        ? inserter
                        : new KeyedWriter(inserter, dialect.keyedRows(session, target), target));
        this.ids = new IdBudget(session, dialect, target);
        this.screens = () -> target.key() != null
                ? Optional.empty()
                : dropped != null ? dropped.screen(target) : dialect.screen(session, target);
        this.mustScreen = dropped != null && dropped.needsScreening();
        this.window = new Window(windowBytes);
        this.bisection = new Bisection(target, this::attempt, this::mayWait, ids::mostRows);
        this.outcome = outcome;
        this.parentsMayFollow = !target.table().selfReferences().isEmpty();
    }

    public void prepare(Batch batch) {
        writer.prepare(batch);
    }

    /** Whether each batch now costs several round trips, so that larger ones pay. */
    public boolean wantsLargeBatches() {
        return distrust > 0 || asksFirst || target.key() != null;
    }

    /** Screens from the first batch on, for rows that are known to hold a refusal. */
    public void expectRefusals() {
        distrust = trustAfter;
    }

    /** From now on rows come with parents before children, and one without its parent is refused. */
    public void parentsComeFirst() {
        parentsMayFollow = false;
        waiting = false;
    }

    /**
     * Writes a batch. One that {@code canBeReadAgain} may be forgotten as soon as it is sent, for as long as nothing has
     * failed. Its memory is then used again while the processor still has it cached, and memory does not bound a statement.
     */
    public void add(Batch batch, boolean canBeReadAgain) {
        if ((batch.needsSingleDefaults() || writer.inspects()) && !waiting) {
            closeWindow();
            writer.inspect(batch);
            writer.complete(batch, batch.liveRows());
        }
        boolean doubtful = mustScreen && !requireNonNull(screen()).vouchesFor(batch);
        asksFirst = doubtful || batch.needsSingleDefaults() || writer.inspects();
        ids.expect(batch);
        if (window.rows() + batch.size() - batch.setAside > ids.mostRows()) {
            closeWindow();
        }
        if (distrust > 0 || waiting || doubtful || batch.size() - batch.setAside > ids.mostRows()) {
            closeWindow();
            writeCarefully(batch, distrust > 0 || doubtful);
            return;
        }
        report();
        boolean first = window.isEmpty();
        window.hold(batch);
        try {
            if (first) {
                savepoint.set();
            }
            send(batch, batch.liveRows(), window.written(), false);
        } catch (RuntimeException e) {
            retryWindow(e);
            return;
        }
        boolean neverFailed = trustAfter == CLEAN_BATCHES_TO_TRUST;
        if (canBeReadAgain && neverFailed && batch.setAside == 0 && writer.streams() && window.forgetLatest()) {
            noteLanded(batch);
            outcome.forgotten(batch);
        }
        if (window.isDue()) {
            closeWindow();
        }
    }

    /** Settles every batch, and leaves no savepoint behind. */
    public void finish() {
        flush();
        savepoint.release();
    }

    /** Settles every batch that has been added. */
    public void flush() {
        closeWindow();
        report();
    }

    private void closeWindow() {
        if (window.isEmpty()) {
            return;
        }
        try {
            commitAttempt(window.written());
        } catch (RuntimeException e) {
            retryWindow(e);
            return;
        }
        window.succeeded(savepoint.roundTripNanos()).forEach(this::settle);
    }

    private void settle(Batch batch) {
        report();
        noteLanded(batch);
        unreported = batch;
        if (batch.isBloated()) {
            report();
        }
    }

    private void report() {
        Batch batch = unreported;
        unreported = null;
        if (batch != null) {
            outcome.settled(batch);
        }
    }

    private void noteLanded(Batch batch) {
        if (screen != null) {
            screen.landed(batch);
        }
    }

    private void retryWindow(RuntimeException error) {
        ids.rolledBack(window.rows());
        undoAttempt(error);
        if (!window.isComplete()) {
            savepoint.release();
            throw new ReadAgain();
        }
        distrust = trustAfter;
        trustAfter = Math.min(trustAfter * 2, 1024);
        window.failed().forEach(batch -> writeCarefully(batch, true));
    }

    /** Writes a batch whose rows refer to each other in a circle, so that none can go first. */
    public void addCircle(Batch batch) {
        flush();
        writer.inspect(batch);
        writer.complete(batch, batch.liveRows());
        bisection.writeCircle(batch);
        settle(batch);
    }

    private void writeCarefully(Batch batch, boolean screened) {
        if (waiting) {
            outcome.awaitsParent(batch, 0);
            return;
        }
        int faults = batch.setAside;
        int[] rows = batch.liveRows();
        List<Screen.Verdict> verdicts = screened ? judge(batch, rows) : List.of();
        int stop = -1;
        if (!verdicts.isEmpty()) {
            BitSet named = new BitSet();
            verdicts.forEach(verdict -> named.set(verdict.row()));
            boolean waits = verdicts.stream().anyMatch(verdict -> mayWait(verdict.refusal()));
            List<Problem> problems = new ArrayList<>();
            // The rejects are put into words while the server is busy with the other rows.
            meanwhile = () -> verdicts.forEach(verdict -> {
                problems.add(verdict.refusal().problem(target, batch, verdict.row()));
                outcome.expectReject(batch, verdict.row());
            });
            boolean landed = !waits
                    && rows.length <= ids.mostRows()
                    && attempt(batch, Rows.where(rows, row -> !named.get(row)), false) == null;
            runMeanwhile();
            for (int i = 0; i < verdicts.size(); i++) {
                Screen.Verdict verdict = verdicts.get(i);
                if (landed || (verdict.certain() && !mayWait(verdict.refusal()))) {
                    batch.reject(verdict.row(), problems.get(i));
                }
            }
            if (!landed) {
                stop = bisection.write(batch, batch.liveRows(), screen != null);
            }
        } else {
            stop = bisection.write(batch, rows, screen != null);
        }
        distrust = batch.setAside > faults ? trustAfter : Math.max(0, distrust - 1);
        waiting = stop >= 0;
        if (waiting) {
            report();
            outcome.awaitsParent(batch, stop);
        } else {
            settle(batch);
        }
    }

    /** The first call asks the catalog, so no statement may be open. */
    private @Nullable Screen screen() {
        if (!screenSought) {
            screenSought = true;
            screen = screens.get().orElse(null);
        }
        return screen;
    }

    private List<Screen.Verdict> judge(Batch batch, int[] rows) {
        Screen active = screen();
        if (active == null || rows.length == 0) {
            return List.of();
        }
        if (mustScreen) {
            return active.judge(batch, rows);
        }
        savepoint.set();
        try {
            return active.judge(batch, rows);
        } catch (Sql.Failure e) {
            if (Sql.isConnectionLoss(e)) {
                throw e;
            }
            // A check may itself fail on a value, by dividing by zero for one; bisection then finds the row.
            savepoint.rollBack();
            return List.of();
        }
    }

    private boolean mayWait(Refusal refusal) {
        return parentsMayFollow
                && refusal.code() == Code.FOREIGN_KEY
                && (refusal.constraint() == null
                        || target.table().name().equals(refusal.constraint().parent()));
    }

    /** Writes all of these rows, or none and says why. */
    private @Nullable Refusal attempt(Batch batch, int[] rows, boolean together) {
        Refusal refusal = attemptOnce(batch, rows, together);
        // Another session may have added or deleted the row's key between the look-up and the write.
        boolean raced = refusal != null
                && rows.length == 1
                && target.key() != null
                && (refusal.equals(KEY_GONE) || target.key().equals(refusal.constraint()));
        return raced ? attemptOnce(batch, rows, together) : refusal;
    }

    private @Nullable Refusal attemptOnce(Batch batch, int[] rows, boolean together) {
        if (rows.length == 0) {
            return null;
        }
        Written written = new Written();
        try {
            savepoint.set();
            send(batch, rows, written, together);
        } catch (RuntimeException e) {
            ids.rolledBack(rows.length);
            return undoAttempt(e);
        }
        // A listener's failure must not pass for a row's.
        report();
        runMeanwhile();
        try {
            commitAttempt(written);
            return null;
        } catch (RuntimeException e) {
            ids.rolledBack(rows.length);
            return undoAttempt(e);
        }
    }

    private void send(Batch batch, int[] rows, Written written, boolean together) {
        if (rows.length > 0 && together) {
            writer.sendTogether(batch, rows, written);
        } else if (rows.length > 0) {
            writer.send(batch, rows, written);
        }
    }

    private void runMeanwhile() {
        Runnable work = meanwhile;
        meanwhile = () -> {};
        work.run();
    }

    private void commitAttempt(Written written) {
        writer.finish(written);
        savepoint.keep();
        if (written.unstored.stream()
                .anyMatch(row -> row.problem() != null && row.problem().code() == Code.OUT_OF_RANGE)) {
            ids.requireRoom();
        }
        ids.landed(written.sent + written.updated + written.unchanged + written.unstored.size());
        outcome.counted(written);
        for (Written.Entry row : written.unstored) {
            if (row.problem() == null) {
                row.batch().drop(row.row());
            } else {
                row.batch().reject(row.row(), row.problem());
            }
        }
        for (Map.Entry<Batch, int[]> found : written.existing) {
            Arrays.stream(target.vectors(found.getKey()))
                    .filter(vector -> vector.marked)
                    .forEach(vector -> Arrays.stream(found.getValue()).forEach(vector::forgetNewOnlyFill));
        }
    }

    /** Rolls back to the savepoint, if the error is some row's own fault; any other error fails the load. */
    private Refusal undoAttempt(RuntimeException error) {
        writer.abort();
        SQLException cause = error instanceof LoadException ? null : Sql.cause(error);
        Refusal refusal = error instanceof KeyedWriter.TooMany
                ? KEY_GONE
                : cause == null ? null : dialect.refusal(cause, target.table());
        if (refusal == null) {
            throw error;
        }
        savepoint.rollBack();
        if (refusal.code() == Code.OUT_OF_RANGE) {
            ids.requireRoom();
        }
        return refusal;
    }

    /** Abandons any open statement, so that the connection can roll back. */
    public void abort() {
        writer.abort();
    }

    /** The rows of unsettled batches that are set aside already. */
    public long pendingSetAside() {
        return window.setAside() + (unreported == null ? 0 : unreported.setAside);
    }
}
