package dev.tableload.internal.db.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.read.Bytes;
import dev.tableload.internal.read.Cell;
import dev.tableload.schema.FieldType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tuned code: COPY's binary format. The stream carries no types, so each value must have exactly its column's form. */
final class BinaryCopy implements CopyFormat {
    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    /** PostgreSQL counts from the year 2000. */
    private static final long EPOCH_DAYS = 10_957;

    private static final long EPOCH_MICROS = EPOCH_DAYS * 86_400_000_000L;
    /** Room for any value of fixed size, with its length. */
    private static final int ROOM = 32;

    private static final int[] PADDING = {1, 1000, 100, 10};

    private enum Form {
        BOOLEAN(1, 0),
        INT2(2, 0),
        INT4(4, 0),
        INT8(8, 0),
        DATE(4, EPOCH_DAYS),
        TIMESTAMP(8, EPOCH_MICROS),
        UUID(16, 0),
        NUMERIC(0, 0),
        BYTES(0, 0),
        JSONB(0, 0),
        INET(0, 0),
        INTERVAL(0, 0);

        /** In bytes; 0 if it varies. */
        final int length;

        final long epoch;

        Form(int length, long epoch) {
            this.length = length;
            this.epoch = epoch;
        }
    }

    private final Form[] forms;
    private final int[] elementIds;

    BinaryCopy(List<Column> columns) {
        this.forms = columns.stream().map(BinaryCopy::form).toArray(Form[]::new);
        this.elementIds = columns.stream().mapToInt(Column::elementId).toArray();
    }

    /** Whether a column can go in binary at all. */
    static boolean suits(Column column) {
        return column.type().kind() != FieldType.OTHER || otherForm(column) != null;
    }

    private static @Nullable Form otherForm(Column column) {
        return switch (column.baseType()) {
            case "inet" -> Form.INET;
            case "interval" -> Form.INTERVAL;
            default -> column.baseType().matches("(.*\\.)?citext") ? Form.BYTES : null;
        };
    }

    private static Form form(Column column) {
        return switch (requireNonNullElse(column.type().element(), column.type())
                .kind()) {
            case BOOLEAN -> Form.BOOLEAN;
            case BYTE, SHORT -> Form.INT2;
            case INT, FLOAT -> Form.INT4;
            case LONG, DOUBLE, TIME -> Form.INT8;
            case DATE -> Form.DATE;
            case DATETIME, INSTANT -> Form.TIMESTAMP;
            case UUID -> Form.UUID;
            case OTHER -> requireNonNull(otherForm(column));
            case BIG_DECIMAL, BIG_INTEGER -> Form.NUMERIC;
            default ->
                column.type().kind() != FieldType.ENUM && column.baseType().matches("jsonb(\\[])?")
                        ? Form.JSONB
                        : Form.BYTES;
        };
    }

    @Override
    public String options() {
        return " (FORMAT binary)";
    }

    @Override
    public byte[] header() {
        return Arrays.copyOf("PGCOPY\n\377\r\n".getBytes(ISO_8859_1), 19);
    }

    @Override
    public byte[] trailer() {
        return new byte[] {-1, -1};
    }

