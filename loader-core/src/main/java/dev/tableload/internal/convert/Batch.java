package dev.tableload.internal.convert;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.read.Bytes;
import dev.tableload.internal.read.Records;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.row.Problem;
import dev.tableload.schema.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A slice of the input with its typed values, and what has been found wrong with its rows. Reused. */
public final class Batch {
    /**
     * How {@link #encoded} holds the rows.
     *
     * @param text whether as text, not in binary
     * @param leftOut the places of the columns that are not sent, because every row takes the database's default
     */
    public record Encoding(boolean text, List<Integer> leftOut) {}

    public final Records records;
    public final Vector[] vectors;
    /** The rows in the form that a writer sends. */
    public final Bytes encoded = new Bytes();
    /** Where each row starts in {@link #encoded}, and one more; a row that is not sent takes no room. */
    public int[] offsets = new int[0];
    /** Null unless {@link #encoded} holds this batch. */
    public @Nullable Encoding encoding;
    /** Whether any row waits for a default from the database. */
    public boolean needsDefaults;
    /** How many records of the load came before this batch. */
    public long position;
    /** How many rows have been set aside. */
    public int setAside;

    /** Records that have been put into the ledger's form ahead of time, by row. */
    public final Map<Integer, StoredReject> described = new HashMap<>();

    private final List<@Nullable List<Problem>> problems = new ArrayList<>();
    private boolean[] live = new boolean[0];

    public Batch(int fields, List<DataType> types) {
        this.records = new Records(fields);
        this.vectors =
                types.stream().map(type -> new Vector(type, records.bytes)).toArray(Vector[]::new);
    }

    /** Starts on the records that are in place: all live, and every value absent. */
    public void reset() {
        int count = records.count;
        if (live.length < count) {
            live = new boolean[records.starts.length];
            offsets = new int[live.length + 1];
        }
        Arrays.fill(live, 0, count, true);
        problems.clear();
        described.clear();
        setAside = 0;
        encoding = null;
        needsDefaults = false;
        for (Vector vector : vectors) {
            vector.reset(count);
        }
    }

    public int size() {
        return records.count;
    }

    /** Whether some rows need a default from the database that leaving out their columns will not give them. */
    public boolean needsSingleDefaults() {
        return needsDefaults && (encoding == null || encoding.leftOut.isEmpty());
    }

    /** Whether the row is still on its way to the table. */
    public boolean isLive(int row) {
        return live[row];
    }

    public int[] liveRows() {
        int[] rows = new int[size() - setAside];
        for (int row = 0, next = 0; next < rows.length; row++) {
            if (live[row]) {
                rows[next++] = row;
            }
        }
        return rows;
    }

    /** Sets a row aside, or adds to its problems. The code {@code filter} makes it filtered. */
    public void reject(int row, Problem problem) {
        drop(row);
        while (problems.size() <= row) {
            problems.add(null);
        }
        List<Problem> own = problems.get(row);
        if (own == null) {
            own = new ArrayList<>(1);
            problems.set(row, own);
        }
        own.add(problem);
    }

    /** Takes a row out that has no fault: it is skipped. */
    public void drop(int row) {
        setAside += live[row] ? 1 : 0;
        live[row] = false;
    }

    /** Empty for a row that is live or skipped. */
    public List<Problem> problems(int row) {
        return row < problems.size() ? requireNonNullElse(problems.get(row), List.of()) : List.of();
    }

    /** Whether a huge record has grown it, so that it should be let go as soon as it is done with. */
    public boolean isBloated() {
        return records.bytes.array.length > 5 << 20;
    }

    /** About how much memory it holds. */
    public long footprint() {
        return 500L * vectors.length
                + records.bytes.array.length
                + (long) encoded.array.length
                + (long) live.length * (40 + 8L * records.cells.length + 12L * vectors.length)
                + 800L * setAside;
    }
}
