package dev.tableload.internal.convert.local;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as accounts write it, taken apart.
 *
 * @param sign its currency sign, or empty
 * @param number what is left, with a minus if it was in brackets
 */
public record Amount(String sign, String number) {
    /** A cent is no unit of a column's amounts, so its sign must not be dropped. */
    private static final String SIGN = "((?:[A-Z]{1,3})?+[\\p{Sc}&&[^¢￠]](?:[A-Z]{2})?+)";

    private static final Pattern WRITTEN = Pattern.compile(
            "([-−+]?) ?(\\(?) ?(?:" + SIGN + " ?)?(\\(?)([-−+]?)([\\d.,][\\d.,'’ ]*?)(\\)?) ?" + SIGN + "? ?([-)]?)");

    /** Null unless the text has a currency sign or brackets around digits. */
    public static @Nullable Amount of(String text) {
        Matcher parts = text.length() > 100 ? null : WRITTEN.matcher(text);
        if (parts == null || !parts.matches()) {
            return null;
        }
        String marks =
                parts.group(1) + parts.group(2) + parts.group(4) + parts.group(5) + parts.group(7) + parts.group(9);
        String sign = requireNonNullElse(parts.group(3), requireNonNullElse(parts.group(8), ""));
        if (!List.of("", "+", "-", "−", "()").contains(marks)
                || (parts.group(3) != null && parts.group(8) != null)
                || (sign.isEmpty() && !marks.equals("()"))) {
            return null;
        }
        return new Amount(sign, (marks.isEmpty() || marks.equals("+") ? "" : "-") + parts.group(6));
    }

    /** The number in some text, whether or not it is written as an amount. */
    public static List<String> numberIn(String text) {
        String spaced = Respelling.withPlainSpaces(text);
        Amount amount = text.isEmpty()
                        || (Character.isDigit(text.charAt(0)) && Character.isDigit(text.charAt(text.length() - 1)))
                ? null
                : of(spaced);
        return List.of(amount == null ? spaced : amount.number);
    }
}
