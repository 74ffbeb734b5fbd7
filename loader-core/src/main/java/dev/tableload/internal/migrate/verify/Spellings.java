package dev.tableload.internal.migrate.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.text.Json;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/**
 * Puts a column's values from both databases into one spelling, so that they are equal just if their bytes are. It shares no code
 * with the converters, and so does not repeat their mistakes.
 */
final class Spellings {
    /** Appends a value's common spelling. */
    interface Respelling {
        void append(byte[] text, int from, int to, Bytes out);
    }

    private static final Respelling AS_IT_IS = (text, from, to, out) -> out.append(text, from, to);
    private static final Pattern ARRAY_PART =
            Pattern.compile("[{}]|\"((?:[^\"\\\\]++|\\\\.)*+)\"|[^{},]++", Pattern.DOTALL);

    private Spellings() {}

    /** For the values of one side. */
    static Respelling of(DataType source, DataType target, boolean ofSource) {
        Predicate<Predicate<FieldType>> either = test -> test.test(source.kind()) || test.test(target.kind());
        if (either.test(FieldType.ARRAY::equals)) {
            DataType element = requireNonNullElse(target.element(), source.element());
            return arrays(of(element, element, false));
        }
        if (either.test(FieldType.JSON::equals)) {
            return slowly(Spellings::json);
        }
        if (either.test(FieldType.UUID::equals)) {
            return Spellings::hexDigits;
        }
        if (source.kind() == FieldType.FLOAT || source.kind() == FieldType.DOUBLE) {
            return floats(source.kind() == FieldType.FLOAT || (!ofSource && target.kind() == FieldType.FLOAT));
        }
        if (either.test(kind -> kind.isNumber() || kind == FieldType.BOOLEAN)) {
            return Spellings::number;
        }
        if (either.test(kind -> kind.hasDate() || kind.hasTime())) {
            return Spellings::moment;
        }
        if (ofSource && source.kind() == FieldType.BYTES && target.kind().isText()) {
            return slowly(text -> text.matches("\\\\x(\\p{XDigit}{2})*+")
                    ? new String(HexFormat.of().parseHex(text.substring(2)), UTF_8)
                    : text);
        }
        return either.test(FieldType.CHAR::equals) ? Spellings::unpadded : AS_IT_IS;
    }

    private static Respelling slowly(UnaryOperator<String> respell) {
        return (text, from, to, out) -> out.append(respell.apply(new String(text, from, to - from, UTF_8)));
    }

    private static void unpadded(byte[] text, int from, int to, Bytes out) {
        while (to > from && text[to - 1] == ' ') {
            to--;
        }
        out.append(text, from, to);
    }

    private static void hexDigits(byte[] text, int from, int to, Bytes out) {
        byte[] array = out.reserve(to - from);
        for (int at = to - from > 2 && text[from] == '\\' ? from + 2 : from; at < to; at++) {
            if (text[at] != '-' && text[at] != '{' && text[at] != '}') {
                array[out.size++] = (byte) (text[at] | 0x20);
            }
        }
    }

    private static Respelling floats(boolean single) {
        return (text, from, to, out) -> {
            try {
                // Not every database keeps the sign of zero.
                double value = (single
                                ? JavaFloatParser.parseFloat(text, from, to - from)
                                : JavaDoubleParser.parseDouble(text, from, to - from))
                        + 0.0;
                ByteBuffer.wrap(out.reserve(Double.BYTES)).putDouble(out.size, value);
                out.size += Double.BYTES;
            } catch (NumberFormatException e) {
                out.append(text, from, to);
            }
        };
    }

    /** Plain digits, with no zero at either end that could be left out. A boolean is 0 or 1. */
    private static void number(byte[] text, int from, int to, Bytes out) {
        int first = to > from && text[from] == '-' ? from + 1 : from;
        int point = -1;
        int at = first;
        for (; at < to && (text[at] >= '0' ? text[at] <= '9' : text[at] == '.' && point < 0); at++) {
            point = text[at] == '.' ? at : point;
        }
        if (at == to
                && to > first
                && to - from < 100
                && point != first
                && (text[first] != '0' || (first == from && (to == first + 1 || point == first + 1)))) {
            while (point >= 0 && to > point && (text[to - 1] == '0' || to - 1 == point)) {
                to--;
            }
            out.append(text, from, to);
        } else {
            out.append(number(new String(text, from, to - from, UTF_8)));
        }
    }

