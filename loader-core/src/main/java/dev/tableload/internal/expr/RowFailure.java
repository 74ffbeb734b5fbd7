package dev.tableload.internal.expr;

/** An expression has no value for one row, or is wrong in itself. It is an outcome, so it has no stack trace. */
public final class RowFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RowFailure(String finding) {
        super(finding, null, false, false);
    }
}
