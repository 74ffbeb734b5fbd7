package dev.tableload.internal.db;

import dev.tableload.internal.convert.Batch;
import dev.tableload.row.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the database reported for the rows of one attempt. It counts only if the whole attempt succeeds. */
public final class Written {
    /** A row that was not stored: refused for this problem, or skipped if there is none. */
    public record Unstored(Batch batch, int row, @Nullable Problem problem) {}

    /** Rows that inserts were given. */
    public long sent;
    /** Rows that inserts stored; fewer, if a trigger dropped some. */
    public long inserted;

    public long updated;
    public long unchanged;
    public final List<Unstored> unstored = new ArrayList<>();
    /** Rows that an upsert found in the table. */
    public final List<Unstored> existing = new ArrayList<>();
}
