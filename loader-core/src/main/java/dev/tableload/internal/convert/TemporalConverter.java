package dev.tableload.internal.convert;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Vector;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.DateOrder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates, times and timestamps, to the microsecond. The machine's own time zone plays no part. */
final class TemporalConverter extends Converter {
    private static final Pattern UNIX_TIME = Pattern.compile("\\d{9,16}(\\.\\d+)?");
    private static final long SECOND = 1_000_000;
    private static final long DAY = 86_400 * SECOND;
    private static final long[] UNIT_NANOS = {1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000};

    private final FieldType kind;
    private final Spelling spelling;
    private final long unitNanos;
    private final Flaw invalid;
    private final int digits;
    private final int fixedOffset;

    TemporalConverter(DataType type, Spelling spelling) {
        this.kind = type.kind();
        this.spelling = spelling;
        this.digits = type.bounded() ? Math.min(type.size(), 6) : 6;
        this.unitNanos = UNIT_NANOS[digits];
        this.invalid = Flaw.invalid(
                "is not a " + (kind == FieldType.DATE ? "date" : kind == FieldType.TIME ? "time" : "timestamp"));

        this.fixedOffset =
                spelling.zone().normalized() instanceof ZoneOffset offset ? offset.getTotalSeconds() : Moment.NO_OFFSET;
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        Moment moment = Moment.of(out);
        if (!moment.read(text, from, to)) {
            return parseInfinity(text, from, to, out, row);
        }
        if (kind == FieldType.TIME
                ? !moment.hasTime || (!moment.hasDate && moment.offsetSeconds != Moment.NO_OFFSET)
                : !moment.hasDate) {
            return invalid;
        }
        Flaw flaw = moment.unordered != 0 || moment.shortYear ? settle(moment) : null;
        if (flaw != null) {
            return flaw;
        }
        if (moment.hour > 23 || moment.minute > 59 || moment.second > 59) {
            return invalid.because("there is no such time of day");
        }
        if (moment.hasDate
                && (moment.year < 1
                        || moment.month < 1
                        || moment.month > 12
                        || moment.day < 1
                        || (moment.day > 28 && moment.day > daysInMonth(moment)))) {
            return noSuchDay(moment);
        }
        long day = moment.hasDate ? epochDay(moment) : 0;
        if (kind == FieldType.DATE && !moment.hasTime) {
            out.set(row, day);
            return null;
        }
        return store(moment, day * 86_400 + moment.hour * 3600L + moment.minute * 60L + moment.second, out, row);
    }

    /** As {@code LocalDate} counts, without making one. Here a year starts in March, so that its leap day comes last. */
    private static long epochDay(Moment moment) {
        int year = moment.month <= 2 ? moment.year - 1 : moment.year;
        int month = (moment.month + 9) % 12;
        return 365L * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + moment.day - 719_469;
    }

