package dev.tableload.internal.batch;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.text.Values;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/**
 * One column of a batch, in primitive arrays. What {@code values} holds depends on the type: the number, its bits,
 * days or microseconds since 1970 or midnight, or a {@link Cell} of the batch's bytes.
 */
public final class Vector {
    public static final int MISSING = 0;
    public static final int VALUE = 1;
    /** Missing, and the record does not even have the field. */
    public static final int ABSENT = 2;
    /** Missing, and the database is to supply its default. */
    public static final int DEFAULT = 3;

    public static final int INVALID = 4;
    /** Missing in a required column; only an upsert of an existing row can go on. */
    public static final int LACKING = 5;

    // Marks, which go with any of the states above.
    public static final int FILLED = 8;
    public static final int TRIMMED = 16;
    public static final int ROUNDED = 32;
    // Notes on how a field was read. Unlike marks, they stay when the value is filled or computed.
    /** A clean step changed its text, or it lost a currency sign. */
    public static final int CLEANED = 1;
    /** It was a marker for a missing value. */
    public static final int MARKER = 2;

    /** For an upsert: the value was missing, and whatever stands here now is only for a new row. */
    private static final int NEW_ONLY = 128;
    /** With {@link #NEW_ONLY}: an existing row keeps its value. No such value was trimmed, so the bit is free. */
    private static final int KEEPS = TRIMMED;

    /** In {@code extra}: no long holds the decimal, and its value is the cell of its plain spelling. */
    public static final long DIGITS = -1;

    public final DataType type;
    public final FieldType kind;
    public final Bytes bytes;
    public byte[] states = new byte[0];
    private byte[] notes = new byte[0];
    public long[] values = new long[0];
    /** A decimal's scale, or a UUID's second half. */
    public long[] extra = new long[0];
    /** An array's lengths. */
    public int[][] dimensions = new int[0][];
    /** All the arrays' elements; an array's value is the cell of its range in them. */
    public final @Nullable Vector elements;
    /** For instants, the offsets in seconds that they were written with. Empty unless the column stores those. */
    private int[] offsets = new int[0];

    /** What a carry or a processor filled in, by row. A later step may overwrite the value itself. */
    private @Nullable Object[] carried = new Object[0];

    /** Whether any row has a mark. */
    public boolean marked;

    /** Room for a converter to work in, since threads share the converter itself. */
    public @Nullable Object workspace;

    /** How many of {@link #elements} are in use. */
    public int elementCount;

    /** False only if no value has a NUL character, which saves looking at each. */
    public boolean mayHaveNul = true;

    public Vector(DataType type, Bytes bytes) {
        this.type = type;
        this.kind = type.kind();
        this.bytes = bytes;

        this.elements = type.element() == null ? null : new Vector(type.element(), bytes);
    }

    /** A vector with one row and bytes of its own, for a single value. */
    public static Vector single(DataType type) {
        Vector vector = new Vector(type, new Bytes());
        vector.reset(1);
        return vector;
    }

    /** Makes every row absent. */
    public void reset(int rows) {
        ensure(rows);
        Arrays.fill(states, 0, rows, (byte) ABSENT);
        marked = false;
        Arrays.fill(notes, (byte) 0);
        Arrays.fill(carried, null);
        elementCount = 0;
    }

    public void ensure(int rows) {
        if (states.length < rows) {
            int capacity = rows + (rows >> 3);
            states = Arrays.copyOf(states, capacity);
            values = Arrays.copyOf(values, capacity);
            extra = Arrays.copyOf(extra, isDecimal() || kind == FieldType.UUID ? capacity : 0);
            dimensions = Arrays.copyOf(dimensions, kind == FieldType.ARRAY ? capacity : 0);
        }
    }

    private boolean isDecimal() {
        return kind == FieldType.BIG_DECIMAL || kind == FieldType.BIG_INTEGER;
    }

    /** Whether a row's value is a stretch of the batch's bytes. */
    public boolean isCell(int row) {
        return isBytes() || (isDecimal() && extra[row] == DIGITS);
    }

    /** Whether every value is. */
    public boolean isBytes() {
        return kind.isText()
                || kind == FieldType.BYTES
                || kind == FieldType.JSON
                || kind == FieldType.ENUM
                || kind == FieldType.OTHER;
    }

    public int state(int row) {
        return states[row] & 7;
    }

    public boolean has(int row) {
        return state(row) == VALUE;
    }

    /** 1 if the row has a value, else 0; without a branch that missing values would mispredict. */
    public int count(int row) {
        return (1 << VALUE) >>> state(row) & 1;
    }

    /** Whether a row has a value in all of these. */
    public static boolean haveAll(Vector[] vectors, int row) {
        for (Vector vector : vectors) {
            if (!vector.has(row)) {
                return false;
            }
        }
        return true;
    }

    public boolean isMissing(int row) {
        return state(row) == MISSING || state(row) == ABSENT;
    }

    public void mark(int row, int marks) {
        states[row] = (byte) (states[row] | marks);
        marked = true;
    }

    public void note(int row, int note) {
        notes = notes.length < states.length ? Arrays.copyOf(notes, states.length) : notes;
        notes[row] = (byte) (notes[row] | note);
        marked = true;
    }

    public int notes(int row) {
        return row < notes.length ? notes[row] : 0;
    }

    /** Stores a number, text or bytes that the loader itself made, and that need no converter's judgement. */
    public void setTrusted(int row, @Nullable Object value) {
        int start = bytes.size;
        if (value instanceof byte[] given) {
            bytes.append(given, 0, given.length);
        } else if (value instanceof String text) {
            bytes.append(text);
        }
        if (value != null) {
            set(row, value instanceof Long number ? number : Cell.of(start, bytes.size, Cell.PLAIN));
        }
    }

