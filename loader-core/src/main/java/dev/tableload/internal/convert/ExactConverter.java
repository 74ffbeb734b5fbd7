package dev.tableload.internal.convert;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Whole numbers and decimals. They never pass through a double. */
final class ExactConverter extends Converter {
    /** So many digits always fit into a long. */
    private static final int LONG_DIGITS = 18;

    private static final long[] TENS =
            LongStream.iterate(1, ten -> ten * 10).limit(LONG_DIGITS + 1L).toArray();

    /** PostgreSQL's own bounds on a number with no stated precision. */
    private static final int MOST_WHOLE_DIGITS = 131_072;

    private static final int MOST_DECIMALS = 16_383;

    /** A decimal that would need more zeros than this to be written out keeps its exponent, so that memory follows the input. */
    private static final int MOST_ADDED_ZEROS = 64;

    /** A float from here on is a whole number, and up to the second bound it is more likely an id than a measure. */
    private static final double LARGE_FLOAT = 0x1p24;

    private static final double LARGEST_ID = 0x1p64;

    private final DataType type;
    private final Spelling spelling;
    private final boolean primitive;
    /** The scale that values are stored with, if it is fixed. */
    private final boolean fixed;

    private final int scale;
    private final int wholeDigits;
    private final int significant;
    /** The largest unscaled value that needs no closer look. */
    private final long largest;

    ExactConverter(DataType type, Spelling spelling) {
        this.type = type;
        this.spelling = spelling;
        FieldType kind = type.kind();
        this.primitive = kind != FieldType.BIG_DECIMAL && kind != FieldType.BIG_INTEGER;
        this.fixed = kind.isWhole() || type.bounded();
        this.scale = type.bounded() ? type.scale() : 0;
        this.significant = type.bounded() ? 0 : type.scale();
        this.wholeDigits = primitive ? 19 : type.bounded() ? type.size() - scale : MOST_WHOLE_DIGITS;
        this.largest = switch (kind) {
            case BYTE -> Byte.MAX_VALUE;
            case SHORT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            default -> type.bounded() && type.size() < TENS.length ? TENS[type.size()] - 1 : Long.MAX_VALUE;
        };
    }

    private Flaw outOfRange() {
        return new Flaw(
                Code.OUT_OF_RANGE,
                "is out of range for " + type,
                primitive
                        ? "it holds " + (-largest - 1) + " to " + largest
                        : "it holds " + Values.count(Math.max(0, wholeDigits), "digit") + " before the point");
    }

    private Flaw inexact() {
        return new Flaw(
                Code.INEXACT,
                type.kind().isWhole() ? "is not a whole number" : "has more decimals than " + type + " holds",
                "give --round to round it");
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        boolean negative = text[from] == '-';
        int first = negative || text[from] == '+' ? from + 1 : from;
        long unscaled = 0;
        int mark = -1;
        for (int i = first; i < to; i++) {
            int digit = text[i] - '0';
            if (digit >= 0 && digit <= 9) {
                unscaled = unscaled * 10 + digit;
            } else if (mark < 0 && to - first > 1 && (text[i] == '.' || text[i] == ',')) {
                mark = i;
            } else {
                return parseAnySpelling(string(text, from, to), out, row);
            }
        }
        int point = mark < 0 ? to : mark;
        int decimals = Math.max(0, to - point - 1);
        int padding = fixed ? scale - decimals : 0;
        // Only what plainly fits is stored here; every rule is in store().
        if (first == to || significant > 0 || (mark >= 0 && !spelling.isSettledMark(text[mark]))) {
            return parseAnySpelling(string(text, from, to), out, row);
        }
        if (padding < 0 || to - first + padding > LONG_DIGITS || unscaled * TENS[padding] > largest) {
            return parseLonger(text, from, point, to, out, row);
        }
        set((negative ? -unscaled : unscaled) * TENS[padding], (long) decimals + padding, out, row);
        return null;
    }

