package dev.tableload.report;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a value from being run or altered by a spreadsheet that opens a CSV file, in a way that can be undone exactly. */
public final class SpreadsheetText {
    /** A plain negative number is no formula. */
    private static final Pattern FORMULA = Pattern.compile("(?s)(?!-\\d+(\\.\\d+)?$)(?:\\s*[-+=@＝＋－＠]|[\t\r]).*");

    /** What a spreadsheet would trim, shorten or strip of its zeros. */
    private static final Pattern FRAGILE = Pattern.compile("(?s)['\\s].*|.*\\s|0\\d+|-?[\\d.]{16,}|");

    private SpreadsheetText() {}

    /** Puts an apostrophe before a value at risk. A missing value is an empty cell, and the empty string an apostrophe alone. */
    public static String protect(@Nullable String value) {
        return value == null ? "" : FRAGILE.matcher(value).matches() ? "'" + value : defuse(value);
    }

    /** Puts an apostrophe only before what would run as a formula. */
    public static String defuse(String value) {
        return FORMULA.matcher(value).matches() ? "'" + value : value;
    }

    public static @Nullable String restore(String cell) {
        return cell.isEmpty() ? null : cell.startsWith("'") ? cell.substring(1) : cell;
    }
}
