package dev.tableload.internal.convert;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Arrays as PostgreSQL writes them, {@code {1,"a b",NULL}}, or as JSON does. */
final class ArrayConverter extends Converter {
    static final int MOST_DIMENSIONS = 6;
    /** The dimensions of short, flat arrays, by length; values share them. */
    private static final int[][] FLAT =
            IntStream.range(0, 100).mapToObj(length -> new int[] {length}).toArray(int[][]::new);

    private static final int MOST_ELEMENTS = 1_000_000;
    private static final Flaw INVALID =
            Flaw.invalid("is not an array").because("write it as {1,2} or [1,2], with rows of equal length");

    private final Converter element;

    ArrayConverter(Converter element) {
        this.element = element;
    }

    @Override
    public @Nullable Flaw parse(byte[] text, int from, int to, Vector out, int row) {
        if (text[from] == '[') {
            return parseJson(text, from, to, out, row);
        }
        int first = out.elementCount;
        // The lengths of the dimensions, then the running counts.
        int[] sizes = out.workspace instanceof int[] known ? known : new int[2 * MOST_DIMENSIONS];
        out.workspace = sizes;
        Arrays.fill(sizes, 0);
        int dimensions = 0;
        int depth = 0;
        boolean wantsValue = true;
        for (int at = from; at < to; at++) {
            byte b = text[at];
            if (isSpace(b)) {
                continue;
            }
            if (depth == 0 && (b != '{' || at > from)) {
                return INVALID;
            }
            if (b == '{') {
                if (!wantsValue || depth == MOST_DIMENSIONS) {
                    return INVALID;
                }
                sizes[MOST_DIMENSIONS + depth++] = 0;
            } else if (b == '}') {
                int count = sizes[MOST_DIMENSIONS + --depth];
                if ((wantsValue && (count > 0 || depth > 0)) || (sizes[depth] != 0 && sizes[depth] != count)) {
                    return INVALID;
                }
                sizes[depth] = count;
                if (depth > 0) {
                    sizes[MOST_DIMENSIONS + depth - 1]++;
                }
                wantsValue = false;
            } else if (b == ',') {
                if (wantsValue) {
                    return INVALID;
                }
                wantsValue = true;
            } else {
                int end = elementEnd(text, at, to);
                if (!wantsValue || end < 0 || (dimensions != 0 && dimensions != depth)) {
                    return INVALID;
                }
                if (out.elementCount - first == MOST_ELEMENTS) {
                    return new Flaw(Code.TOO_LONG, "has more than " + Values.count(MOST_ELEMENTS, "element"), null);
                }
                Flaw flaw = addElement(text, at, end, out);
                if (flaw != null) {
                    return flaw;
                }
                dimensions = depth;
                sizes[MOST_DIMENSIONS + depth - 1]++;
                wantsValue = false;
                at = end - 1;
            }
        }
        if (depth != 0) {
            return INVALID;
        }
        boolean rounded = false;
        for (int i = first; i < out.elementCount; i++) {
            rounded |= (requireNonNull(out.elements).states[i] & Vector.ROUNDED) != 0;
        }
        out.set(row, Cell.of(first, out.elementCount, Cell.PLAIN));
        out.dimensions[row] =
                dimensions == 1 && sizes[0] < FLAT.length ? FLAT[sizes[0]] : Arrays.copyOf(sizes, dimensions);
        if (rounded) {
            out.mark(row, Vector.ROUNDED);
        }
        return null;
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }

    private static int elementEnd(byte[] text, int from, int to) {
        boolean quoted = text[from] == '"';
        int end = from;
        for (int at = quoted ? from + 1 : from; at < to; at++) {
            if (text[at] == '\\') {
                end = ++at + 1;
            } else if (quoted) {
                if (text[at] == '"') {
                    return at + 1;
                }
            } else if (text[at] == ',' || text[at] == '}') {
                return end;
            } else if (text[at] == '"' || text[at] == '{') {
                return -1;
            } else if (!isSpace(text[at])) {
                end = at + 1;
            }
        }
        return -1;
    }

    private @Nullable Flaw addElement(byte[] text, int from, int to, Vector out) {
        Vector elements = requireNonNull(out.elements);
        int place = out.elementCount++;
        if (place == elements.states.length) {
            elements.ensure(2 * place + 16);
        }
        if (is("null", text, from, to)) {
            elements.states[place] = Vector.MISSING;
            return null;
        }
        int quote = text[from] == '"' ? 1 : 0;
        byte[] bytes = out.bytes.reserve(to - from);
        int start = out.bytes.size;
        for (int at = from + quote; at < to - quote; at++) {
            bytes[out.bytes.size++] = text[text[at] == '\\' ? ++at : at];
        }
        int end = out.bytes.size;
        elements.mayHaveNul = out.mayHaveNul;
        Flaw flaw = start == end && !elements.kind.isText()
                ? Flaw.invalid("is empty")
                : element.parse(bytes, start, end, elements, place);
        return flaw == null
                ? null
                : new Flaw(
                        flaw.code(),
                        "has an element that " + flaw.reason(),
                        flaw.at("", string(bytes, start, end)).message());
    }

    private @Nullable Flaw parseJson(byte[] text, int from, int to, Vector out, int row) {
        try (JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), text, from, to - from)) {
            parser.nextToken();
            List<@Nullable Object> list = list(parser, text, from, requireNonNull(out.elements).kind == FieldType.JSON);
            return parser.nextToken() == null ? put(list, out, row) : INVALID;
        } catch (JacksonException e) {
            return INVALID;
        }
    }

    private static List<@Nullable Object> list(JsonParser parser, byte[] text, int base, boolean ofJson) {
        List<@Nullable Object> list = new ArrayList<>();
        for (JsonToken token; (token = parser.nextToken()) != JsonToken.END_ARRAY; ) {
            if (token == JsonToken.START_ARRAY && !ofJson) {
                list.add(list(parser, text, base, false));
            } else if (token.isStructStart()) {
                int start = base + (int) parser.currentTokenLocation().getByteOffset();
                list.add(string(
                        text,
                        start,
                        base + (int) parser.skipChildren().currentLocation().getByteOffset()));
            } else {
                list.add(
                        token == JsonToken.VALUE_NULL
                                ? null
                                : token == JsonToken.VALUE_STRING && ofJson
                                        ? Json.write(parser.getString())
                                        : parser.getString());
            }
        }
        return list;
    }
}
