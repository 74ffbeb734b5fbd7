package dev.tableload.report;

import dev.tableload.row.LoadException;

/** A load that had begun failed, and was rolled back. */
public final class LoadFailedException extends LoadException {
    private static final long serialVersionUID = 1L;

    private final transient LoadReport report;

    public LoadFailedException(String message, LoadReport report, Throwable cause) {
        super(message, cause);
        this.report = report;
    }

    /** How far the load came. Its id leads to the rejects that the ledger kept. */
    public LoadReport report() {
        return report;
    }
}
