package dev.tableload.internal.ledger.store;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The settings of loads, each read from the ledger once. */
public final class StoredSpecs {
    private final LongFunction<Optional<LoadRecord>> loads;
    private final Map<Long, Optional<StoredSpec>> known = new HashMap<>();

    public StoredSpecs(LongFunction<Optional<LoadRecord>> loads) {
        this.loads = loads;
    }

    public StoredSpecs(LedgerSession ledger) {
        this(ledger.loads()::find);
    }

    public static LoadException noLoad(long id) {
        return new LoadException("there is no load " + id + "; \"tableload loads\" lists them");
    }

    private Optional<StoredSpec> find(long load) {
        return known.computeIfAbsent(load, id -> loads.apply(id).map(StoredSpec::new));
    }

    public StoredSpec of(long load) {
        return find(load).orElseThrow(() -> noLoad(load));
    }

    public StoredSpec.SourceSpec sourceOf(Rejects.Entry entry) {
        return of(entry.loadId()).source(entry.stored().source());
    }

    /** Empty if the load's record is gone, or has no such source. */
    Optional<StoredSpec.SourceSpec> findSourceOf(Rejects.Entry entry) {
        return find(entry.loadId())
                .flatMap(spec -> spec.findSource(entry.stored().source()));
    }

    /** A reject with its fields in the file's order, which a database's JSON type may not keep. */
    public Reject reject(Rejects.Entry entry) {
        StoredReject stored = entry.stored();
        Map<String, @Nullable String> ordered = null;
        if (stored.fields() != null) {
            Map<String, @Nullable String> fields = entry.texts();
            ordered = new LinkedHashMap<>();
            for (String header :
                    findSourceOf(entry).map(StoredSpec.SourceSpec::headers).orElse(List.of())) {
                if (fields.containsKey(header)) {
                    ordered.put(header, fields.get(header));
                }
            }
            ordered.putAll(fields);
        }
        return new Reject(
                stored.id(),
                entry.loadId(),
                entry.table(),
                stored.source(),
                stored.line(),
                stored.kind(),
                entry.status(),
                stored.problems(),
                stored.raw(),
                ordered,
                entry.history());
    }
}
