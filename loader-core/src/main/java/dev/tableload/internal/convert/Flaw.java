package dev.tableload.internal.convert;

import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import org.jspecify.annotations.Nullable;

/** Why text is not a value of some type. It becomes a {@link Problem} once the column is known. */
public record Flaw(Code code, String reason, @Nullable String detail) {
    public static Flaw invalid(String reason) {
        return new Flaw(Code.INVALID, reason, null);
    }

    static Flaw tooFine(int digits) {
        return new Flaw(
                Code.INEXACT,
                "has more than " + Values.count(digits, "decimal") + " of a second",
                "give --round to round it");
    }

    public Flaw because(String why) {
        return new Flaw(code, reason, why);
    }

    public Problem at(String column, String value) {
        return Problem.ofValue(code, column, value, reason, detail);
    }
}
