package dev.tableload.internal.convert;

import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import org.jspecify.annotations.Nullable;

/** Why text is not a value of some type. It becomes a {@link Problem} once the column is known. */
public record Flaw(Code code, String reason, @Nullable String detail) {
    static Flaw invalid(String reason) {
        return new Flaw(Code.INVALID, reason, null);
    }

    Flaw because(String why) {
        return new Flaw(code, reason, why);
    }

    public Problem at(String column, String value) {
        return Problem.ofValue(code, column, value, reason, detail);
    }
}
