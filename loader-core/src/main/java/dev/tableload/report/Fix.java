package dev.tableload.report;

import org.jspecify.annotations.Nullable;

/**
 * A new value for one field of some rejects.
 *
 * @param header the field's header, or its column
 * @param text the value, null for a missing one; or an expression, if it is {@code computed}
 */
public record Fix(String header, @Nullable String text, boolean computed) {
    /** The value is spelled as the file would have it. */
    public static Fix set(String header, @Nullable String value) {
        return new Fix(header, value, false);
    }

    /** The expression reads each reject's own fields, as text. */
    public static Fix compute(String header, String expression) {
        return new Fix(header, expression, true);
    }
}