    public void markNewOnly(int row, boolean keepsStored) {
        mark(row, NEW_ONLY | (keepsStored ? KEEPS : 0));
    }

    public boolean isNewOnly(int row) {
        return (states[row] & NEW_ONLY) != 0;
    }

    public boolean keepsStored(int row) {
        return isNewOnly(row) && (states[row] & KEEPS) != 0;
    }

    /** For a row that turned out to exist, so that a default which it never got is not counted. */
    public void forgetNewOnlyFill(int row) {
        if (isNewOnly(row)) {
            states[row] = (byte) (states[row] & ~FILLED);
        }
    }

    public boolean is(int row, int mark) {
        return (states[row] & mark) != 0 && !(mark == TRIMMED && isNewOnly(row));
    }

    public void keepOffset(int row, int seconds) {
        offsets = offsets.length < states.length ? Arrays.copyOf(offsets, states.length) : offsets;
        offsets[row] = seconds;
    }

    /** Remembers a row's present value as one that came from other rows. */
    public void noteCarried(int row) {
        carried = carried.length < states.length ? Arrays.copyOf(carried, states.length) : carried;
        carried[row] = get(row);
    }

    public @Nullable Object carried(int row) {
        return row < carried.length ? carried[row] : null;
    }

    /** Stores a decimal as its text, because no long holds it. */
    public void setDigits(int row, String digits) {
        setTrusted(row, digits);
        extra[row] = DIGITS;
    }

    public void set(int row, long value) {
        values[row] = value;
        states[row] = VALUE;
    }

    /** Takes a value from a vector of the same type, other than an array. */
    public void copy(int row, Vector source, int sourceRow) {
        long value = source.values[sourceRow];
        if (source.isCell(sourceRow) && source.bytes != bytes) {
            int start = bytes.size;
            bytes.append(source.bytes.array, Cell.from(value), Cell.to(value));
            value = Cell.of(start, bytes.size, Cell.PLAIN);
        }
        if (extra.length > 0) {
            extra[row] = source.extra[sourceRow];
        }
        if (source.offsets.length > 0) {
            keepOffset(row, source.offsets[sourceRow]);
        }
        if (dimensions.length > 0) {
            dimensions[row] = source.dimensions[sourceRow];
        }
        set(row, value);
    }

    /** The value as {@link Row} describes it, or null. */
    public @Nullable Object get(int row) {
        if (!has(row)) {
            return null;
        }
        long value = values[row];
        return switch (kind) {
            case BOOLEAN -> value == 0 || value == 1 ? (Object) (value == 1) : (Object) value;
            case BYTE, SHORT, INT, LONG -> value;
            // By way of its digits, so that the float 0.1 equals the number 0.1.
            case FLOAT -> Double.valueOf(NumberOutput.toString(Float.intBitsToFloat((int) value), true));
            case DOUBLE -> Double.longBitsToDouble(value);
            case BIG_DECIMAL, BIG_INTEGER ->
                extra[row] == DIGITS
                        ? decimal(bytes.text(Cell.from(value), Cell.to(value)))
                        : BigDecimal.valueOf(value, (int) extra[row]);
            case DATE, TIME, DATETIME, INSTANT -> temporal(value);
            case UUID -> new UUID(value, extra[row]);
            case BYTES -> Arrays.copyOfRange(bytes.array, Cell.from(value), Cell.to(value));
            case STRING, CHAR, JSON, ENUM, OTHER -> bytes.text(Cell.from(value), Cell.to(value));
            case ARRAY -> list(dimensions[row], 0, Cell.from(value), Cell.to(value));
        };
    }

    /** NaN and the infinities are no decimals, but a database's decimal type may hold them. */
    private static Number decimal(String text) {
        return Character.isLetter(text.charAt(text.length() - 1)) ? Double.valueOf(text) : new BigDecimal(text);
    }

    /** The value as it is to be stored: like {@link #get}, but an instant has its offset if the column keeps that. */
    public @Nullable Object stored(int row) {
        Object value = get(row);
        return offsets.length > row && value instanceof Instant instant && Values.infinity(instant) == 0
                ? instant.atOffset(ZoneOffset.ofTotalSeconds(offsets[row]))
                : value;
    }

    /** The value in its plain spelling, or null. */
    public @Nullable String text(int row) {
        Object value = get(row);
        return value == null ? null : Values.text(value);
    }

    private Object temporal(long value) {
        boolean late = value == Long.MAX_VALUE;
        if (late || value == Long.MIN_VALUE) {
            return kind == FieldType.DATE
                    ? (late ? LocalDate.MAX : LocalDate.MIN)
                    : kind == FieldType.DATETIME
                            ? (late ? LocalDateTime.MAX : LocalDateTime.MIN)
                            : late ? Instant.MAX : Instant.MIN;
        }
        long seconds = Math.floorDiv(value, 1_000_000);
        int nanos = Math.floorMod(value, 1_000_000) * 1000;
        return switch (kind) {
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME ->
                value >= 0 && value < 86_400_000_000L
                        ? LocalTime.ofNanoOfDay(value * 1000)
                        : Values.span(Duration.of(value, ChronoUnit.MICROS));
            case DATETIME -> LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
            default -> Instant.ofEpochSecond(seconds, nanos);
        };
    }

    private List<@Nullable Object> list(int[] dimensions, int depth, int from, int to) {
        List<@Nullable Object> list = new ArrayList<>();
        int step = from == to ? 1 : (to - from) / dimensions[depth];
        for (int at = from; at < to; at += step) {
            list.add(
                    depth == dimensions.length - 1
                            ? requireNonNull(elements).get(at)
                            : list(dimensions, depth + 1, at, at + step));
        }
        return list;
    }
}
