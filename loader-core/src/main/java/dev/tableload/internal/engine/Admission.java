package dev.tableload.internal.engine;

import dev.tableload.internal.ledger.Loads;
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
record Admission(long resumes, Map<String, Long> loadedBy) {
    static final Admission FRESH = new Admission(0, Map.of());

    /** Refuses a load that would put the same rows into the table twice. */
    static Admission of(
            Loads.Start load, Writing writing, List<Loads.Earlier> history, boolean tableEmpty, boolean hasKey) {
        Map<String, Loads.Earlier> byBytes = new HashMap<>();
        Map<String, Loads.Earlier> byFirstRecord = new HashMap<>();
        Map<String, Loads.Earlier> byName = new HashMap<>();
        for (Loads.Earlier earlier : history) {
            boolean stands = (earlier.succeeded() || earlier.committed() > 0)
                    && !(tableEmpty && (earlier.loaded() > 0 || earlier.succeeded()));
            // The newest load of some bytes supersedes any unfinished one before it.
            if (stands && byBytes.putIfAbsent(earlier.origin().fingerprint(), earlier) == null) {
                byFirstRecord.putIfAbsent(earlier.origin().firstRecord(), earlier);
                byName.putIfAbsent(earlier.origin().name(), earlier);
            }
        }
        boolean guarded = writing.mode() == Mode.APPEND && !writing.again();
        Map<String, Long> loadedBy = new LinkedHashMap<>();
        List<Loads.Origin> left = new ArrayList<>();
        for (Loads.Origin origin : load.origins()) {
            Loads.Earlier same = byBytes.get(origin.fingerprint());
            if (guarded && same != null && same.succeeded() && same.settings().equals(load.settings())) {
                loadedBy.put(origin.name(), same.id());
            } else {
                left.add(origin);
            }
        }
        Loads.Earlier begun = left.isEmpty() ? null : byBytes.get(left.get(0).fingerprint());
        if (begun != null
                && !begun.succeeded()
                && writing.resumable()
                && !writing.dryRun()
                && Loads.fingerprint(left).equals(begun.loadFingerprint())
                && begun.settings().equals(load.settings())) {
            return new Admission(begun.id(), loadedBy);
        }
        Map<String, String> names = new HashMap<>();
        for (Loads.Origin origin : left) {
            Loads.Earlier same = byBytes.get(origin.fingerprint());
            Loads.Earlier alike = origin.firstRecord().isEmpty() ? null : byFirstRecord.get(origin.firstRecord());
            Loads.Earlier related = same != null ? same : alike != null ? alike : byName.get(origin.name());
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
            if (guarded && !hasKey && alike != null) {
                throw twice(origin.name() + " begins with the same record as the file of load " + alike.id() + ", and "
                        + load.table() + " has no key to keep its rows from landing twice");
            }
        }
        return new Admission(0, loadedBy);
    }

    private static LoadException twice(String finding) {
        return new LoadException(
                finding
                        + ". Give --mode replace to start the table afresh, use \"tableload rejects replay\" for the rows that were rejected, or give --again to append all of it");
    }

    private static LoadException unfinished(
            Loads.Origin origin, Loads.Earlier earlier, boolean sameBytes, String table) {
        return new LoadException(
                "load " + earlier.id() + " put the first " + Values.count(earlier.committed(), "record") + " of "
                        + earlier.origin().name() + " into " + table + " and did not finish"
                        + (sameBytes
                                ? ". Go on with --resumable and its other files and options"
                                : ", and " + origin.name() + " has changed since. Go on with the file as it was")
                        + ", or give --again to load all of it anew");
    }
}