    private static String number(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        return switch (word) {
            case "true", "t", "yes", "y", "on" -> "1";
            case "false", "f", "no", "n", "off" -> "0";
            default -> {
                try {
                    BigDecimal number = new BigDecimal(word).stripTrailingZeros();
                    yield Math.abs(number.scale()) > 100 ? number.toString() : number.toPlainString();
                } catch (NumberFormatException e) {
                    yield word;
                }
            }
        };
    }

    /** In UTC, and without the parts at its end that are zero. */
    private static void moment(byte[] text, int from, int to, Bytes out) {
        int zone = from + 15;
        while (zone < to && text[zone] != '+' && text[zone] != '-' && text[zone] != 'Z') {
            zone++;
        }
        for (int at = zone + 1; at < to; at++) {
            if (text[at] != '0' && text[at] != ':') {
                byte[] utc = inUtc(new String(text, from, zone - from, UTF_8), new String(text, zone, to - zone, UTF_8))
                        .getBytes(UTF_8);
                appendLocal(utc, 0, utc.length, out);
                return;
            }
        }
        appendLocal(text, from, Math.min(zone, to), out);
    }

    private static String inUtc(String local, String offset) {
        try {
            return LocalDateTime.parse(local.strip().replace(' ', 'T'))
                    .minusSeconds(ZoneOffset.of(offset).getTotalSeconds())
                    .toString();
        } catch (DateTimeException e) {
            return local + offset;
        }
    }

    private static void appendLocal(byte[] text, int from, int to, Bytes out) {
        int digits = to;
        while (digits > from && text[digits - 1] >= '0' && text[digits - 1] <= '9') {
            digits--;
        }
        if (digits > from && text[digits - 1] == '.') {
            while (to >= digits && (text[to - 1] == '0' || to == digits)) {
                to--;
            }
        }
        while (to - from > 3
                && text[to - 1] == '0'
                && text[to - 2] == '0'
                && (text[to - 3] == ':' || text[to - 3] == ' ' || text[to - 3] == 'T')) {
            to -= 3;
        }
        out.append(text, from, to);
        if (to - from > 10 && text[from + 10] == 'T') {
            out.array[out.size - (to - from) + 10] = ' ';
        }
    }

    /** With its keys in order. Text that is not strictly JSON must be the same on both sides. */
    private static String json(String text) {
        try (JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), text)) {
            return parser.nextToken() == null ? text : Json.write(tree(parser));
        } catch (JacksonException e) {
            return text;
        }
    }

    private static @Nullable Object tree(JsonParser parser) {
        if (parser.hasToken(JsonToken.START_OBJECT)) {
            Map<String, @Nullable Object> members = new TreeMap<>();
            for (String name; (name = parser.nextName()) != null; ) {
                parser.nextToken();
                members.put(name, tree(parser));
            }
            return members;
        }
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            List<@Nullable Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(tree(parser));
            }
            return items;
        }
        JsonToken token = parser.currentToken();
        return token == JsonToken.VALUE_NULL
                ? null
                : token == JsonToken.VALUE_STRING
                        ? parser.getString()
                        : new Json.Literal(token.isNumeric() ? number(parser.getString()) : parser.getString());
    }

    /** Arrays come as JSON or in braces. Each element gets its own type's spelling, and its length behind it. */
    private static Respelling arrays(Respelling element) {
        return (text, from, to, out) -> {
            String written = new String(text, from, to - from, UTF_8);
            Consumer<@Nullable String> add = value -> {
                byte[] utf8 = requireNonNullElse(value, "").getBytes(UTF_8);
                int start = out.size;
                element.append(utf8, 0, utf8.length, out);
                out.append(value == null ? "~" : "," + (out.size - start) + ",");
            };
            if (written.startsWith("{")) {
                ARRAY_PART.matcher(written).results().forEach(part -> {
                    if (part.group().matches("[{}]")) {
                        out.append(part.group());
                    } else {
                        add.accept(
                                part.group(1) != null
                                        ? part.group(1).replaceAll("(?s)\\\\(.)", "$1")
                                        : part.group().equals("NULL") ? null : part.group());
                    }
                });
                return;
            }
            try (JsonParser parser = Json.FACTORY.createParser(ObjectReadContext.empty(), written)) {
                parser.nextToken();
                elements(tree(parser), add, out);
            } catch (JacksonException e) {
                out.append(text, from, to);
            }
        };
    }

    private static void elements(@Nullable Object value, Consumer<@Nullable String> add, Bytes out) {
        if (value instanceof List<?> items) {
            out.append('{');
            items.forEach(item -> elements(item, add, out));
            out.append('}');
        } else {
            add.accept(value instanceof Map ? Json.write(value) : Objects.toString(value, null));
        }
    }
}