    /** Digits that may fit without their outer zeros, or only as text. */
    private @Nullable Flaw parseLonger(byte[] text, int from, int point, int to, Vector out, int row) {
        boolean negative = text[from] == '-';
        int first = negative || text[from] == '+' ? from + 1 : from;
        while (first < point && text[first] == '0') {
            first++;
        }
        int end = to;
        while (end > point + 1 && text[end - 1] == '0') {
            end--;
        }
        int decimals = Math.max(0, end - point - 1);
        int wanted = fixed ? scale : Math.max(0, to - point - 1);
        int size = point - first + wanted;
        boolean fits = decimals <= wanted
                && point - first <= wholeDigits
                && to - from <= Numbers.MAX_LENGTH
                && size <= to - from + MOST_ADDED_ZEROS;
        if (fits && size <= LONG_DIGITS) {
            long unscaled = 0;
            for (int i = first; i < end; i++) {
                unscaled = i == point ? unscaled : unscaled * 10 + text[i] - '0';
            }
            unscaled *= TENS[wanted - decimals];
            if (unscaled <= largest) {
                set(negative ? -unscaled : unscaled, wanted, out, row);
                return null;
            }
        } else if (fits && !primitive && (first < point || decimals > 0)) {
            int start = out.bytes.size;
            byte[] digits = out.bytes.reserve(size + 3);
            int newPoint = start + (negative ? 1 : 0) + Math.max(1, point - first);
            Arrays.fill(digits, start, newPoint + 1 + wanted, (byte) '0');
            digits[start] = (byte) (negative ? '-' : '0');
            System.arraycopy(text, first, digits, newPoint - (point - first), point - first);
            digits[newPoint] = '.';
            System.arraycopy(text, point + 1, digits, newPoint + 1, decimals);
            out.bytes.size = wanted == 0 ? newPoint : newPoint + 1 + wanted;
            set(Cell.of(start, out.bytes.size, Cell.PLAIN), Vector.DIGITS, out, row);
            return null;
        }
        return parseAnySpelling(string(text, from, to), out, row);
    }

    private void set(long value, long extra, Vector out, int row) {
        out.set(row, value);
        if (!primitive) {
            out.extra[row] = extra;
        }
    }

    private @Nullable Flaw parseAnySpelling(String text, Vector out, int row) {
        String plain = spelling.plainNumber(text);
        if (plain == null) {
            return spelling.whyNotNumber(text);
        }
        double binary = requireNonNullElse(spelling.binaryValue(plain), 0.0);
        boolean whole =
                Math.abs(binary) >= LARGE_FLOAT && Math.abs(binary) <= LARGEST_ID && binary == Math.rint(binary);
        return store(whole ? new BigDecimal(binary) : new BigDecimal(plain), out, row);
    }

    private @Nullable Flaw store(BigDecimal written, Vector out, int row) {
        // Sizes are judged before any arithmetic, which an exponent such as 1e99999999 would make endless.
        BigDecimal value = written.signum() == 0
                ? BigDecimal.ZERO.setScale(Math.max(0, Math.min(written.scale(), MOST_DECIMALS)))
                : written;
        if (tooLarge(value)) {
            return outOfRange();
        }
        int wanted = fixed ? scale : Math.max(0, Math.min(value.scale(), MOST_DECIMALS));
        if (!primitive
                && value.signum() != 0
                && value.scale() <= wanted
                && (significant == 0 || value.precision() <= significant)
                && addedZeros(value, wanted) > MOST_ADDED_ZEROS) {
            out.setDigits(row, (fixed ? value.stripTrailingZeros() : value).toString());
            return null;
        }
        BigDecimal stored = value.precision() - value.scale() < -wanted - 1
                ? BigDecimal.ZERO.setScale(wanted)
                : value.setScale(wanted, RoundingMode.HALF_UP);
        stored = stored.round(new MathContext(significant, RoundingMode.HALF_UP));
        boolean rounded = stored.compareTo(value) != 0;
        if (rounded && !spelling.round()) {
            return inexact();
        }
        stored = stored.setScale(Math.max(0, wanted));
        BigInteger unscaled = stored.unscaledValue();
        boolean small = unscaled.bitLength() < Long.SIZE;
        if (tooLarge(stored)
                || (primitive && (!small || unscaled.longValue() > largest || unscaled.longValue() < -largest - 1))) {
            return outOfRange();
        }
        if (primitive || (stored.precision() <= LONG_DIGITS && stored.scale() <= LONG_DIGITS)) {
            set(unscaled.longValue(), stored.scale(), out, row);
        } else {
            out.setDigits(row, stored.signum() == 0 ? stored.toString() : stored.toPlainString());
        }
        if (rounded) {
            out.mark(row, Vector.ROUNDED);
        }
        return null;
    }

    private static int addedZeros(BigDecimal value, int scale) {
        return Math.max(0, value.precision() - value.scale()) + scale - value.precision();
    }

    private boolean tooLarge(BigDecimal value) {
        return value.signum() != 0 && value.precision() - value.scale() > wholeDigits;
    }
}
