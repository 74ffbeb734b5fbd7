package dev.tableload.spec;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The guards and the scope of a load that comes again and again. {@link LoadSpec.Builder} explains each. */
public record Feed(
        Map<String, String> within,
        Map<String, String> retire,
        @Nullable RejectLimit maxRemoved,
        @Nullable String newer,
        List<String> expectations) {
    public Feed {
        within = Collections.unmodifiableMap(new LinkedHashMap<>(within));
        retire = Collections.unmodifiableMap(new LinkedHashMap<>(retire));
        expectations = List.copyOf(expectations);
    }

    void requireFit(Writing writing) {
        String ofSync = !within.isEmpty()
                ? "--within"
                : !retire.isEmpty() ? "--retire" : maxRemoved != null ? "--max-removed" : null;
        if (ofSync != null && writing.mode() != Mode.SYNC) {
            throw new IllegalArgumentException(ofSync + " is only for --mode sync");
        }
        if (newer != null && !writing.mode().updates()) {
            throw new IllegalArgumentException("--newer is only for --mode upsert and --mode sync");
        }
        if (!expectations.isEmpty() && writing.resumable()) {
            throw new IllegalArgumentException("--expect must be able to undo the whole load; leave out --resumable");
        }
    }
}
