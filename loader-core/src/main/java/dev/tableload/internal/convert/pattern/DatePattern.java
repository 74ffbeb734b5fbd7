package dev.tableload.internal.convert.pattern;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.convert.Spelling;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A user's pattern for dates and times: a strict {@link DateTimeFormatter} with names in English or the given language. */
public final class DatePattern {

    private static final Pattern SHORT_YEAR = Pattern.compile("'[^']*'|(?<![yu])(yy|uu)(?![yu])");

    private final DateTimeFormatter formatter;
    private final ZoneId zone;
    private final boolean hasZoneName;

    /** {@code zone} settles what an abbreviation such as IST stands for. */
    public DatePattern(String pattern, @Nullable Integer yearFrom, ZoneId zone, @Nullable Locale locale) {
        String letters = pattern.replaceAll("'[^']*'", "");
        boolean weeks = letters.contains("w");
        if (weeks ? !letters.contains("Y") : letters.contains("Y")) {
            throw new IllegalArgumentException(
                    weeks ? "write a week's year as YYYY" : "write the year as yyyy and the day as dd");
        }
        if (letters.matches(".*M.*D.*|.*D.*M.*")) {
            throw new IllegalArgumentException("write the year as yyyy and the day as dd");
        }
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int done = 0;
        for (Matcher year = SHORT_YEAR.matcher(pattern); year.find(); ) {
            if (year.group(1) != null) {
                if (yearFrom == null) {
                    throw new IllegalArgumentException(Spelling.NEEDS_CENTURY);
                }
                builder.appendPattern(pattern.substring(done, year.start()))
                        .appendValueReduced(ChronoField.YEAR, 2, 2, yearFrom);
                done = year.end();
            }
        }
        builder.appendPattern(pattern.substring(done));
        if (weeks && !letters.matches(".*[eEc].*")) {
            builder.parseDefaulting(ChronoField.DAY_OF_WEEK, 1);
        }
        // Weeks are counted as the ISO does it, which is also the British way.
        Locale language = requireNonNullElse(locale, Locale.ENGLISH);
        this.formatter = builder.parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(weeks ? new Locale(language.getLanguage(), "GB") : language)
                .withResolverStyle(ResolverStyle.STRICT);
        this.zone = zone;
        this.hasZoneName = letters.contains("z");
    }

    /** All that the text says: a timestamp with or without an offset, a date or a time. */
    public Object parse(String text) {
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
        ZoneId written = parsed.query(TemporalQueries.zone());
        if (date == null && written != null) {
            throw new DateTimeException("a time with a zone needs a date");
        }
        if (date == null || time == null) {
            return date == null ? requireNonNull(time) : date;
        }
        LocalDateTime local = date.atTime(time);
        return written == null ? local : local.atOffset(offset(text, local, parsed, written));
    }

    /** The formatter takes a name for one of the regions that use it, and then forgets whether it was summer's or winter's. */
    private ZoneOffset offset(String text, LocalDateTime local, TemporalAccessor parsed, ZoneId written) {
        ZoneOffset stated = parsed.query(TemporalQueries.offset());
        if (stated != null) {
            return stated;
        }
        boolean byId = written.getId().matches(".*[-+].*")
                ? written.getRules().isFixedOffset()
                : written.getId().contains("/") && text.contains(written.getId());
        if (hasZoneName && !byId) {
            Optional<ZoneOffset> named = ZoneNames.offsetIn(text, local, zone);
            if (named.isPresent()) {
                return named.get();
            }
            if (!written.getRules().isFixedOffset() && !text.contains(written.getId())) {
                throw new DateTimeException("its zone's name stands for no one offset; write the offset, as in +01:00");
            }
        }
        List<ZoneOffset> valid = written.getRules().getValidOffsets(local);
        if (valid.isEmpty()) {
            throw new DateTimeException("the clocks of " + written + " skip that time");
        }
        return valid.get(valid.size() - 1);
    }
}
