package dev.tableload.internal.ledger.admission;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.report.LoadRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sources that went into a table since it was last empty, or are going into it now.
 *
 * @param all the newest first
 */
public record History(List<Earlier> all) {
    public static final History NONE = new History(List.of());

    /**
     * One source of an earlier load.
     *
     * @param committed how many of the load's records are settled
     * @param isSampled whether the ledger has a sample of its rows, be it an empty one
     */
    public record Earlier(
            long id,
            int place,
            LoadRecord.Status status,
            long committed,
            long loaded,
            @Nullable String loadFingerprint,
            String settings,
            Origin origin,
            boolean isSampled) {
        /** Stored rejects have no fingerprint. */
        boolean isReplay() {
            return origin.fingerprint().isEmpty();
        }

        boolean succeeded() {
            return status == LoadRecord.Status.SUCCEEDED;
        }
    }

    /**
     * The table as the loading user sees it.
     *
     * @param viewpoint under row-level security, what decides which rows those are
     * @param showsRows whether the user sees any
     * @param hidesRows whether there may be more
     */
    public record View(String table, @Nullable String viewpoint, boolean showsRows, boolean hidesRows) {
        /** The table once its rows have been deleted. */
        public View emptied() {
            return new View(table, viewpoint, false, false);
        }

        public boolean isEmpty() {
            return !showsRows && !hidesRows;
        }
    }

    /** A dry run reads a ledger of any {@code version}, since it must not migrate. */
    public static History read(LedgerSession ledger, int version, View view) {
        if (version == 0) {
            return NONE;
        }
        // Another tenant's loads are not in the table that this one sees; nor are anyone's, if it sees no row.
        String visible = version < 2 || view.viewpoint == null
                ? ""
                : " AND (viewpoint = :viewpoint" + (view.showsRows ? " OR viewpoint IS NULL)" : ")");
        String fresh = " FROM {loads} WHERE target_table = :table AND into_empty = :empty AND rows_loaded > 0"
                + (version < 2 ? ")" : " AND COALESCE(viewpoint, :viewpoint) = :viewpoint)");
        // Of two loads that ran side by side into an empty table, neither makes the other past.
        return new History(ledger.query(
                        "SELECT l.id, s.place, l.status, l.records_committed, l.rows_loaded, l.fingerprint AS whole, l.settings_hash, s.source, s.fingerprint, s.first_record_hash, "
                                + (version < 2 ? "0" : "CASE WHEN s.row_sample IS NULL THEN 0 ELSE 1 END")
                                + " AS sampled"
                                + " FROM {loads} l JOIN {load_sources} s ON s.load_id = l.id WHERE l.target_table = :table "
                                + visible
                                + " AND (l.status <> 'failed' OR l.records_committed > 0) AND (l.status = 'running' OR l.id >= (SELECT COALESCE(MAX(id), 0)"
                                + fresh
                                + " OR l.finished_at > (SELECT MAX(started_at)" + fresh
                                + ") ORDER BY l.id DESC, s.place")
                .bind("table", ledger.stored(view.table))
                .bind("empty", true)
                .bind("viewpoint", requireNonNullElse(view.viewpoint, "-"))
                .map((row, context) -> new Earlier(
                        row.getLong("id"),
                        row.getInt("place"),
                        LoadRecord.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
                        row.getLong("records_committed"),
                        row.getLong("rows_loaded"),
                        ledger.optionalText(row, "whole"),
                        row.getString("settings_hash"),
                        new Origin(
                                ledger.text(row, "source"),
                                Origin.unstored(ledger.text(row, "fingerprint")),
                                Origin.unstored(row.getString("first_record_hash"))),
                        row.getInt("sampled") == 1))
                .list());
    }

    public boolean hasRunningLoad() {
        return all.stream().anyMatch(earlier -> earlier.status == LoadRecord.Status.RUNNING);
    }

    /** The files that were loaded after one load began. */
    public History filesAfter(long id) {
        return new History(all.stream()
                .filter(earlier -> earlier.id > id && !earlier.isReplay())
                .toList());
    }

    /** Whether a source whose rows are in the table has a fingerprint that begins so. */
    public boolean mayHave(String beginning) {
        return all.stream()
                .filter(earlier -> earlier.succeeded() || earlier.committed > 0)
                .anyMatch(earlier -> earlier.origin.fingerprint().startsWith(beginning));
    }

    /** Those whose rows are in the table. The newest load of some bytes stands for any before it. */
    public List<Earlier> standing(View view) {
        Set<String> seen = new HashSet<>();
        List<Earlier> standing = new ArrayList<>();
        for (Earlier earlier : all) {
            boolean emptiedSince = view.isEmpty() && (earlier.loaded > 0 || earlier.succeeded());
            if ((earlier.succeeded() || earlier.committed > 0)
                    && !emptiedSince
                    && (earlier.isReplay() ? earlier.loaded > 0 : seen.add(earlier.origin.fingerprint()))) {
                standing.add(earlier);
            }
        }
        return standing;
    }
}
