package dev.tableload.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.core.io.NumberOutput;

/** Tuned code: writes a value's plain spelling as bytes. It gives what {@link Values#text} does, without the strings. */
public final class PlainSpelling {
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    private PlainSpelling() {}

    public static void append(Object value, Bytes out) {
        if (value instanceof Long number) {
            append(number, 0, out);
        } else if (value instanceof LocalDate date && isOrdinary(date)) {
            date(date, out);
        } else if (value instanceof LocalDateTime stamp && isOrdinary(stamp.toLocalDate())) {
            date(stamp.toLocalDate(), out);
            digits(' ', stamp.getHour(), out);
            digits(':', stamp.getMinute(), out);
            digits(':', stamp.getSecond(), out);
            fraction(stamp.getNano(), out);
        } else if (value instanceof Instant instant && Values.infinity(instant) == 0) {
            instant(instant, out);
        } else if (value instanceof BigDecimal number && number.precision() <= 18) {
            append(number.scaleByPowerOfTen(number.scale()).longValue(), number.scale(), out);
        } else if (value instanceof Boolean flag) {
            out.append(flag ? TRUE : FALSE, 0, flag ? 4 : 5);
        } else if (value instanceof Double number) {
            out.append(NumberOutput.toString(number, true));
        } else if (value instanceof java.util.UUID) {
            out.append(value.toString());
        } else if (value instanceof Map || value instanceof List) {
            out.append(Json.write(value));
        } else {
            out.append(Values.text(value));
        }
    }

    public static void append(long unscaled, int scale, Bytes out) {
        if (scale < 0 || scale > 18 || unscaled == Long.MIN_VALUE) {
            out.append(Values.text(BigDecimal.valueOf(unscaled, scale)));
            return;
        }
        byte[] bytes = out.reserve(24);
        if (unscaled < 0) {
            bytes[out.size++] = '-';
        }
        int start = out.size;
        int end = NumberOutput.outputLong(Math.abs(unscaled), bytes, start);
        if (scale > 0) {
            int zeros = Math.max(0, scale + 1 - (end - start));
            System.arraycopy(bytes, start, bytes, start + zeros, end - start);
            Arrays.fill(bytes, start, start + zeros, (byte) '0');
            end += zeros;
            System.arraycopy(bytes, end - scale, bytes, end - scale + 1, scale);
            bytes[end++ - scale] = '.';
        }
        out.size = end;
    }

    private static void instant(Instant instant, Bytes out) {
        LocalDateTime utc = LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC);
        if (isOrdinary(utc.toLocalDate())) {
            append(utc, out);
            out.append('Z');
        } else {
            out.append(Values.text(instant));
        }
    }

    private static boolean isOrdinary(LocalDate date) {
        return date.getYear() >= 1000 && date.getYear() <= 9999;
    }

    private static void date(LocalDate date, Bytes out) {
        append(date.getYear(), 0, out);
        digits('-', date.getMonthValue(), out);
        digits('-', date.getDayOfMonth(), out);
    }

    private static void fraction(int nanos, Bytes out) {
        if (nanos > 0) {
            int point = out.size;
            append(1_000_000_000L + nanos, 0, out);
            out.array[point] = '.';
            while (out.array[out.size - 1] == '0') {
                out.size--;
            }
        }
    }

    private static void digits(char before, int number, Bytes out) {
        byte[] bytes = out.reserve(3);
        bytes[out.size++] = (byte) before;
        bytes[out.size++] = (byte) ('0' + number / 10);
        bytes[out.size++] = (byte) ('0' + number % 10);
    }
}
