package dev.tableload.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.schema.FieldType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows from a database as bytes, each value in its plain spelling. A row is its length and then its cells; a cell is its length
 * and its {@link Cell} flags in four bytes, and then its text.
 */
public final class PackedRows {
    public static final int HEAD = 4;
    private static final int BLOCK = 1 << 16;
    private static final int LARGEST_ROW = Records.MAX_BYTES - BLOCK;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final Bytes bytes = new Bytes();
    private final Consumer<Bytes> drain;
    private int rowStart;

    /** {@code drain} gets whole rows, some at a time, and must not keep them. */
    public PackedRows(Consumer<Bytes> drain) {
        this.drain = drain;
        bytes.size = HEAD;
    }

    /** The flags for a value of this kind. Text is {@link Cell#QUOTED}, so that an empty one stays empty. */
    public static int flagsOf(FieldType kind) {
        return switch (kind) {
            case STRING, CHAR, ENUM, JSON, ARRAY, OTHER -> Cell.QUOTED;
            case BYTES -> Cell.TYPED | Cell.BINARY;
            default -> Cell.TYPED;
        };
    }

    public void missing() {
        finish(begin(), Cell.PLAIN);
    }

    /** Adds a value's text in UTF-8. Bytes that are not UTF-8 are kept in hexadecimal, and reject their row. */
    public void add(int flags, byte[] text, int from, int to) {
        if (!fits(to - from)) {
            return;
        }
        int start = begin();
        if ((flags & Cell.QUOTED) != 0 && !Words.isUtf8(text, from, to)) {
            bytes.append("not UTF-8: " + Values.cut(Values.text(Arrays.copyOfRange(text, from, to)), BLOCK));
            finish(start, Cell.ERROR);
        } else {
            bytes.append(text, from, to);
            finish(start, flags);
        }
    }

    public void add(int flags, @Nullable Object value) {
        if (value == null) {
            missing();
        } else if (value instanceof String text && Values.hasHalfSurrogate(text)) {
            add(Cell.ERROR, "text with half of a surrogate pair");
        } else if (value instanceof String text) {
            byte[] utf8 = text.getBytes(UTF_8);
            add(flags, utf8, 0, utf8.length);
        } else if (value instanceof List) {
            add(flags, Json.write(value));
        } else if (!(value instanceof byte[] given) || fits(2L * given.length + 2)) {
            int start = begin();
            PlainSpelling.append(value, bytes);
            finish(start, flags);
        }
    }

    /** A value that does not fit leaves a note in its place, which rejects the row and names it. */
    private boolean fits(long length) {
        if (length < 64 || bytes.size - rowStart + length <= LARGEST_ROW) {
            return true;
        }
        int start = begin();
        bytes.append("past the limit of " + (Records.MAX_BYTES >> 20) + " MiB for a row");
        finish(start, Cell.ERROR);
        return false;
    }

    private int begin() {
        bytes.reserve(HEAD);
        return bytes.size += HEAD;
    }

    private void finish(int start, int flags) {
        INT.set(bytes.array, start - HEAD, (bytes.size - start) << 8 | flags);
    }

    public void endRow() {
        INT.set(bytes.array, rowStart, bytes.size - rowStart);
        if (bytes.size >= BLOCK) {
            drain.accept(bytes);
            bytes.size = 0;
        }
        rowStart = bytes.size;
        begin();
    }

    /** After the last row. */
    public void flush() {
        bytes.size = rowStart;
        drain.accept(bytes);
    }

    /** The length of the row that begins there. */
    public static int length(byte[] rows, int start) {
        return (int) INT.get(rows, start);
    }

    /** The cell that follows a row's head, or the end of the cell before it. */
    public static long cellAt(byte[] rows, int at) {
        int head = (int) INT.get(rows, at);
        return Cell.of(at + HEAD, at + HEAD + (head >>> 8), head & 0xFF);
    }

    /** Gives each row of a block, as its cells. The array is used again for the next row. */
    public static void forEachRow(Bytes block, int width, Consumer<long[]> action) {
        long[] cells = new long[width];
        for (int start = 0; start < block.size; start += length(block.array, start)) {
            for (int field = 0, at = start + HEAD; field < width; at = Cell.to(cells[field++])) {
                cells[field] = cellAt(block.array, at);
            }
            action.accept(cells);
        }
    }

    public static boolean isMissing(long cell) {
        return (byte) cell == Cell.PLAIN;
    }

    /** A cell's text; null if it is missing. */
    public static @Nullable String text(Bytes block, long cell) {
        return isMissing(cell) ? null : block.text(Cell.from(cell), Cell.to(cell));
    }
}
