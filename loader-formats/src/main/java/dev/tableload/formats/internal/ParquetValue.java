package dev.tableload.formats.internal;

import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spi.Format;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Passes on one column's values, by their logical type. */
final class ParquetValue extends PrimitiveConverter {
    private static final long JULIAN_1970 = 2_440_588;

    private final Supplier<Format.Cells> out;
    private final FieldType kind;
    private final int scale;
    private final boolean unsigned;
    private final long perSecond;

    ParquetValue(PrimitiveType type, Supplier<Format.Cells> out) {
        this.out = out;
        DataType own = ParquetTypes.ofValue(type);
        this.kind = own.kind();
        this.scale = own.scale();
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        this.unsigned = logical instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation whole && !whole.isSigned();
        LogicalTypeAnnotation.TimeUnit unit =
                logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation stamp
                        ? stamp.getUnit()
                        : logical instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time
                                ? time.getUnit()
                                : LogicalTypeAnnotation.TimeUnit.NANOS;
        this.perSecond = switch (unit) {
            case MILLIS -> 1000;
            case MICROS -> 1_000_000;
            case NANOS -> 1_000_000_000;
        };
    }

    @Override
    public void addBoolean(boolean value) {
        out.get().value(value);
    }

    @Override
    public void addFloat(float value) {
        out.get().value(value);
    }

    @Override
    public void addDouble(double value) {
        out.get().value(value);
    }

    @Override
    public void addInt(int value) {
        addLong(unsigned ? Integer.toUnsignedLong(value) : value);
    }

    @Override
    public void addLong(long value) {
        switch (kind) {
            case DATE -> out.get().value(LocalDate.ofEpochDay(value));
            case TIME, DATETIME, INSTANT -> {
                Instant instant = Instant.ofEpochSecond(
                        Math.floorDiv(value, perSecond), Math.floorMod(value, perSecond) * (1_000_000_000 / perSecond));
                if (kind == FieldType.TIME && Math.floorDiv(instant.getEpochSecond(), 86_400) != 0) {
                    out.get().error(value + " as a time of day");
                } else {
                    out.get()
                            .value(
                                    kind == FieldType.INSTANT
                                            ? instant
                                            : kind == FieldType.TIME
                                                    ? LocalTime.ofInstant(instant, ZoneOffset.UTC)
                                                    : LocalDateTime.ofEpochSecond(
                                                            instant.getEpochSecond(),
                                                            instant.getNano(),
                                                            ZoneOffset.UTC));
                }
            }
            case BIG_INTEGER -> out.get().value(new BigDecimal(Long.toUnsignedString(value)));
            default -> out.get().number(value, scale);
        }
    }

    @Override
    public void addBinary(Binary value) {
        ByteBuffer bytes = value.toByteBuffer();
        switch (kind) {
            case STRING, JSON -> out.get().text(bytes);
            case UUID -> out.get().value(new UUID(bytes.getLong(), bytes.getLong()));
            case BIG_DECIMAL -> out.get().value(new BigDecimal(new BigInteger(value.getBytes()), scale));
            case INSTANT -> {
                long nanos = bytes.order(ByteOrder.LITTLE_ENDIAN).getLong();
                out.get().value(Instant.ofEpochSecond((bytes.getInt() - JULIAN_1970) * 86_400, nanos));
            }
            case FLOAT -> addFloat(half(bytes.order(ByteOrder.LITTLE_ENDIAN).getShort()));
            default -> out.get().value(value.getBytes());
        }
    }

    private static float half(short bits) {
        int exponent = bits >> 10 & 31;
        int fraction = bits & 1023;
        float size = exponent == 31
                ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
                : Math.scalb((float) (exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
        return bits < 0 ? -size : size;
    }
}
