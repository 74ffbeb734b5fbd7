package dev.tableload.internal.ledger.admission;

import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Writing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the ledger's memory of a table means for a new load of files.
 *
 * @param resumes an unfinished load that this one goes on with, or 0
 * @param loadedBy for each file that is in the table already, by name, the load that put it there
 */
public record Admission(long resumes, Map<String, Long> loadedBy) {
    public static final Admission FRESH = new Admission(0, Map.of());

    /** Refuses a load whose sources, before any is read, show that it would put rows into the table twice. */
    public static Admission of(NewLoad load, Writing writing, History history, History.View view, boolean hasKey) {
        Map<String, History.Earlier> byBytes = new HashMap<>();
        Map<String, History.Earlier> byFirstRecord = new HashMap<>();
        Map<String, History.Earlier> byName = new HashMap<>();
        for (History.Earlier earlier : history.standing(view)) {
            if (earlier.isReplay()) {
                continue;
            }
            byBytes.put(earlier.origin().fingerprint(), earlier);
            byFirstRecord.putIfAbsent(earlier.origin().firstRecord(), earlier);
            byName.putIfAbsent(earlier.origin().name(), earlier);
        }
        boolean guarded = writing.mode() == Mode.APPEND && !writing.again();
        Map<String, Long> loadedBy = new LinkedHashMap<>();
        List<Origin> left = new ArrayList<>();
        for (Origin origin : load.origins()) {
            History.Earlier same = byBytes.get(origin.fingerprint());
            if (guarded && same != null && same.succeeded() && same.settings().equals(load.settings())) {
                loadedBy.put(origin.name(), same.id());
            } else {
                left.add(origin);
            }
        }
        History.Earlier begun = left.isEmpty() ? null : byBytes.get(left.get(0).fingerprint());
        if (begun != null
                && !begun.succeeded()
                && writing.resumable()
                && !writing.dryRun()
                && Origin.fingerprint(left).equals(begun.loadFingerprint())
                && begun.settings().equals(load.settings())) {
            return new Admission(begun.id(), loadedBy);
        }
        Map<String, String> names = new HashMap<>();
        for (Origin origin : left) {
            History.Earlier same = byBytes.get(origin.fingerprint());
            History.Earlier alike = origin.firstRecord().isEmpty() ? null : byFirstRecord.get(origin.firstRecord());
            History.Earlier related = same != null ? same : alike != null ? alike : byName.get(origin.name());
            String twin = origin.firstRecord().isEmpty() ? null : names.put(origin.fingerprint(), origin.name());
            if (related != null && !related.succeeded() && !writing.again() && (guarded || writing.resumable())) {
                throw unfinished(origin, related, same != null, load.table());
            }
            if (guarded && same != null) {
                throw twice(origin.name() + " was loaded into " + load.table() + " by load " + same.id()
                        + ", with other options");
            }
            if (guarded && !hasKey && twin != null) {
                throw new LoadException(origin.name() + " has the same bytes as " + twin + ", and " + load.table()
                        + " has no key; leave one out, or give --again to load both");
            }
            // Where there is a sample, the rows themselves will tell.
            if (guarded && !hasKey && alike != null && !alike.isSampled()) {
                throw twice(origin.name() + " begins with the same record as the file of load " + alike.id() + ", and "
                        + load.table() + " has no key to keep its rows from landing twice");
            }
        }
        return new Admission(0, loadedBy);
    }

    static LoadException twice(String finding) {
        return new LoadException(
                finding
                        + ". Give --mode replace to start the table afresh, use \"tableload rejects replay\" for the rows that were rejected, or give --again to append all of it");
    }

    private static LoadException unfinished(Origin origin, History.Earlier earlier, boolean sameBytes, String table) {
        return new LoadException(
                "load " + earlier.id() + " put the first " + Values.count(earlier.committed(), "record") + " of "
                        + earlier.origin().name() + " into " + table + " and did not finish"
                        + (sameBytes
                                ? ". Go on with --resumable and its other files and options"
                                : ", and " + origin.name() + " has changed since. Go on with the file as it was")
                        + ", or give --again, without --resumable, to load all of it anew");
    }
}
