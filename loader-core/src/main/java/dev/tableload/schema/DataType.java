package dev.tableload.schema;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A type with its bounds.
 *
 * @param size the most characters or bytes, a decimal's precision, or the digits of a second; {@link #UNBOUNDED} if none
 * @param scale a bounded decimal's digits after the point; for an unbounded one, 0 or its most significant digits
 * @param labels an enum's values
 * @param element an array's element type
 */
public record DataType(
        FieldType kind,
        int size,
        int scale,
        List<String> labels,
        @Nullable DataType element) {
    public static final int UNBOUNDED = -1;

    private static final Pattern SPELLING =
            Pattern.compile("([a-z_][a-z_0-9 ]*?) *(?:\\( *(\\d{1,9}) *(?:, *(-?\\d{1,4}) *)?\\))?");

    public DataType {
        labels = List.copyOf(labels);
        if ((kind == FieldType.ARRAY) != (element != null)) {
            throw new IllegalArgumentException("an array needs an element type; write it as int[]");
        }
    }

    /** The type without bounds; a {@code CHAR} holds one character. */
    public static DataType of(FieldType kind) {
        return of(kind, kind == FieldType.CHAR ? 1 : UNBOUNDED);
    }

    public static DataType of(FieldType kind, int size) {
        return new DataType(kind, size, 0, List.of(), null);
    }

    public static DataType decimal(int precision, int scale) {
        return new DataType(FieldType.BIG_DECIMAL, precision, scale, List.of(), null);
    }

    public static DataType enumOf(List<String> labels) {
        return new DataType(FieldType.ENUM, UNBOUNDED, 0, labels, null);
    }

    public static DataType arrayOf(DataType element) {
        return new DataType(FieldType.ARRAY, UNBOUNDED, 0, List.of(), element);
    }

    /** Reads a type as schema files spell it: {@code long}, {@code text(50)}, {@code decimal(12,2)}, {@code int[]}. */
    public static DataType parse(String text) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        boolean array = lower.endsWith("[]");
        Matcher parts = SPELLING.matcher(array ? lower.substring(0, lower.length() - 2) : lower);
        FieldType kind = parts.matches() ? kindNamed(parts.group(1)) : null;
        if (kind == null) {
            throw new IllegalArgumentException("\"" + text + "\" is not a type; use one of "
                    + Arrays.stream(FieldType.values())
                            .filter(k -> k != FieldType.ARRAY)
                            .map(k -> names(k).get(0))
                            .collect(joining(", ")));
        }
        DataType type = of(kind);
        if (parts.group(2) != null) {
            boolean decimal = kind == FieldType.BIG_DECIMAL;
            boolean sized = decimal || kind.isText() || kind.hasTime() || kind == FieldType.BYTES;
            if (!sized || (parts.group(3) != null && !decimal)) {
                throw new IllegalArgumentException("\"" + text + "\" has a size that " + type + " does not take");
            }
            type = new DataType(
                    kind,
                    Integer.parseInt(parts.group(2)),
                    parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)),
                    List.of(),
                    null);
        }
        return array ? arrayOf(type) : type;
    }

    private static @Nullable FieldType kindNamed(String name) {
        return Arrays.stream(FieldType.values())
                .filter(kind ->
                        kind.name().equalsIgnoreCase(name) || names(kind).contains(name))
                .findFirst()
                .orElse(null);
    }

    /** The first name is the one that is written. */
    private static List<String> names(FieldType kind) {
        return switch (kind) {
            case STRING -> List.of("text", "varchar");
            case BOOLEAN -> List.of("boolean", "bool");
            case BYTE -> List.of("byte", "tinyint");
            case SHORT -> List.of("short", "smallint");
            case INT -> List.of("int", "integer");
            case LONG -> List.of("long", "bigint");
            case FLOAT -> List.of("float", "real");
            case BIG_DECIMAL -> List.of("decimal", "numeric");
            case DATETIME -> List.of("datetime", "timestamp");
            case INSTANT -> List.of("instant", "timestamptz");
            case BYTES -> List.of("bytes", "bytea", "blob");
            case JSON -> List.of("json", "jsonb");
            default -> List.of(kind.name().toLowerCase(Locale.ROOT));
        };
    }

    public boolean bounded() {
        return size != UNBOUNDED;
    }

    /** The spelling that {@link #parse} reads; an enum's labels are not part of it. */
    @Override
    public String toString() {
        if (element != null) {
            return element + "[]";
        }
        return names(kind).get(0)
                + (!bounded() ? "" : kind == FieldType.BIG_DECIMAL ? "(" + size + "," + scale + ")" : "(" + size + ")");
    }
}
