package dev.tableload.row;

import java.time.Instant;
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
 * @param history what has been done to it since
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
        @Nullable Map<String, @Nullable String> fields,
        History history) {

    /** Who did something, by the database's name for the user or else the system's, and when. */
    public record Act(String user, Instant time) {}

    /**
     * What has been done to a reject.
     *
     * @param fixed its latest fix
     * @param isEdited whether it was fixed after its problems were found, and so waits for a replay
     * @param retriedBy the replay in which it failed again, and that found its problems
     */
    public record History(
            @Nullable Act fixed,
            boolean isEdited,
            @Nullable Long retriedBy,
            @Nullable Act dismissed,
            @Nullable String note) {
        public static final History NONE = new History(null, false, null, null, null);
    }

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
