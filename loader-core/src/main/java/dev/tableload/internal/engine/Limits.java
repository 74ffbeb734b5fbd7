package dev.tableload.internal.engine;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.text.Values;
import dev.tableload.report.Counts;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spec.Writing;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a load's counts must meet for it to go on, and to commit. */
public final class Limits {
    private Limits() {}

    /** Whether so many more rejects would be over a fixed limit. */
    static boolean wouldExceed(@Nullable RejectLimit limit, Counts counts, LongSupplier more) {
        return limit != null && !limit.percent() && counts.rejected() + more.getAsLong() > limit.allowedAmong(0);
    }

    /** A number is checked at each reject, and a share only at the end, when there is no {@code latest}. */
    public static void checkRejects(@Nullable RejectLimit limit, Counts counts, @Nullable StoredReject latest) {
        if (limit != null
                && (latest == null || !limit.percent())
                && counts.rejected() > limit.allowedAmong(counts.read())) {
            throw new LoadException(
                    "there " + (counts.rejected() == 1 ? "is " : "are ") + Values.count(counts.rejected(), "reject")
                            + (latest == null ? "" : " by " + latest.source() + ":" + latest.line())
                            + ", more than --max-rejects " + limit + " allows; mend the cause, or raise the limit");
        }
    }

    public static void checkSomeAreGood(Counts counts, String table) {
        if (counts.read() > 0 && counts.rejected() == counts.read()) {
            throw new LoadException(
                    "every record was rejected; see whether their reasons name an option, and that this is the right source for "
                            + table);
        }
    }

    /** What must hold before the last commit. */
    static void checkOutcome(LoadAccount load) {
        load.tally().check();
        if (load.plan().isPart()) {
            return;
        }
        Writing writing = load.plan().writing();
        Counts counts = load.tally().counts();
        checkRejects(writing.maxRejects(), counts, null);
        // Its rejects would be rows that the table had, and lost.
        if (writing.mode() == Mode.REPLACE && writing.maxRejects() == null && counts.rejected() > 0) {
            throw new LoadException("the replace has " + Values.count(counts.rejected(), "reject")
                    + ", and allows none unless --max-rejects is given");
        }
        if (load.plan().isWholeTable()) {
            return;
        }
        if (!load.isReplay()) {
            checkSomeAreGood(counts, load.table().label());
        }
        if (writing.mode() == Mode.REPLACE && counts.loaded() == 0) {
            throw new LoadException("no row would be loaded, so the replace would only empty "
                    + load.table().label() + "; check the file");
        }
    }
}
