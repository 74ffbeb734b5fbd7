package dev.tableload.internal.engine;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.ledger.Rejects;
import dev.tableload.internal.plan.Subject;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.step.Plugins;
import dev.tableload.spec.LoadSpec;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one load is to do: read files, or replay rejects. Each attempt opens it anew. */
interface Work {
    LoadSpec spec();

    /** The plug-ins are this attempt's own, so that processors start afresh. */
    Subject open(Catalog catalog, Plugins plugins);

    /** The settings for one of the subject's sources. */
    default LoadSpec specFor(RecordSource source) {
        return spec();
    }

    /** What tells a source's bytes from others, or a beginning of that which is {@code enough}. */
    String fingerprint(RecordSource source, Predicate<String> enough);

    /** The load whose rejects this replays. */
    default @Nullable Long replayOf() {
        return null;
    }

    /** Called once the locks are held. */
    default void begin(Rejects rejects) {}

    /** Called now and then once the load is past its slow start. */
    default void underWay() {}

    /** Puts the records that were set aside into the ledger. */
    void store(Rejects rejects, long loadId, String table, Iterable<StoredReject> setAside);
}
