package dev.tableload.internal.engine;

import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Writing;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
        List<Loads.Earlier> standing = history.stream()
                .filter(earlier -> (earlier.succeeded() || earlier.committed() > 0)
                        && !(tableEmpty && (earlier.loaded() > 0 || earlier.succeeded())))
                .toList();
        for (Loads.Earlier earlier : standing) {
            if (!earlier.succeeded()
                    && writing.resumable()
                    && !writing.dryRun()
                    && Objects.equals(earlier.loadFingerprint(), load.fingerprint())
                    && earlier.settings().equals(load.settings())) {
                return new Admission(earlier.id(), Map.of());
            }
        }
        if (writing.again() || writing.mode() == Mode.REPLACE || tableEmpty) {
            return FRESH;
        }
        Map<String, Loads.Earlier> byBytes = new HashMap<>();
        Map<String, Loads.Earlier> byFirstRecord = new HashMap<>();
        Map<String, Loads.Earlier> byName = new HashMap<>();
        for (Loads.Earlier earlier : standing) {
            byBytes.putIfAbsent(earlier.origin().fingerprint(), earlier);
            byFirstRecord.putIfAbsent(earlier.origin().firstRecord(), earlier);
            byName.putIfAbsent(earlier.origin().name(), earlier);
        }
        Map<String, Long> loadedBy = new LinkedHashMap<>();
        for (Loads.Origin origin : load.origins()) {
            Loads.Earlier same = byBytes.get(origin.fingerprint());
            Loads.Earlier alike = origin.firstRecord().isEmpty() ? null : byFirstRecord.get(origin.firstRecord());
            Loads.Earlier related = same != null ? same : alike != null ? alike : byName.get(origin.name());
            if (related != null && !related.succeeded() && (writing.mode() == Mode.APPEND || writing.resumable())) {
                throw unfinished(origin, related, same != null, load.table());
            }
            if (writing.mode() == Mode.APPEND && same != null && same.settings().equals(load.settings())) {
                loadedBy.put(origin.name(), same.id());
            } else if (writing.mode() == Mode.APPEND && same != null) {
                throw twice(origin.name() + " was loaded into " + load.table() + " by load " + same.id()
                        + ", with other options");
            } else if (writing.mode() == Mode.APPEND && alike != null && !hasKey) {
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
