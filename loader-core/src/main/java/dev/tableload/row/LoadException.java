package dev.tableload.row;

import org.jspecify.annotations.Nullable;

/** A load, or a command on the ledger, failed or was refused. The message gives place, finding and remedy. */
public class LoadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LoadException(String message) {
        super(message);
    }

    public LoadException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
