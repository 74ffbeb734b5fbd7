package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.rows.Refusal;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Target;
import dev.tableload.row.Code;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds and rejects the rows that the database refuses by trying fewer at a time, which works on any table. */
final class Bisection {
    private static final int SMALL_CIRCLE = 100;

    /** Writes all of some rows, or none and says why; {@code together} asks for a single statement. */
    interface Trial {
        @Nullable
        Refusal attempt(Batch batch, int[] rows, boolean together);
    }

    private final Target target;
    private final Trial trial;
    private final Predicate<Refusal> mayWait;
    private final LongSupplier mostRows;
    private int stride = Integer.MAX_VALUE;

    /** {@code mayWait} tells a refusal that a later row may yet lift, and {@code mostRows} bounds each trial. */
    Bisection(Target target, Trial trial, Predicate<Refusal> mayWait, LongSupplier mostRows) {
        this.mostRows = mostRows;
        this.target = target;
        this.trial = trial;
        this.mayWait = mayWait;
    }

    /**
     * Halves the stride after a failure and doubles it after two successes, so the cost follows the number of bad rows:
     * about three statements for each halving, and at worst two for each row. Rows that were {@code screened}
     * are first tried all at once. Gives a row that must wait, or -1.
     */
    int write(Batch batch, int[] rows, boolean screened) {
        boolean succeeded = true;
        for (int at = 0; at < rows.length; ) {
            int size = Math.min(screened && at == 0 && succeeded ? rows.length : stride, (int)
                    Math.min(mostRows.getAsLong(), rows.length - at));
            Refusal refusal = trial.attempt(batch, Arrays.copyOfRange(rows, at, at + size), false);
            if (refusal == null) {
                at += size;
                stride = succeeded ? (int) Math.min(2L * stride, Integer.MAX_VALUE) : Math.max(1, size / 2);
            } else if (size > 1) {
                stride = size / 2;
            } else if (mayWait.test(refusal)) {
                return rows[at];
            } else {
                batch.reject(rows[at], refusal.problem(target, batch, rows[at]));
                stride = 1;
                at++;
            }
            succeeded = refusal == null || size == 1;
        }
        return -1;
    }

    /** Learns that so many rows have just failed together. */
    void failed(int rows) {
        stride = Math.min(stride, Math.max(1, rows / 2));
    }

    /** Writes rows that refer to each other in a circle, so that none can go first. */
    void writeCircle(Batch batch) {
        if (trial.attempt(batch, batch.liveRows(), true) != null) {
            int[] left = batch.liveRows();
            left = left.length > SMALL_CIRCLE ? left : gather(batch, left);
            // Some may still land alone, and then be the parent that another waits for.
            for (int before = -1, pass = 0; left.length != before && pass < 20; pass++) {
                before = left.length;
                left = Rows.where(left, row -> trial.attempt(batch, new int[] {row}, false) != null);
            }
            write(batch, left, false);
        }
    }

    /** Adds a circle's rows one by one, refusing those with a fault of their own. Gives those still without a parent. */
    private int[] gather(Batch batch, int[] rows) {
        int[] open = {};
        for (int row : rows) {
            int[] more =
                    IntStream.concat(Arrays.stream(open), IntStream.of(row)).toArray();
            Refusal refusal = trial.attempt(batch, more, true);
            if (refusal == null || refusal.code() == Code.FOREIGN_KEY) {
                open = refusal == null ? new int[0] : more;
            } else {
                batch.reject(row, refusal.problem(target, batch, row));
            }
        }
        return open;
    }
}
