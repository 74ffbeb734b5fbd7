package dev.tableload.row;

import org.jspecify.annotations.Nullable;

/** A load, or a command on the ledger, failed or was refused. The message gives place, finding and remedy. */
public class LoadException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LoadException(String message) {
        super(OptionNames.withoutLegend(message));
    }

    public LoadException(String message, @Nullable Throwable cause) {
        super(OptionNames.withoutLegend(message), cause);
    }

    /** The message, and then a line with the job file's key and the Java method for each option that it names. */
    @Override
    public String getMessage() {
        return finding() + OptionNames.legend(finding());
    }

    /** The message alone, which names options as the command line has them. */
    public String finding() {
        return String.valueOf(super.getMessage());
    }
}
