package dev.tableload.internal.batch;

import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A slice of a source: its bytes, where each record is in them and, once split, where each field is. Reused. */
public final class Records {
    /** The longest record, in bytes. */
    public static final int MAX_BYTES = 16 << 20;

    public static final int MAX_FIELDS = 5000;

    /** The records as written, then whatever text is made from them. */
    public final Bytes bytes = new Bytes();

    public int count;
    public int[] starts = new int[16];
    public int[] ends = new int[16];
    public long[] lines = new long[16];
    /** How many fields each record has. */
    public int[] widths = new int[16];
    /** Why a record could not be split. */
    public @Nullable Problem[] faults = new Problem[16];
    /** By field, then by record; see {@link Cell}. */
    public long[][] cells;
    /** False only if no value has a NUL character, which saves looking at each. */
    public boolean mayHaveNul;
    /** By field, its cells as the source had them, where a step has cleaned it since. */
    public final Map<Integer, long[]> uncleaned = new HashMap<>();
    /** For a replay, the reject that each record comes from. */
    public final List<StoredReject> origins = new ArrayList<>();

    public Records(int fields) {
        cells = new long[fields][16];
    }

    public void clear() {
        count = 0;
        bytes.size = 0;
        mayHaveNul = true;
        origins.clear();
        uncleaned.clear();
    }

    /** Adds a record and gives its place. */
    public int add(int start, int end, long line, @Nullable Problem fault) {
        if (count == starts.length) {
            grow(count + (count >> 1));
        }
        starts[count] = start;
        ends[count] = end;
        lines[count] = line;
        faults[count] = fault;
        return count++;
    }

    private void grow(int capacity) {
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        lines = Arrays.copyOf(lines, capacity);
        widths = Arrays.copyOf(widths, capacity);
        faults = Arrays.copyOf(faults, capacity);
        for (int field = 0; field < cells.length; field++) {
            cells[field] = Arrays.copyOf(cells[field], capacity);
        }
    }

    /** Sets a record's width, and marks the fields past it as absent. */
    public void endRecord(int row, int width) {
        widths[row] = width;
        for (int field = width; field < cells.length; field++) {
            cells[field][row] = Cell.ABSENT;
        }
    }

    /** A cell for the bytes of another, whatever they are. */
    public long asBinary(long cell) {
        int start = bytes.size;
        bytes.append(Values.text(Arrays.copyOfRange(bytes.array, Cell.from(cell), Cell.to(cell))));
        return Cell.of(start, bytes.size, Cell.TYPED | Cell.BINARY);
    }

    /** A field's cell before any cleaning. */
    public long asWritten(int field, int row) {
        return uncleaned.isEmpty() ? cells[field][row] : uncleaned.getOrDefault(field, cells[field])[row];
    }

    public String text(long cell) {
        return bytes.text(Cell.from(cell), Cell.to(cell));
    }

    /** The texts of a record's fields; absent ones are empty. */
    public List<String> texts(int row) {
        List<String> texts = new ArrayList<>();
        for (int field = 0; field < Math.min(widths[row], cells.length); field++) {
            texts.add(text(asWritten(field, row)));
        }
        return texts;
    }

    public static LoadException tooLarge(String source, long line) {
        return new LoadException(source + ":" + line + ": the record is larger than the limit of " + (MAX_BYTES >> 20)
                + " MiB; check the format, and that the file has line ends");
    }
}
