package dev.tableload.internal.config;

import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a settings document that knows its place. Scalars stay text, so that {@code 1.10} and {@code 007} are exact.
 *
 * @param value text, a list of nodes, a map of nodes, or null
 */
public record Node(String file, int line, @Nullable Object value) {
    /** Wraps text, lists and maps that were not read from a file. */
    public static Node of(String origin, @Nullable Object plain) {
        if (plain instanceof Map<?, ?> map) {
            Map<String, Node> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(key.toString(), of(origin, entry)));
            return new Node(origin, 0, entries);
        }
        if (plain instanceof List<?> list) {
            return new Node(
                    origin, 0, list.stream().map(item -> of(origin, item)).toList());
        }
        return new Node(origin, 0, plain == null ? null : Values.text(plain));
    }

    public LoadException error(String finding) {
        return new LoadException((file.isEmpty() ? "" : file + (line > 0 ? ":" + line : "") + ": ") + finding);
    }

    public String text() {
        if (value instanceof String text) {
            return text;
        }
        throw error("expected a single value here"
                + (value == null ? "" : "; put it in quotes if it has brackets or a colon"));
    }

    /** Reads the text with a parser whose complaint gets this place. */
    public <T> T as(Function<String, T> parser) {
        return checked(() -> parser.apply(text()));
    }

    public <T> T checked(Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException | DateTimeException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }

    public int integer() {
        try {
            return Integer.parseInt(text());
        } catch (NumberFormatException e) {
            throw error("\"" + value + "\" is not a whole number");
        }
    }

    public boolean bool() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes" -> true;
            case "false", "no" -> false;
            default -> throw error("\"" + value + "\" is not true or false");
        };
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(e -> e.name().toLowerCase(Locale.ROOT))
                .toList();
        int place = Names.find(text(), names);
        if (place < 0) {
            throw error("\"" + value + "\" is not one of " + String.join(", ", names));
        }
        return type.getEnumConstants()[place];
    }

    /** The items of a list; anything else counts as a list of one. */
    @SuppressWarnings("unchecked")
    public List<Node> list() {
        return value instanceof List ? (List<Node>) value : value == null ? List.of() : List.of(this);
    }

    public List<String> texts() {
        return list().stream().map(Node::text).toList();
    }

    @SuppressWarnings("unchecked")
    public Map<String, Node> map() {
        if (value != null && !(value instanceof Map)) {
            throw error("expected keys with values here");
        }
        return value == null ? Map.of() : (Map<String, Node>) value;
    }

    /** {@code column = text}, or a map of them. {@code meaning} says what the text is. */
    public Map<String, String> pairs(String meaning) {
        Map<String, String> pairs = new LinkedHashMap<>();
        if (value instanceof String text) {
            String[] parts = text.split("=", 2);
            if (parts.length < 2) {
                throw error("\"" + text + "\" is not COLUMN=" + meaning);
            }
            pairs.put(parts[0].strip(), parts[1].strip());
        } else {
            map().forEach((column, entry) -> pairs.put(column, entry.text()));
        }
        return pairs;
    }

    /** The entries, after refusing any key that is not known. */
    public Map<String, Node> map(Collection<String> known) {
        map().forEach((key, entry) -> {
            if (!known.contains(key)) {
                throw entry.error("unknown name \"" + key + "\"; the nearest is \""
                        + Names.nearest(key, known).orElse("") + "\"");
            }
        });
        return map();
    }

    public Optional<Node> find(String key) {
        return Optional.ofNullable(map().get(key)).filter(node -> node.value != null);
    }

    public Node get(String key) {
        return find(key).orElseThrow(() -> error("\"" + key + "\" is required here"));
    }

    /** The text under a key, or null. */
    public @Nullable String text(String key) {
        return find(key).map(Node::text).orElse(null);
    }

    /** Text, lists and maps without places. */
    public @Nullable Object plain() {
        if (value instanceof Map) {
            Map<String, @Nullable Object> plain = new LinkedHashMap<>();
            map().forEach((key, entry) -> plain.put(key, entry.plain()));
            return plain;
        }
        return value instanceof List ? list().stream().map(Node::plain).toList() : value;
    }
}
