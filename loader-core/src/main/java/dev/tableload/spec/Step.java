package dev.tableload.spec;

import static java.util.stream.Collectors.joining;

import dev.tableload.row.Reject;
import dev.tableload.spi.Filter;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Work done on each record after conversion, in the order written. */
public sealed interface Step {
    /** Fills a missing value. */
    record Default(String column, String expression) implements Step {}

    /** Fills a missing value with the last one seen for the same value of the key, or in the file if there is no key. */
    record Carry(String column, List<String> key) implements Step {
        public Carry {
            key = List.copyOf(key);
        }
    }

    /** Computes a column. */
    record Compute(String column, String expression) implements Step {}

    /**
     * Sets aside a row that fails: a check as rejected (unknown passes), a filter as filtered (unknown fails).
     *
     * @param name the reason in the ledger, beside the expression
     */
    record Rule(
            Reject.Kind kind, String expression, @Nullable String name) implements Step {}

    /** A check or a filter written in Java. */
    record JavaRule(Reject.Kind kind, Filter filter) implements Step {}

    /** A {@link dev.tableload.spi.Processor} by name, with its properties as text, lists and maps. */
    record Plugin(String name, Map<String, ?> properties) implements Step {
        public Plugin {
            properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
        }
    }

    /** Edits a field's text. Wherever it stands among the steps, it runs before conversion. */
    record Clean(String column, String expression) implements Step {}

    /**
     * Fills a column with the id of a row of another table.
     *
     * @param key for each of that table's columns by which the row is found, the field that has its value
     */
    record Lookup(String column, String table, Map<String, String> key) implements Step {
        private static final Pattern WRITTEN = Pattern.compile("\\s*((?:\"[^\"]*\"|[^\"(])+?)\\s*\\((.+)\\)\\s*");

        public Lookup {
            key = Collections.unmodifiableMap(new LinkedHashMap<>(key));
            if (key.isEmpty()) {
                throw new IllegalArgumentException("the lookup for " + column + " needs a key");
            }
        }

        /** Reads {@code product(sku=SKU)}. A key alone, as in {@code product(sku)}, is its own field. */
        public static Lookup parse(String column, String text) {
            Matcher parts = WRITTEN.matcher(text);
            boolean matches = parts.matches();
            Map<String, String> key = new LinkedHashMap<>();
            for (String pair : (matches ? parts.group(2) : "").split(",", -1)) {
                List<String> names =
                        Arrays.stream(pair.split("=", 2)).map(String::strip).toList();
                if (names.contains("") || key.put(names.get(0), names.get(names.size() - 1)) != null) {
                    throw new IllegalArgumentException("\"" + text
                            + "\" is not a lookup; write TABLE(KEY=FIELD), with commas between different keys");
                }
            }
            return new Lookup(column, parts.group(1), key);
        }

        /** As {@link #parse} reads it. */
        @Override
        public String toString() {
            return key.entrySet().stream()
                    .map(part -> part.getKey() + "=" + part.getValue())
                    .collect(joining(", ", table + "(", ")"));
        }
    }
}
