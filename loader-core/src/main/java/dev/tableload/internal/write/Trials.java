package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Errors;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Savepoint;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.rows.Refusal;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.table.Target;
import dev.tableload.row.Code;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** Tries rows behind a savepoint: all of them are written, or none is and the database says why. */
final class Trials {
    private static final Refusal KEY_GONE =
            new Refusal(Code.DATABASE, null, null, "a trigger or another session keeps deleting the row with its key");

    final RowWriter writer;
    final Savepoint savepoint;
    final IdBudget ids;

    private final Errors errors;
    private final Target target;
    private Written counts = new Written();

    /** What the trial that is under way has been sent, and has reported. */
    private Written written = new Written();

    private long rowsAtStake;

    Trials(Session session, Dialect dialect, Target target, RowWriter writer) {
        this.writer = writer;
        this.savepoint = session.savepoint("tableload");
        this.ids = new IdBudget(session, dialect, target);
        this.errors = dialect.errors();
        this.target = target;
    }

    /** Adds rows to the trial, and starts one if none is under way. A refusal ends it, with all its rows undone. */
    @Nullable
    Refusal send(Batch batch, int[] rows, boolean together) {
        if (rows.length == 0) {
            return null;
        }
        try {
            savepoint.set();
            rowsAtStake += rows.length;
            if (together) {
                writer.sendTogether(batch, rows, written);
            } else {
                writer.send(batch, rows, written);
            }
        } catch (JdbiException e) {
            return undo(e);
        }
        return written.stale ? undo(KEY_GONE) : null;
    }

    /** Ends the trial. Its rows stay, unless there is a refusal. */
    @Nullable
    Refusal end() {
        if (rowsAtStake == 0) {
            return null;
        }
        try {
            writer.finish(written);
        } catch (JdbiException e) {
            return undo(e);
        }
        savepoint.keep();
        ids.landed(rowsAtStake);
        counts.add(written);
        apply(written);
        written = new Written();
        rowsAtStake = 0;
        return null;
    }

    /** A whole trial of some rows. */
    @Nullable
    Refusal attempt(Batch batch, int[] rows, boolean together) {
        Refusal refusal = attemptOnce(batch, rows, together);
        // Another session may have added or deleted the row's key between the look-up and the write.
        boolean raced = refusal != null
                && rows.length == 1
                && target.key() != null
                && (refusal.equals(KEY_GONE) || target.key().equals(refusal.constraint()));
        return raced ? attemptOnce(batch, rows, together) : refusal;
    }

    private @Nullable Refusal attemptOnce(Batch batch, int[] rows, boolean together) {
        Refusal refusal = send(batch, rows, together);
        return refusal != null ? refusal : end();
    }

    /** Marks the rows that the writer has skipped, refused or found in the table. */
    private void apply(Written done) {
        for (Written.Entry row : done.unstored) {
            if (row.problem() == null) {
                row.batch().drop(row.row());
            } else {
                ids.requireRoomIf(row.problem().code());
                row.batch().reject(row.row(), row.problem());
            }
        }
        for (Map.Entry<Batch, int[]> found : done.existing) {
            Arrays.stream(target.vectors(found.getKey()))
                    .filter(vector -> vector.marked)
                    .forEach(vector -> Arrays.stream(found.getValue()).forEach(vector::forgetNewOnlyFill));
        }
    }

    /** An error that is no row's own fault fails the load. */
    private Refusal undo(JdbiException error) {
        SQLException cause = DriverFailure.cause(error);
        Refusal refusal = cause == null ? null : errors.refusal(cause, target.table());
        if (refusal == null) {
            throw error;
        }
        return undo(refusal);
    }

    private Refusal undo(Refusal refusal) {
        writer.abort();
        savepoint.rollBack();
        ids.rolledBack(rowsAtStake);
        written = new Written();
        rowsAtStake = 0;
        ids.requireRoomIf(refusal.code());
        return refusal;
    }

    long rowsAtStake() {
        return rowsAtStake;
    }

    /** The database's counts for the trials that have succeeded since the last call. */
    Written takeCounts() {
        Written taken = counts;
        counts = new Written();
        return taken;
    }
}
