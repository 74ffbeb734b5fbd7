package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.PlainSpelling;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.text.Values;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one type's values from text. Several threads may share one, each with its own vectors. */
public abstract class Converter {
    /** Stores the value in {@code out}, or says why there is none. The text is not empty, and lies in {@code out.bytes}. */
    public abstract @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row);

    /** Whether a value that had a type in its source is for this converter too, and not for the plain one. */
    protected boolean readsTypedValues() {
        return false;
    }

    /** Whether the user has said how its values are spelled, so that no other spelling is to be tried. */
    protected boolean hasPattern() {
        return false;
    }

    public static Converter of(DataType type, Spelling spelling) {
        return switch (type.kind()) {
            case BOOLEAN -> new BooleanConverter();
            case BYTE, SHORT, INT, LONG, BIG_DECIMAL, BIG_INTEGER -> new ExactConverter(type, spelling);
            case FLOAT, DOUBLE -> new FloatConverter(type, spelling);
            case DATE, TIME, DATETIME, INSTANT -> new TemporalConverter(type, spelling);
            case UUID -> new UuidConverter();
            case BYTES -> new BytesConverter(type);
            case STRING, CHAR, JSON, ENUM, OTHER -> new TextConverter(type);
            case ARRAY -> new ArrayConverter(of(requireNonNull(type.element()), spelling.plain()));
        };
    }

    /** A converter for arrays whose elements another one reads. */
    public static Converter ofArrays(Converter element) {
        return new ArrayConverter(element);
    }

    /** Stores a Java value by way of its plain spelling, so that it meets the same rules as text from a file. */
    public final @Nullable Flaw put(Object value, Vector out, int row) {
        int start = out.bytes.size;
        if (value instanceof List && out.kind != FieldType.JSON) {
            out.bytes.append(Values.text(value));
        } else {
            PlainSpelling.append(value, out.bytes);
        }
        return put(start, out.bytes.size, out, row);
    }

    /** Stores the value whose plain spelling is this stretch of {@code out.bytes}. */
    public final @Nullable Flaw put(int from, int to, Vector out, int row) {
        out.mayHaveNul = true;
        Flaw flaw = from == to && !out.kind.isText()
                ? Flaw.invalid("is empty")
                : parse(out.bytes.array, from, to, out, row);
        if (flaw != null) {
            out.states[row] = Vector.INVALID;
        }
        return flaw;
    }

    /** Text in ASCII, compared without case to a word in lower case. */
    public static boolean is(String word, byte[] text, int from, int to) {
        if (to - from != word.length()) {
            return false;
        }
        for (int i = from; i < to; i++) {
            if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] + 32 : text[i]) != word.charAt(i - from)) {
                return false;
            }
        }
        return true;
    }

    public static String string(byte[] text, int from, int to) {
        return new String(text, from, to - from, UTF_8);
    }
}
