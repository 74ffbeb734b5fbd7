package dev.tableload.spec;

import dev.tableload.row.Reject;
import dev.tableload.spi.Filter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
}
