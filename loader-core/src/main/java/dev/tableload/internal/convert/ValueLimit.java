package dev.tableload.internal.convert;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The form of a column that holds only some of its type's values. */
public interface ValueLimit extends StoredForm {
    /** Why the column cannot hold a value as it is, or null. With {@code --round}, an inexact value passes and is counted. */
    @Nullable
    Flaw check(Object value);

    /** A quick way to pass most values without {@link #check}. */
    default boolean surelyHolds(Vector vector, int row) {
        return false;
    }

    @Override
    default Converter converter(DataType type, Spelling spelling) {
        Converter usual = Converter.of(type, spelling);
        return new Converter() {
            @Override
            public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
                Flaw flaw = usual.parse(text, from, to, out, row);
                flaw = flaw != null || surelyHolds(out, row) ? flaw : check(requireNonNull(out.get(row)));
                if (flaw != null && flaw.code() == Code.INEXACT && spelling.round() && out.has(row)) {
                    out.mark(row, Vector.ROUNDED);
                    return null;
                }
                return flaw;
            }
        };
    }

    /** Whole numbers within bounds. */
    record Between(BigDecimal least, BigDecimal most, String type) implements ValueLimit {
        @Override
        public @Nullable Flaw check(Object value) {
            BigDecimal number = value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value;
            return number.compareTo(least) >= 0 && number.compareTo(most) <= 0
                    ? null
                    : new Flaw(Code.OUT_OF_RANGE, "is out of range for " + type, "it holds " + least + " to " + most);
        }
    }

    /** Numbers with at most so many digits before the point. The database would first write them all out, which is slow. */
    record WholeDigits(int most) implements ValueLimit {
        @Override
        public @Nullable Flaw check(Object value) {
            return value instanceof BigDecimal number && number.precision() - number.scale() > most
                    ? new Flaw(
                            Code.OUT_OF_RANGE,
                            "is too large",
                            "the database takes numbers of up to " + Values.count(most, "digit"))
                    : null;
        }
    }

    /** Decimals that the database keeps as a 64-bit integer if they are whole, and else as a double. */
    record Binary(String remedy) implements ValueLimit {
        public static boolean keeps(BigDecimal number, boolean asInteger) {
            if (asInteger
                    && number.precision() - number.scale() <= 19
                    && number.toBigInteger().bitLength() < Long.SIZE) {
                return true;
            }
            double stored = number.doubleValue();
            return Double.isFinite(stored) && new BigDecimal(Values.text(stored)).compareTo(number) == 0;
        }

        @Override
        public @Nullable Flaw check(Object value) {
            if (!(value instanceof BigDecimal number)) {
                return new Flaw(Code.OUT_OF_RANGE, "is not finite", null);
            }
            return (number.precision() <= 15 && Math.abs(number.scale()) < 300)
                            || keeps(number, number.stripTrailingZeros().scale() <= 0)
                    ? null
                    : new Flaw(Code.INEXACT, "has more digits than the column keeps", remedy);
        }

        /** Without making an object of each value. */
        @Override
        public boolean surelyHolds(Vector vector, int row) {
            return !vector.isCell(row)
                    && Math.abs(vector.values[row]) < 1_000_000_000_000_000L
                    && vector.extra[row] < 300;
        }
    }

    /** Floats and dates, in a database that has no NaN and no infinite date. It might take them for 0 or NULL. */
    record Finite() implements ValueLimit {
        @Override
        public @Nullable Flaw check(Object value) {
            boolean finite = value instanceof Double number ? Double.isFinite(number) : Values.infinity(value) == 0;
            return finite ? null : new Flaw(Code.OUT_OF_RANGE, "is not finite", "the database cannot store it");
        }

        /** Without making an object of each value. */
        @Override
        public boolean surelyHolds(Vector vector, int row) {
            long value = vector.values[row];
            return vector.kind == FieldType.DOUBLE
                    ? Double.isFinite(Double.longBitsToDouble(value))
                    : vector.kind != FieldType.FLOAT && value != Long.MAX_VALUE && value != Long.MIN_VALUE;
        }
    }

    /** Bytes of one length; the database would pad shorter ones with zeros. */
    record FixedLength(int length) implements ValueLimit {
        @Override
        public @Nullable Flaw check(Object value) {
            int given = ((byte[]) value).length;
            return given == length
                    ? null
                    : Flaw.invalid("is too short for binary(" + length + ")")
                            .because("it has " + Values.count(given, "byte") + "; write all " + length);
        }
    }

    /** A time or an interval that only the database reads, whose seconds have so many decimals. */
    record SecondDigits(int digits) implements ValueLimit {
        private static final Pattern FRACTION = Pattern.compile("(?i)(:\\d+)?\\.(\\d++)(\\s*+(?:s|'?\\s*$))?");

        @Override
        public @Nullable Flaw check(Object value) {
            String text = (String) value;
            for (Matcher found = FRACTION.matcher(text.indexOf('.') < 0 ? "" : text); found.find(); ) {
                boolean ofSeconds = found.start(1) >= 0 || found.start(3) >= 0;
                if (ofSeconds && found.group(2).chars().skip(digits).anyMatch(digit -> digit != '0')) {
                    return Flaw.tooFine(digits);
                }
            }
            return null;
        }
    }
}
