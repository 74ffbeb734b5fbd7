package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.tableload.internal.batch.Vector;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Floats and doubles. A value becomes the nearest one of its type, unless that is zero or infinite. */
final class FloatConverter extends Converter {
    private final boolean single;
    private final Spelling spelling;
    private final Flaw outOfRange;

    FloatConverter(DataType type, Spelling spelling) {
        this.single = type.kind() == FieldType.FLOAT;
        this.spelling = spelling;
        this.outOfRange = new Flaw(Code.OUT_OF_RANGE, "is out of range for " + type, null);
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        int start = text[from] == '+' && to - from > 1 && text[from + 1] != '-' ? from + 1 : from;
        int end = Numbers.exponent(text, start, to);
        int mark = to - from > Numbers.MAX_LENGTH ? -1 : Numbers.simpleMark(text, start, end);
        if (mark == end || (mark >= 0 && text[mark] == '.' && spelling.isSettledMark(text[mark]))) {
            return parsePlain(text, from, to, out, row);
        }
        String written = string(text, from, to);
        switch (written.toLowerCase(Locale.ROOT)) {
            case "nan" -> store(Double.NaN, out, row);
            case "infinity", "+infinity", "inf", "+inf" -> store(Double.POSITIVE_INFINITY, out, row);
            case "-infinity", "-inf" -> store(Double.NEGATIVE_INFINITY, out, row);
            default -> {
                String number = Numbers.withoutSuffix(written);
                String plain = spelling.plainNumber(number);
                return plain == null
                        ? spelling.whyNotNumber(number)
                        : parsePlain(plain.getBytes(UTF_8), 0, plain.length(), out, row);
            }
        }
        return null;
    }

    private @Nullable Flaw parsePlain(byte[] text, int from, int to, Vector out, int row) {
        Double widened = single || !spelling.isOfFloats() ? null : spelling.binaryValue(string(text, from, to));
        double value = widened != null
                ? widened
                : single
                        ? JavaFloatParser.parseFloat(text, from, to - from)
                        : JavaDoubleParser.parseDouble(text, from, to - from);
        if (Double.isInfinite(value) || (value == 0 && !isZero(text, from, to))) {
            return outOfRange;
        }
        store(value, out, row);
        return null;
    }

    private static boolean isZero(byte[] text, int from, int to) {
        for (int i = from; i < to && (text[i] | 32) != 'e'; i++) {
            if (text[i] > '0' && text[i] <= '9') {
                return false;
            }
        }
        return true;
    }

    private void store(double value, Vector out, int row) {
        out.set(row, single ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
    }
}
