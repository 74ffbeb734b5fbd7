package dev.tableload.internal.source;

import dev.tableload.spec.LoadSpec;
import dev.tableload.spi.Format;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Where a load's records come from: files, or rejects in the ledger. A new kind of source is a new one of these. */
public interface Dataset extends AutoCloseable {
    /** The names of the tables that its parts seem to be for, such as the files' names without their endings. */
    List<String> tableNames();

    /** What to tell a user whose table is not there. */
    default String missingTableRemedy() {
        return "Name it with --table, or give --create to make it";
    }

    /** Its parts, in order. {@code formats} gives the plugged-in formats. */
    List<RecordSource> open(ExpectedHeaders headers, Supplier<List<Format>> formats);

    /** The settings for one of its parts, given the load's. */
    default LoadSpec settingsFor(RecordSource source, LoadSpec spec) {
        return spec;
    }

    /** What tells a part from any other. Empty if it cannot be known again, so that no load of it is ever a second one. */
    Optional<Fingerprint> fingerprint(RecordSource source);

    @Override
    void close();
}
