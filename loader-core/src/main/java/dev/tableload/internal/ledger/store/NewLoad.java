package dev.tableload.internal.ledger.store;

import dev.tableload.spec.Mode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a load when it starts.
 *
 * @param settings the hash of its settings
 * @param intoEmpty whether no earlier load's rows will be in the table beside its own
 * @param viewpoint under row-level security, what decides which rows its user sees
 */
public record NewLoad(
        String table,
        List<Origin> origins,
        Mode mode,
        String settings,
        boolean intoEmpty,
        @Nullable String viewpoint,
        @Nullable Long replayOf) {
    @Nullable
    String fingerprint() {
        return replayOf != null ? null : Origin.fingerprint(origins);
    }

    String source() {
        return replayOf != null
                ? "rejects of load " + replayOf
                : origins.get(0).name() + (origins.size() == 1 ? "" : " and " + (origins.size() - 1) + " more");
    }
}
