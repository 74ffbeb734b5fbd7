package dev.tableload.internal.text;

import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** Writes maps, lists and scalars as JSON. It uses Jackson's streaming half, which starts far sooner than its mapper. */
public final class Json {
    /** How deep JSON may nest. */
    public static final int MAX_DEPTH = 500;

    /** Refuses a repeated key, because whoever reads it later would silently keep only one of the values. */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    /** A number, boolean, array or object, as its JSON text. */
    public record Literal(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    private Json() {}

    /** An object's members: each a string, null or a {@link Literal}. Anything but an object has none. */
    public static Map<String, @Nullable Object> members(String object) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        char[] text = object.toCharArray();
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            for (String name = parser.nextToken() == JsonToken.START_OBJECT ? parser.nextName() : null;
                    name != null;
                    name = parser.nextName()) {
                JsonToken token = parser.nextToken();
                if (token.isStructStart()) {
                    int from = (int) parser.currentTokenLocation().getCharOffset();
                    members.put(name, new Literal(object.substring(from, (int)
                            parser.skipChildren().currentLocation().getCharOffset())));
                } else {
                    members.put(
                            name,
                            token == JsonToken.VALUE_NULL
                                    ? null
                                    : token == JsonToken.VALUE_STRING
                                            ? parser.getString()
                                            : new Literal(parser.getString()));
                }
            }
        }
        return members;
    }

    /** Why text is not exactly one JSON value, or null if it is. */
    public static @Nullable String fault(byte[] utf8, int from, int to) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), utf8, from, to - from)) {
            if (parser.nextToken() == null) {
                return "it is empty";
            }
            return parser.skipChildren().nextToken() == null ? null : "more text follows the value";
        } catch (JacksonException e) {
            return finding(e);
        }
    }

    /** The parser's complaint, without its advice for programmers. */
    public static String finding(JacksonException e) {
        return String.valueOf(e.getOriginalMessage())
                .replaceFirst(
                        "(?s)(, from `| \\(start marker| \\(for .* starting at|: enable `| \\(consider enabling).*", "")
                .replaceFirst("\\((\\d+)$", "($1)");
    }

    public static String write(@Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(out, value);
        }
        return text.toString();
    }

    public static void write(JsonGenerator out, @Nullable Object value) {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Literal literal) {
            out.writeRawValue(literal.text);
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                out.writeName(entry.getKey().toString());
                write(out, entry.getValue());
            }
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            for (Object element : list) {
                write(out, element);
            }
            out.writeEndArray();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Long || value instanceof Integer) {
            out.writeNumber(((Number) value).longValue());
        } else if (value instanceof BigDecimal
                || ((value instanceof Double || value instanceof Float)
                        && Double.isFinite(((Number) value).doubleValue()))) {
            out.writeNumber(Values.text(value));
        } else {
            out.writeString(Values.text(value));
        }
    }
}
