package dev.tableload.formats.internal;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** What a cell's number format says about its value. */
record CellFormat(Kind kind, String code) {
    enum Kind {
        NUMBER,
        /** The digits of a postal code, a phone number or the like, which the format completes. */
        CODE,
        DATE,
        /** A time of day, without a date. */
        TIME,
        DURATION
    }

    static final CellFormat GENERAL = new CellFormat(Kind.NUMBER, "");

    /** As in {@code [<=99999]00000;00000-0000}. */
    private static final Pattern BY_SIZE = Pattern.compile("\\[<(=?)(\\d{1,18})]([^;]*);([^;]*)");

    /** {@code code} is empty for a format that is built in. */
    static CellFormat of(int id, String code) {
        String letters =
                code.replaceAll("\"[^\"]*\"|\\\\.|[_*].|(?i)general", "").toLowerCase(Locale.ROOT);
        String bare = letters.replaceAll("\\[[^]]*]", "");
        String shown = code.replaceAll("[\\\\\"]|\\[\\$-\\w+]|;@$", "");
        Kind kind;
        if (code.isEmpty()) {
            kind = id == 46
                    ? Kind.DURATION
                    : (id >= 18 && id <= 21) || id == 45 || id == 47
                            ? Kind.TIME
                            : (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58)
                                    ? Kind.DATE
                                    : Kind.NUMBER;
        } else if (letters.matches(".*\\[(h+|m+|s+)].*")) {
            kind = Kind.DURATION;
        } else if (bare.matches(".*[ymdhs].*")) {
            kind = bare.matches(".*[yd].*") || !bare.matches(".*[hs].*") ? Kind.DATE : Kind.TIME;
        } else {
            kind = isTemplate(shown)
                            || (BY_SIZE.matcher(shown).matches() && isTemplate(shown.substring(shown.indexOf(';') + 1)))
                    ? Kind.CODE
                    : Kind.NUMBER;
        }
        return new CellFormat(kind, shown);
    }

    /** A space between groups is for a plain number too, unless every digit is always shown. */
    private static boolean isTemplate(String code) {
        return code.matches("0[0 ]*0") || (code.matches("\\(?[0#]+\\)?[-0# ]*[0#]") && code.matches(".*[-)].*"));
    }

    /** A whole number's digits, put into a {@link Kind#CODE} from the right. */
    String fill(String digits) {
        Matcher sized = BY_SIZE.matcher(code);
        String template = !sized.matches()
                ? code
                : sized.group(
                        new BigDecimal(digits).compareTo(new BigDecimal(sized.group(2)))
                                        < sized.group(1).length()
                                ? 3
                                : 4);
        StringBuilder text = new StringBuilder(template);
        int left = digits.length();
        int first = StringUtils.indexOfAny(template, '0', '#');
        for (int at = template.length() - 1; at >= 0; at--) {
            if (template.charAt(at) == '0' || template.charAt(at) == '#') {
                int from = at == first ? 0 : Math.max(0, left - 1);
                text.replace(
                        at, at + 1, left > 0 ? digits.substring(from, left) : template.charAt(at) == '0' ? "0" : "");
                left = from;
            }
        }
        return text.toString();
    }
}