    private @Nullable Flaw store(Moment moment, long localSeconds, Vector out, int row) {
        long seconds = localSeconds;
        if (moment.offsetSeconds != Moment.NO_OFFSET) {
            seconds -= moment.offsetSeconds;
            if (kind != FieldType.INSTANT) {
                seconds += fixedOffset != Moment.NO_OFFSET
                        ? fixedOffset
                        : spelling.zone()
                                .getRules()
                                .getOffset(Instant.ofEpochSecond(seconds))
                                .getTotalSeconds();
            }
        } else if (kind == FieldType.INSTANT && fixedOffset != Moment.NO_OFFSET) {
            seconds -= fixedOffset;
        } else if (kind == FieldType.INSTANT) {
            List<ZoneOffset> offsets =
                    spelling.zone().getRules().getValidOffsets(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));
            if (offsets.isEmpty()) {
                return invalid.because("the clocks of " + spelling.zone() + " skip that time");
            }
            // In the hour that comes twice, PostgreSQL takes the second.
            seconds -= offsets.get(offsets.size() - 1).getTotalSeconds();
        }
        long micros = seconds * SECOND;
        Flaw lost = null;
        if (moment.nano != 0 || moment.finerThanNano) {
            lost = moment.nano % unitNanos != 0 || moment.finerThanNano ? Flaw.tooFine(digits) : null;
            micros += (moment.nano + unitNanos / 2) / unitNanos * unitNanos / 1000;
        }
        if (kind == FieldType.DATE) {
            lost = Math.floorMod(seconds, 86_400) != 0 || moment.nano != 0 || moment.finerThanNano
                    ? new Flaw(Code.INEXACT, "has a time of day", "give --round to keep only the date")
                    : null;
        } else if (kind == FieldType.TIME) {
            lost = moment.hasDate ? new Flaw(Code.INEXACT, "has a date", "give --round to keep only the time") : lost;
            micros -= Math.floorDiv(seconds, 86_400) * DAY;
        }
        if (lost != null && !spelling.round()) {
            return lost;
        }
        if (kind == FieldType.TIME && micros == DAY) {
            return new Flaw(Code.OUT_OF_RANGE, "would be rounded past midnight", null);
        }
        out.set(row, kind == FieldType.DATE ? Math.floorDiv(seconds, 86_400) : micros);
        if (lost != null) {
            out.mark(row, Vector.ROUNDED);
        }
        return null;
    }

    /** Gives a two-digit year its century, and puts day and month in order. */
    private @Nullable Flaw settle(Moment moment) {
        if (moment.shortYear) {
            Integer first = spelling.yearFrom();
            if (first == null) {
                return invalid.because(Spelling.NEEDS_CENTURY);
            }
            if (moment.unordered == '-' && spelling.statedOrder() == null) {
                return invalid.because("the year could be first or last; give --date-order or --pattern");
            }
            moment.year = first + Math.floorMod(moment.year - first, 100);
        }
        DateOrder proven = Spelling.proof(moment);
        if (moment.unordered == 0
                || moment.day == moment.month
                || (proven == null && (Math.min(moment.day, moment.month) < 1 || moment.day > 12))) {
            return null;
        }
        DateOrder order = moment.unordered == '.'
                ? requireNonNullElse(spelling.statedOrder(), DateOrder.DMY)
                : spelling.dateOrder(proven);
        if (order == null) {
            return invalid.because(spelling.orderRemedy());
        }
        if (proven != null && proven != order) {
            return invalid.because("the file has the " + (order == DateOrder.DMY ? "day" : "month") + " first");
        }
        if (order == DateOrder.MDY) {
            int month = moment.day;
            moment.day = moment.month;
            moment.month = month;
        }
        return null;
    }

    private static int daysInMonth(Moment moment) {
        return Month.of(moment.month).length(Year.isLeap(moment.year));
    }

    private Flaw noSuchDay(Moment moment) {
        if (moment.year < 1 || moment.month < 1 || moment.month > 12) {
            return invalid.because(moment.year < 1 ? "there is no year 0" : "there is no month " + moment.month);
        }
        String month = Month.of(moment.month).name();
        return invalid.because(month.charAt(0) + month.substring(1).toLowerCase(Locale.ROOT) + " " + moment.year
                + " has " + daysInMonth(moment) + " days");
    }

    private @Nullable Flaw parseInfinity(byte[] text, int from, int to, Vector out, int row) {
        boolean late = is("infinity", text, from, to);
        if (kind == FieldType.TIME || !(late || is("-infinity", text, from, to))) {
            String written = string(text, from, to);
            if (kind != FieldType.TIME && UNIX_TIME.matcher(written).matches()) {
                return invalid.because(
                        "for a Unix time, give --pattern with epoch_seconds, epoch_millis or epoch_micros");
            }
            boolean numeric = written.chars().anyMatch(Character::isDigit);
            if (numeric
                    && kind != FieldType.TIME
                    && spelling.locale() == null
                    && written.matches(".*\\p{L}{3}.*\\d{4}.*|\\d{1,2}\\W+\\p{L}{3}.*")) {
                return invalid.because("give --locale for the name of a month in another language, or --pattern");
            }
            return invalid.because("write it as "
                    + (kind == FieldType.DATE
                            ? "2024-01-31"
                            : kind == FieldType.TIME ? "17:30:00" : "2024-01-31 17:30:00")
                    + (numeric ? ", or give --pattern" : ", or give --null if it means missing"));
        }
        out.set(row, late ? Long.MAX_VALUE : Long.MIN_VALUE);
        return null;
    }
}