    @Override
    public boolean encode(Vector[] vectors, int row, Bytes out) {
        number(vectors.length, 2, out);
        for (int i = 0; i < vectors.length; i++) {
            if (elementIds[i] != 0 && vectors[i].has(row)) {
                array(forms[i], elementIds[i], vectors[i], row, out);
            } else if (!value(forms[i], vectors[i], row, out)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void prefix(String ascii, byte[] encoded, int from, int to, Bytes out) {
        number(forms.length + 1L, 2, out);
        integer(ascii.length(), out);
        out.append(ascii);
        out.append(encoded, from + 2, to);
    }

    private static boolean value(Form form, Vector vector, int row, Bytes out) {
        if (!vector.has(row)) {
            integer(-1, out);
        } else if (form.length > 0) {
            fixed(form, vector, row, out);
        } else if (form == Form.NUMERIC) {
            numeric(vector, row, out);
        } else if (form == Form.BYTES || form == Form.JSONB) {
            bytes(vector.values[row], vector.bytes.array, form == Form.JSONB ? 1 : 0, out);
        } else {
            return packed(form, vector.values[row], vector.bytes.array, out);
        }
        return true;
    }

    private static boolean packed(Form form, long cell, byte[] text, Bytes out) {
        int start = out.size;
        integer(0, out);
        boolean known = form == Form.INET
                ? PackedAddress.pack(text, Cell.from(cell), Cell.to(cell), out)
                : PackedInterval.pack(text, Cell.from(cell), Cell.to(cell), out);
        INTS.set(out.array, start, out.size - start - 4);
        return known;
    }

    /** Every such form is written as eight bytes, of which the next value overwrites the spare ones. */
    private static void fixed(Form form, Vector vector, int row, Bytes out) {
        long value = vector.values[row];
        byte[] bytes = out.reserve(ROOM);
        int at = out.size;
        INTS.set(bytes, at, form.length);
        LONGS.set(
                bytes,
                at + 4,
                form.epoch != 0 && isInfinite(value) ? value : (value - form.epoch) << (-8 * form.length));
        if (form == Form.UUID) {
            LONGS.set(bytes, at + 12, vector.extra[row]);
        }
        out.size = at + 4 + form.length;
    }

    private static void bytes(long cell, byte[] source, int version, Bytes out) {
        int length = Cell.to(cell) - Cell.from(cell);
        byte[] bytes = out.reserve(ROOM + length);
        int at = out.size;
        INTS.set(bytes, at, length + version);
        bytes[at + 4] = 1;
        System.arraycopy(source, Cell.from(cell), bytes, at + 4 + version, length);
        out.size = at + 4 + version + length;
    }

    private static boolean isInfinite(long value) {
        return value == Long.MAX_VALUE || value == Long.MIN_VALUE;
    }

    private static void integer(int value, Bytes out) {
        number(value, 4, out);
    }

    /** Appends the low bytes of a number, the highest of them first. */
    static void number(long value, int bytes, Bytes out) {
        LONGS.set(out.reserve(8), out.size, value << (-8 * bytes));
        out.size += bytes;
    }

    /** Digits in base 10,000, aligned at the point. The server drops those that are zero at either end. */
    private static void numeric(Vector vector, int row, Bytes out) {
        long unscaled = vector.values[row];
        int scale = (int) vector.extra[row];
        if (scale == Vector.BIG || Math.abs(unscaled) > Long.MAX_VALUE / 1000) {
            bigNumeric((BigDecimal) requireNonNull(vector.get(row)), out);
            return;
        }
        long rest = Math.abs(unscaled) * PADDING[scale & 3];
        int count = rest < 10_000 ? 1 : rest < 100_000_000 ? 2 : rest < 1_000_000_000_000L ? 3 : 5;
        int at = numericHeader(count, scale, unscaled < 0, out);
        for (int i = count - 1; i >= 0; i--, rest /= 10_000) {
            SHORTS.set(out.array, at + 2 * i, (short) (rest % 10_000));
        }
    }

    private static void bigNumeric(BigDecimal value, Bytes out) {
        String digits = value.unscaledValue().abs() + "0".repeat(-value.scale() & 3);
        int count = (digits.length() + 3) / 4;
        int at = numericHeader(count, value.scale(), value.signum() < 0, out);
        for (int i = count - 1, end = digits.length(); i >= 0; i--, end -= 4) {
            SHORTS.set(out.array, at + 2 * i, (short) Integer.parseInt(digits, Math.max(0, end - 4), end, 10));
        }
    }

    /** Gives the place of the first digit. */
    private static int numericHeader(int count, int scale, boolean negative, Bytes out) {
        byte[] bytes = out.reserve(12 + 2 * count);
        int at = out.size;
        long weight = count - 1L - (scale + 3) / 4;
        INTS.set(bytes, at, 8 + 2 * count);
        LONGS.set(bytes, at + 4, (long) count << 48 | (weight & 0xFFFF) << 32 | (negative ? 0x4000L << 16 : 0) | scale);
        out.size = at + 12 + 2 * count;
        return at + 12;
    }

    private static void array(Form form, int elementId, Vector vector, int row, Bytes out) {
        int[] dimensions = (int[]) requireNonNull(vector.objects[row]);
        int start = out.size;
        integer(0, out);
        integer(dimensions.length, out);
        integer(0, out);
        integer(elementId, out);
        for (int length : dimensions) {
            integer(length, out);
            integer(1, out);
        }
        for (int i = Cell.from(vector.values[row]); i < Cell.to(vector.values[row]); i++) {
            value(form, requireNonNull(vector.elements), i, out);
        }
        INTS.set(out.array, start, out.size - start - 4);
    }
}
