package dev.tableload.internal.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import tools.jackson.core.io.NumberOutput;

/** The plain spelling of a value: what converters read without any local setting, and what PostgreSQL reads too. */
public final class Values {
    private Values() {}

    public static String text(Object value) {
        if (value instanceof String text) {
            return text;
        }

        if (value instanceof BigDecimal decimal) {
            return Math.abs(decimal.scale()) > 20_000 ? decimal.toString() : decimal.toPlainString();
        }
        // Before Java 19, toString() sometimes gives more digits than it needs: 2e23 is 1.9999999999999998E23.
        if (value instanceof Double number) {
            return NumberOutput.toString(number, true);
        }
        if (value instanceof Float number) {
            return NumberOutput.toString(number, true);
        }
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof List<?> list) {
            return array(list);
        }
        int infinite = infinity(value);
        if (infinite != 0) {
            return infinite > 0 ? "infinity" : "-infinity";
        }
        if (value instanceof LocalTime time) {
            // The formatter is slow, and toString() leaves out seconds that are zero.
            return time.getNano() == 0 && time.getSecond() != 0
                    ? time.toString()
                    : DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof LocalDateTime stamp) {
            return stamp.toLocalDate() + " " + text(stamp.toLocalTime());
        }
        if (value instanceof Instant instant) {
            // A year has four digits, so the calendar's first and last hours need another zone.
            int year = instant.atOffset(ZoneOffset.UTC).getYear();
            ZoneOffset offset = ZoneOffset.of(year < 1 ? "+15:59" : year > 9999 ? "-15:59" : "Z");
            return text(LocalDateTime.ofInstant(instant, offset)) + offset;
        }
        if (value instanceof OffsetDateTime stamp) {
            // Converters read offsets of less than 16 hours, as PostgreSQL does.
            boolean readable = Math.abs(stamp.getOffset().getTotalSeconds()) < 16 * 3600;
            return readable ? text(stamp.toLocalDateTime()) + stamp.getOffset() : text(stamp.toInstant());
        }
        if (value instanceof ZonedDateTime stamp) {
            return text(stamp.toOffsetDateTime());
        }
        return value.toString();
    }

    /** A length of time as {@code -36:00:00.5}. */
    public static String span(Duration span) {
        Duration length = span.abs();
        String clock = text(LocalTime.MIDNIGHT.plus(length));
        return (span.isNegative() ? "-" : "")
                + (length.toHours() < 10 ? "0" : "")
                + length.toHours()
                + clock.substring(2);
    }

    /** 1 or -1 for the values that stand for PostgreSQL's infinite dates and timestamps, else 0. */
    public static int infinity(Object value) {
        if (!(value instanceof Temporal)) {
            return 0;
        }
        if (value.equals(LocalDate.MAX) || value.equals(LocalDateTime.MAX) || value.equals(Instant.MAX)) {
            return 1;
        }
        return value.equals(LocalDate.MIN) || value.equals(LocalDateTime.MIN) || value.equals(Instant.MIN) ? -1 : 0;
    }

    private static String array(List<?> elements) {
        StringJoiner text = new StringJoiner(",", "{", "}");
        for (Object element : elements) {
            if (element == null) {
                text.add("NULL");
            } else if (element instanceof List || element instanceof Number || element instanceof Boolean) {
                text.add(text(element));
            } else {
                text.add('"' + text(element).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
            }
        }
        return text.toString();
    }

    /** {@code 1 row}, {@code 2,000 rows}. */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** At most so many characters, and an ellipsis if there were more. */
    public static String cut(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most)) + "…";
    }

    /** Encoding such text would silently give a question mark. */
    public static boolean hasHalfSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE);
            }
        }
        return false;
    }

    /** Compares two values of one type. */
    @SuppressWarnings("unchecked")
    public static int order(Object a, Object b) {
        // Adding zero makes -0.0 equal 0.0.
        return a instanceof Double number
                ? Double.compare(number + 0.0, (Double) b + 0.0)
                : ((Comparable<Object>) a).compareTo(b);
    }
}
