package dev.tableload.internal.source.objects;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spi.Format;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Collection;
import java.util.Currency;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns any Java value into one of those that {@link Format.Cells} takes. */
final class JavaValues {
    private static final Map<Class<?>, FieldType> TYPES = Map.ofEntries(
            Map.entry(String.class, FieldType.STRING),
            Map.entry(Boolean.class, FieldType.BOOLEAN),
            Map.entry(Short.class, FieldType.SHORT),
            Map.entry(Integer.class, FieldType.INT),
            Map.entry(Long.class, FieldType.LONG),
            Map.entry(Float.class, FieldType.FLOAT),
            Map.entry(Double.class, FieldType.DOUBLE),
            Map.entry(LocalDate.class, FieldType.DATE),
            Map.entry(LocalTime.class, FieldType.TIME),
            Map.entry(LocalDateTime.class, FieldType.DATETIME),
            Map.entry(Instant.class, FieldType.INSTANT),
            Map.entry(OffsetDateTime.class, FieldType.INSTANT),
            Map.entry(java.util.UUID.class, FieldType.UUID),
            Map.entry(byte[].class, FieldType.BYTES));

    /** A value has no plain spelling. Its {@code toString()} might be an address, and must not be stored in its place. */
    private static final class Unusable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unusable(String what) {
            super(what, null, false, false);
        }
    }

    private JavaValues() {}

    static Optional<DataType> typeOf(Class<?> type) {
        return Optional.ofNullable(TYPES.get(
                        java.lang.invoke.MethodType.methodType(type).wrap().returnType()))
                .map(DataType::of);
    }

    static @Nullable Object read(Method accessor, Object record) {
        try {
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LoadException(
                    accessor.getDeclaringClass().getName() + "." + accessor.getName() + "() failed: "
                            + requireNonNullElse(e.getCause(), e),
                    e);
        }
    }

    static void give(@Nullable Object value, Format.Cells cells) {
        if (value instanceof Integer || value instanceof Long) {
            cells.number(((Number) value).longValue(), 0);
        } else if (value instanceof BigDecimal number && number.precision() <= 18) {
            cells.number(number.scaleByPowerOfTen(number.scale()).longValue(), number.scale());
        } else if (value instanceof String text ? !Values.hasHalfSurrogate(text) : value == null || isUsual(value)) {
            cells.value(value);
        } else {
            try {
                cells.value(plain(value, 0));
            } catch (Unusable e) {
                cells.error(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Spares the commonest values the slower tests. */
    private static boolean isUsual(Object value) {
        return value instanceof Boolean
                || value instanceof Double
                || value instanceof LocalDate
                || value instanceof LocalDateTime
                || value instanceof java.util.UUID;
    }

    private static @Nullable Object plain(@Nullable Object value, int depth) {
        if (value instanceof String text && Values.hasHalfSurrogate(text)) {
            throw new Unusable("text with half of a surrogate pair");
        }
        if ((value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime)
                && Values.infinity(value) == 0
                && Math.abs(((TemporalAccessor) value).getLong(ChronoField.INSTANT_SECONDS)) > 1L << 40) {
            throw new Unusable(value.toString());
        }
        if (value == null
                || TYPES.containsKey(value.getClass())
                || value instanceof BigDecimal
                || value instanceof ZonedDateTime) {
            return value instanceof Short number ? (Object) number.longValue() : value;
        }
        if (value instanceof Optional<?> optional) {
            return plain(optional.orElse(null), depth);
        }
        if (value instanceof OptionalInt optional) {
            return optional.isPresent() ? optional.getAsInt() : null;
        }
        if (value instanceof OptionalLong optional) {
            return optional.isPresent() ? optional.getAsLong() : null;
        }
        if (value instanceof OptionalDouble optional) {
            return optional.isPresent() ? optional.getAsDouble() : null;
        }
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof Byte || value instanceof BigInteger) {
            return new BigDecimal(value.toString());
        }
        if (value instanceof java.util.Date date) {
            return moment(date);
        }
        if (value instanceof CharSequence
                || value instanceof Character
                || value instanceof URI
                || value instanceof Currency
                || value.getClass().getPackageName().equals("java.time")) {
            return plain(value.toString(), depth);
        }
        return nested(value, depth + 1);
    }

    @SuppressWarnings("JavaUtilDate")
    private static Object moment(java.util.Date date) {
        if (date instanceof java.sql.Timestamp stamp) {
            return stamp.toLocalDateTime();
        }
        if (date instanceof java.sql.Time time) {
            return time.toLocalTime().plusNanos(Math.floorMod(time.getTime(), 1000) * 1_000_000L);
        }
        return date instanceof java.sql.Date day ? day.toLocalDate() : date.toInstant();
    }

    private static Object nested(Object value, int depth) {
        if (depth > 100) {
            throw new Unusable("a value that holds itself, or nests over 100 deep");
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(item -> plain(item, depth)).toList();
        }
        if (value.getClass().isArray()) {
            return IntStream.range(0, java.lang.reflect.Array.getLength(value))
                    .mapToObj(i -> plain(java.lang.reflect.Array.get(value, i), depth))
                    .toList();
        }
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, member) -> members.put(String.valueOf(plain(key, depth)), plain(member, depth)));
        } else if (value instanceof Record) {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                component.getAccessor().trySetAccessible();
                members.put(component.getName(), plain(read(component.getAccessor(), value), depth));
            }
        } else {
            throw new Unusable("a " + value.getClass().getName() + ", which needs converting");
        }
        return members;
    }
}
