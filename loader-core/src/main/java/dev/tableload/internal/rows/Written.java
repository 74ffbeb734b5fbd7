package dev.tableload.internal.rows;

import dev.tableload.internal.batch.Batch;
import dev.tableload.row.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the database reported for the rows of one attempt. It counts only if the whole attempt succeeds. */
public final class Written {
    /** One row, and its problem if it has one. */
    public record Entry(Batch batch, int row, @Nullable Problem problem) {}

    /** Rows that inserts were given. */
    public long sent;
    /** Rows that inserts stored; fewer, if a trigger dropped some. */
    public long inserted;

    public long updated;
    public long unchanged;
    /** Whether a row that had been looked up was gone by its turn. What was written must then be undone. */
    public boolean stale;

    /** Rows that were refused or, if they have no problem, skipped. */
    public final List<Entry> unstored = new ArrayList<>();
    /** Rows that an upsert found in the table. */
    public final List<Map.Entry<Batch, int[]>> existing = new ArrayList<>();

    /** Adds another attempt's counts. */
    public void add(Written other) {
        sent += other.sent;
        inserted += other.inserted;
        updated += other.updated;
        unchanged += other.unchanged;
    }
}
