package dev.tableload.row;

import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a record.
 *
 * @param value the value at fault, cut to 1,000 characters; the record keeps all of it
 * @param reason the finding without the value, so that like problems can be counted together
 * @param message the finding in full
 */
public record Problem(
        Code code, @Nullable String column, @Nullable String value, String reason, String message) {
    public Problem {
        value = value == null ? null : cut(value, 1000);
        reason = cut(reason, 250);
        message = cut(message, 2000);
    }

    /** A problem with the record as a whole. */
    public static Problem of(Code code, String message) {
        return new Problem(code, null, null, message, message);
    }

    /** A problem with one value: {@code "2023-02-30" is not a date: February 2023 has 28 days}. */
    public static Problem ofValue(Code code, String column, String value, String reason, @Nullable String detail) {
        return new Problem(
                code,
                column,
                value,
                reason,
                "\"" + cut(value, 60) + "\" " + reason + (detail == null ? "" : ": " + detail));
    }

    private static String cut(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(most - 1)) ? most - 2 : most - 1) + "…";
    }

    @Override
    public String toString() {
        return column == null ? message : column + ": " + message;
    }
}
