package dev.tableload.internal.expr;

import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import org.jspecify.annotations.Nullable;

/** An expression has no value for one row, or is wrong in itself. It is an outcome, so it has no stack trace. */
public final class RowFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RowFailure(String finding) {
        super(finding, null, false, false);
    }

    /** As the problem of a row, for the step with this label. */
    public Problem in(String label, @Nullable String column) {
        return new Problem(Code.RULE, column, null, label + " has no value", label + ": " + getMessage());
    }
}
