package dev.tableload.internal.convert;

import org.jspecify.annotations.Nullable;

/** The spellings of a number: signs, digit groups, a decimal mark and an exponent. */
public final class Numbers {
    /** Longer text would make exact arithmetic slow; PostgreSQL's numeric columns stop at 1,000 digits. */
    static final int MAX_LENGTH = 2000;

    static final Flaw INVALID = Flaw.invalid("is not a number");

    private static final String OTHER_GROUPS = " \u00A0\u202F\u2009'’";

    private Numbers() {}

    /** The number with a point and without groups, or null if it is not one under this decimal mark. */
    public static @Nullable String plain(String text, char mark) {
        int length = text.length();
        if (length == 0 || length > MAX_LENGTH) {
            return null;
        }
        if (length > 1
                && text.charAt(length - 1) == '-'
                && Character.isDigit(text.charAt(0))
                && Character.isDigit(text.charAt(length - 2))) {
            return plain("-" + text.substring(0, length - 1), mark);
        }
        StringBuilder plain = new StringBuilder(length);
        int at = "+-−".indexOf(text.charAt(0)) >= 0 ? 1 : 0;
        plain.append(at == 1 && text.charAt(0) != '+' ? "-" : "");
        int start = at;
        at = digits(text, at, plain);
        if (at > start
                && at - start <= 3
                && at < length
                && text.charAt(start) != '0'
                && (text.charAt(at) == (mark == '.' ? ',' : '.') || OTHER_GROUPS.indexOf(text.charAt(at)) >= 0)) {
            char separator = text.charAt(at);
            int first = at - start;
            int pairs = 0;
            int triples = 0;
            while (at < length && text.charAt(at) == separator) {
                int end = digits(text, at + 1, plain);
                if (end - at == 4) {
                    triples++;
                } else if (end - at == 3 && triples == 0) {
                    pairs++;
                } else {
                    return null;
                }
                at = end;
            }
            // Pairs are for the Indian way, 12,34,567.
            if (triples == 0 || (pairs > 0 && (triples > 1 || first > 2 || separator != ','))) {
                return null;
            }
        }
        boolean any = at > start;
        if (at < length && text.charAt(at) == mark) {
            int end = digits(text, at + 1, plain.append('.'));
            any |= end > at + 1;
            at = end;
        }
        if (at < length - 1 && (text.charAt(at) | 32) == 'e') {
            int first = text.charAt(at + 1) == '-' || text.charAt(at + 1) == '+' ? at + 2 : at + 1;
            at = digits(text, first, plain.append(text, at, first));
            any &= at > first && at - first < 9;
        }
        return any && at == length ? plain.toString() : null;
    }

    private static int digits(String text, int from, StringBuilder out) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            out.append(text.charAt(at++));
        }
        return at;
    }

    /** Java's {@code d} and {@code f}, but not on a whole number, where they more likely mean days or feet. */
    static String withoutSuffix(String text) {
        boolean suffixed = text.length() > 2
                && "dDfF".indexOf(text.charAt(text.length() - 1)) >= 0
                && text.chars().anyMatch(c -> c == '.' || (c | 32) == 'e');
        return suffixed ? text.substring(0, text.length() - 1) : text;
    }

    /** Tuned code: where a short exponent starts at the end of some text, or {@code to}. */
    static int exponent(byte[] text, int from, int to) {
        int at = to - 1;
        while (at > from && at > to - 4 && text[at] >= '0' && text[at] <= '9') {
            at--;
        }
        int letter = at > from && (text[at] == '-' || text[at] == '+') ? at - 1 : at;
        return at < to - 1 && letter > from && (text[letter] | 32) == 'e' ? letter : to;
    }

    /** Tuned code: where the mark is in a signed number with one mark or none, {@code to} if none, or else -1. */
    public static int simpleMark(byte[] text, int from, int to) {
        int mark = to;
        int first = text[from] == '-' ? from + 1 : from;
        for (int i = first; i < to; i++) {
            if (text[i] < '0' || text[i] > '9') {
                if (mark != to || (text[i] != '.' && text[i] != ',')) {
                    return -1;
                }
                mark = i;
            }
        }
        return to - first > (mark == to ? 0 : 1) ? mark : -1;
    }
}
