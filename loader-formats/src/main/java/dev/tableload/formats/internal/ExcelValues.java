package dev.tableload.formats.internal;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.spi.Format;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** What a cell holds, as its author saw it: only its format says whether a number is a date. */
final class ExcelValues {
    /** Excel shows and keeps no more; the digits past them are noise from binary fractions. */
    private static final MathContext DIGITS = new MathContext(15);

    private static final BigDecimal DAY_MILLIS = BigDecimal.valueOf(86_400_000);
    private static final Pattern ERROR = Pattern.compile("#(N/A|GETTING_DATA|[A-Z/0]+[!?])");
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private enum Kind {
        NUMBER,
        ZERO_PADDED,
        DATE,
        DURATION
    }

    private final boolean from1904;
    private final boolean uncomputed;
    private final Map<Integer, Kind> kinds = new HashMap<>();

    /** {@code uncomputed} says that the workbook's writer left its formulas for Excel to compute. */
    ExcelValues(boolean from1904, boolean uncomputed) {
        this.uncomputed = uncomputed;
        this.from1904 = from1904;
    }

    void give(@Nullable Cell cell, Format.Cells out) {
        Object value = cell == null ? null : cell.getValue();
        if (cell == null) {
            out.value(null);
        } else if (cell.getType() == CellType.ERROR
                || (cell.getType() == CellType.FORMULA
                        && value instanceof String text
                        && ERROR.matcher(text).matches())) {
            out.error(requireNonNullElse(cell.getRawValue(), "#ERROR"));
        } else if (cell.getType() == CellType.FORMULA && lacksResult(cell)) {
            out.error("=" + cell.getFormula());
        } else if (value instanceof BigDecimal number) {
            giveNumber(cell, number, out);
        } else if (value instanceof String text && text.contains("_x")) {
            out.value(ESCAPE.matcher(text)
                    .replaceAll(code ->
                            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(code.group(1))))));
        } else {
            out.value(value);
        }
    }

    /** A program that writes formulas without computing them leaves no result, an empty one, or 0. */
    private boolean lacksResult(Cell cell) {
        String raw = cell.getRawValue();
        return raw == null
                || (raw.isEmpty() && (uncomputed || cell.getValue() == null))
                || (uncomputed && raw.equals("0"));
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

    private void giveNumber(Cell cell, BigDecimal number, Format.Cells out) {
        Integer id = cell.getDataFormatId();
        Kind kind = id == null
                ? Kind.NUMBER
                : kinds.computeIfAbsent(id, key -> kind(key, requireNonNullElse(cell.getDataFormatString(), "")));
        if (kind == Kind.DATE || kind == Kind.DURATION) {
            giveMoment(number, kind, out);
            return;
        }
        BigDecimal shown = withoutNoise(number).stripTrailingZeros();
        if (kind == Kind.ZERO_PADDED && shown.scale() <= 0 && shown.signum() >= 0 && shown.scale() > -20) {
            String digits = shown.toPlainString();
            out.value("0".repeat(Math.max(0, cell.getDataFormatString().length() - digits.length())) + digits);
        } else {
            out.value(shown);
        }
    }

    private static Kind kind(int id, String format) {
        String codes =
                format.replaceAll("\"[^\"]*\"|\\\\.|[_*].|(?i)general", "").toLowerCase(Locale.ROOT);
        if (id == 46 || codes.matches(".*\\[(h+|m+|s+)].*")) {
            return Kind.DURATION;
        }
        boolean builtIn =
                (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 || (id >= 50 && id <= 58);
        return (builtIn && format.isEmpty())
                        || codes.replaceAll("\\[[^]]*]", "").matches(".*[ymdhs].*")
                ? Kind.DATE
                : format.matches("00+") ? Kind.ZERO_PADDED : Kind.NUMBER;
    }

    private void giveMoment(BigDecimal serial, Kind kind, Format.Cells out) {
        if (serial.abs().compareTo(BigDecimal.valueOf(3_000_000)) > 0 || serial.scale() > 400) {
            out.error(serial + " as a date");
            return;
        }
        long millis =
                serial.multiply(DAY_MILLIS).setScale(0, RoundingMode.HALF_UP).longValue();
        long day = Math.floorDiv(millis, 86_400_000);
        LocalTime time = LocalTime.ofNanoOfDay(Math.floorMod(millis, 86_400_000) * 1_000_000L);
        if (day == 0) {
            out.value(time);
        } else if (kind == Kind.DURATION) {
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
