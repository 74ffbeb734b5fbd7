package dev.tableload.formats.internal;

import dev.tableload.spi.Format;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.core.io.NumberOutput;

/** What a cell holds, as its author saw it: only its format says whether a number is a date. */
final class ExcelValues {
    /** Excel shows and keeps no more; the digits past them are noise from binary fractions. */
    private static final MathContext DIGITS = new MathContext(15);

    private static final BigDecimal DAY_MILLIS = BigDecimal.valueOf(86_400_000);

    private final boolean from1904;
    private final List<CellFormat> styles;

    /** {@code styles} has each style's format id, and {@code formats} the workbook's own formats by their ids. */
    ExcelValues(boolean from1904, List<Integer> styles, Map<Integer, String> formats) {
        this.from1904 = from1904;
        Map<Integer, CellFormat> known = new HashMap<>();
        this.styles = styles.stream()
                .map(id -> known.computeIfAbsent(id, unused -> CellFormat.of(id, formats.getOrDefault(id, ""))))
                .toList();
    }

    void give(double number, int style, Format.Cells out) {
        give(
                number == Math.rint(number) && Math.abs(number) < 1e15
                        ? Long.toString((long) number)
                        : NumberOutput.toString(number, true),
                style,
                out);
    }

    /** A date or a time that is stored as text, in the ISO's spelling. */
    void giveIso(String text, Format.Cells out) {
        String local = text.replaceFirst("Z$", "");
        try {
            if (local.matches("T?\\d\\d:.*")) {
                out.value(LocalTime.parse(local.replace("T", "")));
            } else {
                LocalDateTime moment = LocalDateTime.parse(local.contains("T") ? local : local + "T00:00")
                        .plusNanos(500_000)
                        .truncatedTo(ChronoUnit.MILLIS);
                out.value(moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : moment);
            }
        } catch (DateTimeParseException e) {
            out.value(text);
        }
    }

    /** A number of 14 or more whole digits keeps them all, since it may be an id that another program wrote. */
    private static BigDecimal withoutNoise(BigDecimal number) {

        if (number.precision() - number.scale() < 14) {
            return number.round(DIGITS);
        }
        if (number.scale() == 0) {
            return number;
        }
        return IntStream.of(15, 16)
                .mapToObj(digits -> number.round(new MathContext(digits)))
                .filter(fewer -> fewer.doubleValue() == number.doubleValue())
                .findFirst()
                .orElse(number);
    }

    /** Takes a number as the file spells it. */
    void give(String stored, int style, Format.Cells out) {
        CellFormat format = style < styles.size() ? styles.get(style) : CellFormat.GENERAL;
        if (stored.length() > 400
                || (StringUtils.containsAny(stored, "eEnN") && !stored.matches(".*\\d[eE][-+]?\\d{1,3}"))) {
            out.error(StringUtils.abbreviate(stored, 40));
            return;
        }
        BigDecimal number = new BigDecimal(stored);
        if (format.kind() != CellFormat.Kind.NUMBER && format.kind() != CellFormat.Kind.CODE) {
            giveMoment(number, format.kind(), out);
            return;
        }
        BigDecimal shown = withoutNoise(number).stripTrailingZeros();
        out.value(
                format.kind() == CellFormat.Kind.CODE
                                && shown.scale() <= 0
                                && shown.signum() >= 0
                                && shown.scale() > -20
                        ? format.fill(shown.toPlainString())
                        : shown);
    }

    private void giveMoment(BigDecimal serial, CellFormat.Kind kind, Format.Cells out) {
        if (serial.abs().compareTo(BigDecimal.valueOf(3_000_000)) > 0 || serial.scale() > 400) {
            out.error(serial + " as a date");
            return;
        }
        long millis =
                serial.multiply(DAY_MILLIS).setScale(0, RoundingMode.HALF_UP).longValue();
        long day = Math.floorDiv(millis, 86_400_000);
        LocalTime time = LocalTime.ofNanoOfDay(Math.floorMod(millis, 86_400_000) * 1_000_000L);
        if (day == 0 && !(from1904 && kind == CellFormat.Kind.DATE)) {
            out.value(time);
        } else if (kind == CellFormat.Kind.DURATION) {
            Duration span = Duration.ofMillis(Math.abs(millis));
            out.value(String.format(
                            Locale.ROOT,
                            "%s%d:%02d:%02d",
                            millis < 0 ? "-" : "",
                            span.toHours(),
                            span.toMinutesPart(),
                            span.toSecondsPart())
                    + (span.toMillisPart() == 0 ? "" : String.format(Locale.ROOT, ".%03d", span.toMillisPart())));
        } else if (day == 60 && !from1904) {
            out.error("1900-02-29");
        } else {
            // Excel takes 1900 for a leap year, so its first sixty days are off by one.
            LocalDate date = from1904
                    ? LocalDate.of(1904, 1, 1).plusDays(day)
                    : LocalDate.of(1899, 12, 30).plusDays(day > 0 && day < 60 ? day + 1 : day);
            out.value(time.equals(LocalTime.MIDNIGHT) ? date : date.atTime(time));
        }
    }
}
