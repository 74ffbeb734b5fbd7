package dev.tableload.row;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record that was set aside.
 *
 * @param id its id in the ledger; 0 until it is stored there, as is {@code loadId}
 * @param line where the record starts in its source
 * @param problems at least one
 * @param raw the record as it was written
 * @param fields its values by header, null for a missing one; null itself if the record could not be split
 */
public record Reject(
        long id,
        long loadId,
        String table,
        String source,
        long line,
        Kind kind,
        Status status,
        List<Problem> problems,
        String raw,
        @Nullable Map<String, @Nullable String> fields) {

    /** Whether a record was at fault, or only not wanted. */
    public enum Kind {
        REJECTED,
        FILTERED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What has become of a reject. */
    public enum Status {
        OPEN,
        REPLAYED,
        DISMISSED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Reject {
        problems = List.copyOf(problems);
        fields = fields == null ? null : Collections.unmodifiableMap(fields);
    }

    /** The first problem. */
    public Problem problem() {
        return problems.get(0);
    }

    @Override
    public String toString() {
        return source + ":" + line + ": " + problem();
    }
}
