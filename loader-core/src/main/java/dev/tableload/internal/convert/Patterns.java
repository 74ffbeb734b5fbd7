package dev.tableload.internal.convert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Converters for a column whose spelling the user gave. They only unwrap a value; its type's own converter judges it. */
public final class Patterns {
    static final String NEEDS_CENTURY = "a two-digit year needs --year-from, as in --year-from 1950";

    private static final Pattern SHORT_YEAR = Pattern.compile("'[^']*'|(?<![yu])(yy|uu)(?![yu])");

    private Patterns() {}

    /** A converter for a field, whose values from now on count as proof of the source's spelling. */
    public static Converter forField(
            int field, String column, DataType type, @Nullable String pattern, Spelling spelling) {
        FieldType kind = type.kind();
        if (pattern == null) {
            spelling.witness(field, column, type, UnaryOperator.identity());
            return Converter.of(type, spelling);
        }
        try {
            if (kind.isNumber()) {
                Affixes affixes = new Affixes(pattern, type, spelling);
                spelling.witness(
                        field,
                        column,
                        DataType.of(affixes.shift > 0 ? FieldType.BIG_DECIMAL : kind),
                        text -> requireNonNullElse(affixes.unwrap(text), ""));
                return affixes;
            }
            if (kind.hasDate() || kind.hasTime()) {
                return EpochConverter.isPattern(pattern)
                        ? new EpochConverter(pattern, type, spelling)
                        : new Dated(pattern, type, spelling);
            }
        } catch (IllegalArgumentException e) {
            throw new LoadException(column + ": the pattern \"" + pattern + "\" is wrong: " + e.getMessage(), e);
        }
        throw new LoadException(column + " is " + type
                + ", and --pattern is for numbers, dates and times; to test text, give --check \"matches(...)\"");
    }

    /** A strict formatter with English names. */
    public static DateTimeFormatter formatter(String pattern, @Nullable Integer yearFrom) {
        if (pattern.replaceAll("'[^']*'", "").matches(".*Y.*|.*M.*D.*|.*D.*M.*")) {
            throw new IllegalArgumentException("write the year as yyyy and the day as dd");
        }
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int done = 0;
        for (Matcher year = SHORT_YEAR.matcher(pattern); year.find(); ) {
            if (year.group(1) != null) {
                if (yearFrom == null) {
                    throw new IllegalArgumentException(NEEDS_CENTURY);
                }
                builder.appendPattern(pattern.substring(done, year.start()))
                        .appendValueReduced(ChronoField.YEAR, 2, 2, yearFrom);
                done = year.end();
            }
        }
        return builder.appendPattern(pattern.substring(done))
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** All that the text says, as an instant, a timestamp, a date or a time. */
    public static Object parse(DateTimeFormatter formatter, String text) {
        TemporalAccessor parsed = formatter.parse(text);
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null && parsed.isSupported(ChronoField.HOUR_OF_AMPM)) {
            throw new DateTimeException("h needs a for AM or PM; H is the 24-hour clock");
        }
        if (date == null && parsed.isSupported(ChronoField.YEAR) && parsed.isSupported(ChronoField.MONTH_OF_YEAR)) {
            date = YearMonth.from(parsed).atDay(1);
        }
        if (date == null && time == null) {
            throw new DateTimeException("the pattern gives neither a whole date nor a time");
        }
        if (date == null && parsed.query(TemporalQueries.zone()) != null) {
            throw new DateTimeException("a time with a zone needs a date");
        }
        if (date == null || time == null) {
            return date == null ? requireNonNull(time) : date;
        }
        return parsed.isSupported(ChronoField.INSTANT_SECONDS) ? Instant.from(parsed) : date.atTime(time);
    }

    private static final class Dated extends Converter {
        private final DateTimeFormatter formatter;
        private final Converter plain;
        private final Flaw mismatch;

        Dated(String pattern, DataType type, Spelling spelling) {
            this.formatter = formatter(pattern, spelling.yearFrom());
            this.plain = Converter.of(type, spelling.plain());
            this.mismatch = Flaw.invalid("does not fit the pattern " + pattern);
        }

        @Override
        @Nullable
        Flaw parse(byte[] text, int from, int to, Vector out, int row) {
            try {
                return plain.put(Patterns.parse(formatter, string(text, from, to)), out, row);
            } catch (DateTimeParseException e) {
                return e.getCause() == null
                        ? mismatch
                        : mismatch.because(String.valueOf(e.getCause().getMessage()));
            } catch (DateTimeException e) {
                return mismatch.because(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Only the signs around a number come from the pattern, because {@link DecimalFormat} would read 12,5 as 125. */
    private static final class Affixes extends Converter {
        private final List<String> signs;
        private final int shift;
        private final Spelling spelling;
        private final Converter plain;
        private final Flaw mismatch;

        Affixes(String pattern, DataType type, Spelling spelling) {
            DecimalFormat format = new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
            this.signs = Stream.of(
                            format.getNegativePrefix(),
                            format.getNegativeSuffix(),
                            format.getPositivePrefix(),
                            format.getPositiveSuffix())
                    .map(Affixes::stripped)
                    .toList();
            this.shift = String.valueOf(format.getMultiplier()).length() - 1;
            this.spelling = spelling;
            this.plain = Converter.of(type, spelling.plain());
            this.mismatch = Flaw.invalid("does not fit the pattern " + pattern);
        }

        private static String stripped(String text) {
            return text.replace('\u00A0', ' ').strip();
        }

        /** The number inside, with a minus if the signs say so. A bare number is taken as it is, unless it could be a share. */
        @Nullable
        String unwrap(String text) {
            for (int i = 0; i < signs.size(); i += 2) {
                String prefix = signs.get(i);
                String suffix = signs.get(i + 1);
                if (text.length() > prefix.length() + suffix.length()
                        && text.startsWith(prefix)
                        && text.endsWith(suffix)) {
                    return (i == 0 ? "-" : "")
                            + stripped(text.substring(prefix.length(), text.length() - suffix.length()));
                }
            }
            return shift == 0 ? text : null;
        }

        @Override
        @Nullable
        Flaw parse(byte[] text, int from, int to, Vector out, int row) {
            String inside = unwrap(string(text, from, to));
            String number = inside == null ? null : spelling.plainNumber(inside);
            return number == null ? mismatch : plain.put(new BigDecimal(number).scaleByPowerOfTen(-shift), out, row);
        }
    }
}
