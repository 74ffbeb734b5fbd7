package dev.tableload.internal.batch;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.schema.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A slice of the input with its typed values, and what has been found wrong with its rows. Reused. */
public final class Batch {
    /** What a later stage keeps with a batch, and uses again along with it. */
    public interface Attachment {
        /** The batch is about to hold other records. */
        void reset();

        /** About how much memory it holds. */
        long footprint();
    }

    public final Records records;
    public final Vector[] vectors;

    /** Whether any row waits for a default from the database. */
    public boolean needsDefaults;
    /** The name of the source that it is a slice of. */
    public String source = "";

    /** Its load's id in the ledger; 0 if that is not entered there. */
    public long loadId;

    /** How many records of that source came before it. */
    public long position;
    /** How many rows have been set aside. */
    public int setAside;

    private final Map<Class<?>, Attachment> attachments = new HashMap<>();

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
        }
        Arrays.fill(live, 0, count, true);
        problems.clear();
        attachments.values().forEach(Attachment::reset);
        setAside = 0;

        needsDefaults = false;
        for (Vector vector : vectors) {
            vector.reset(count);
        }
    }

    public int size() {
        return records.count;
    }

    /** The batch's attachment of one kind, which is made on first use. */
    public <T extends Attachment> T attachment(Class<T> kind, Supplier<T> make) {
        return kind.cast(attachments.computeIfAbsent(kind, unused -> make.get()));
    }

    /** Whether the row is still on its way to the table. */
    public boolean isLive(int row) {
        return live[row];
    }

    /** Whether a row is rejected although its fields could be read, so that it may have more problems to find. */
    public boolean isFaulty(int row) {
        List<Problem> found = problems(row);
        return !found.isEmpty() && found.get(0).code() != Code.FILTER && records.faults[row] == null;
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
                + attachments.values().stream().mapToLong(Attachment::footprint).sum()
                + (long) live.length * (40 + 8L * records.cells.length + 12L * vectors.length);
    }
}
