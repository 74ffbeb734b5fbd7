package dev.tableload.internal.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.Entries;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.Json;
import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.spec.Mode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ledger's {@code loads}, with their sources. */
public record Loads(LedgerSchema schema, Session session) {
    /** One of a load's files. */
    public record Origin(String name, String fingerprint, String firstRecord) {}

    /**
     * How far a load has come.
     *
     * @param committed the records whose fate is in the database
     */
    public record Progress(Counts counts, long updated, long unchanged, long committed, List<ColumnChanges> changes) {
        public static final Progress NONE = new Progress(Counts.NONE, 0, 0, 0, List.of());
    }

    /** An earlier load of one file. */
    public record Earlier(
            long id,
            boolean succeeded,
            boolean running,
            long committed,
            long loaded,
            @Nullable String loadFingerprint,
            String settings,
            Origin origin) {}

    /** What is known of a load when it starts. */
    public record Start(
            String table,
            List<Origin> origins,
            Mode mode,
            String settings,
            boolean intoEmpty,
            @Nullable Long replayOf) {
        @Nullable
        String fingerprint() {
            return replayOf != null ? null : Loads.fingerprint(origins);
        }

        String source() {
            return replayOf != null
                    ? "rejects of load " + replayOf
                    : origins.get(0).name + (origins.size() == 1 ? "" : " and " + (origins.size() - 1) + " more");
        }
    }

    /** What tells these files, in this order, from others. */
    public static String fingerprint(List<Origin> origins) {
        return origins.size() == 1
                ? origins.get(0).fingerprint
                : Digest.of(origins.stream().map(Origin::fingerprint).collect(joining(" ")));
    }

    private String loads() {
        return schema.table("loads");
    }

    private String sources() {
        return schema.table("load_sources");
    }

    /** Records a load as running, and gives its id. */
    public long start(Start load, String spec) {
        long id = Sql.insert(
                session,
                "INSERT INTO " + loads()
                        + " (target_table, source, fingerprint, mode, status, started_at, spec, settings_hash, into_empty, replay_of) VALUES (?, ?, ?, ?, 'running', ?, "
                        + schema.json() + ", ?, ?, ?)",
                schema.tableName("id").name(),
                load.table,
                load.source(),
                load.fingerprint(),
                load.mode.toString(),
                Instant.now(),
                spec,
                load.settings,
                load.intoEmpty,
                load.replayOf);
        int place = 0;
        for (List<Origin> some : Rejects.chunks(load.origins)) {
            List<Object> values = new ArrayList<>();
            for (Origin origin : some) {
                values.addAll(List.of(id, place++, origin.name, origin.fingerprint, origin.firstRecord));
            }
            Sql.update(
                    session,
                    "INSERT INTO " + sources() + " (load_id, place, source, fingerprint, first_record_hash) VALUES "
                            + String.join(", ", Collections.nCopies(some.size(), "(?, ?, ?, ?, ?)")),
                    values.toArray());
        }
        return id;
    }

    /** Replaces those of a load's fingerprints that have changed since it started. */
    public void identify(long id, List<Origin> entered, List<Origin> origins) {
        int[] changed = IntStream.range(0, origins.size())
                .filter(place -> !origins.get(place).fingerprint.equals(entered.get(place).fingerprint))
                .toArray();
        for (int place : changed) {
            Sql.update(
                    session,
                    "UPDATE " + sources() + " SET fingerprint = ? WHERE load_id = ? AND place = ?",
                    origins.get(place).fingerprint,
                    id,
                    place);
        }
        if (changed.length > 0) {
            Sql.update(session, "UPDATE " + loads() + " SET fingerprint = ? WHERE id = ?", fingerprint(origins), id);
        }
    }

    /** Takes back the record of a load that turned out to have nothing to do. */
    public void forget(long id) {
        Sql.update(session, "DELETE FROM " + sources() + " WHERE load_id = ?", id);
        Sql.update(session, "DELETE FROM " + loads() + " WHERE id = ?", id);
    }

    /** Stores a load's state, unless another run has taken it past {@code expected} or it has succeeded. */
    public boolean save(
            long id, long expected, LoadRecord.Status status, Progress progress, String spec, @Nullable String error) {
        Counts counts = progress.counts;
        String changes = Json.write(progress.changes.stream()
                .map(c -> new Entries()
                        .put("column", c.column())
                        .put("filled", c.filled())
                        .put("trimmed", c.trimmed())
                        .put("rounded", c.rounded())
                        .map())
                .toList());
        return 1
                == Sql.update(
                        session,
                        "UPDATE " + loads()
                                + " SET status = ?, rows_read = ?, rows_loaded = ?, rows_skipped = ?, rows_filtered = ?, rows_rejected = ?, rows_updated = ?, rows_unchanged = ?, records_committed = ?, finished_at = ?, error = ?, spec = "
                                + schema.json() + ", changes = " + schema.json()
                                + " WHERE id = ? AND records_committed = ? AND status <> 'succeeded'",
                        status.toString(),
                        counts.read(),
                        counts.loaded(),
                        counts.skipped(),
                        counts.filtered(),
                        counts.rejected(),
                        progress.updated,
                        progress.unchanged,
                        progress.committed,
                        status == LoadRecord.Status.RUNNING ? null : Instant.now(),
                        error == null ? null : StoredReject.storable(error),
                        spec,
                        changes,
                        id,
                        expected);
    }

    /** Marks an unfinished load as running again. It waits for a commit that is still on its way. */
    public void revive(long id) {
        new Locks(schema, session)
                .patiently(() -> Sql.update(
                        session,
                        "UPDATE " + loads()
                                + " SET status = 'running', finished_at = NULL, error = NULL WHERE id = ? AND status <> 'succeeded'",
                        id));
        // One that failed before its first commit kept its rejects to show why, and will find them again.
        Sql.update(
                session,
                "DELETE FROM " + schema.table("rejects") + " WHERE load_id IN (SELECT id FROM " + loads()
                        + " WHERE id = ? AND records_committed = 0)",
                id);
    }

    /** A load's status, once any commit that is still on its way has arrived. */
    public LoadRecord.Status settledStatus(long id) {
        return select("WHERE id = ? FOR UPDATE", id).get(0).status();
    }

    public Set<String> sourceNames(long id) {
        return Set.copyOf(Sql.list(
                session, "SELECT source FROM " + sources() + " WHERE load_id = ?", row -> row.getString(1), id));
    }

    /** Dismisses the rejects of failed tries at the files that a load has now put into the table; it has its own. */
    public void supersedeFailures(long id, String table) {
        for (long failed : Sql.list(
                session,
                "SELECT f.id FROM " + loads() + " f JOIN " + loads()
                        + " l ON l.id = ? AND l.source = f.source WHERE f.target_table = ? AND f.status = 'failed' AND f.records_committed = 0 AND f.id > (SELECT COALESCE(MAX(id), 0) FROM "
                        + loads()
                        + " WHERE target_table = f.target_table AND source = f.source AND status = 'succeeded' AND id <> l.id)",
                row -> row.getLong(1),
                id,
                table)) {
            Sql.update(
                    session,
                    "UPDATE " + schema.table("rejects")
                            + " SET status = 'dismissed' WHERE load_id = ? AND status = 'open'",
                    failed);
        }
    }

    /** What is committed. */
    public Progress progress(long id) {
        return Sql.list(
                        session,
                        "SELECT * FROM " + loads() + " WHERE id = ?",
                        row -> row.getLong("records_committed") == 0
                                ? Progress.NONE
                                : new Progress(
                                        counts(row),
                                        row.getLong("rows_updated"),
                                        row.getLong("rows_unchanged"),
                                        row.getLong("records_committed"),
                                        changes(row)),
                        id)
                .get(0);
    }

    /** The files that went into a table since it was last empty, or are going into it now; the newest first. */
    public List<Earlier> history(String table) {
        String lastFresh = " FROM " + loads() + " WHERE target_table = ? AND into_empty AND rows_loaded > 0)";
        // Of two loads that ran side by side into an empty table, neither makes the other past.
        return Sql.list(
                session,
                "SELECT l.id, l.status, l.records_committed, l.rows_loaded, l.fingerprint, l.settings_hash, s.source, s.fingerprint, s.first_record_hash FROM "
                        + loads() + " l JOIN " + sources()
                        + " s ON s.load_id = l.id WHERE l.target_table = ? AND l.replay_of IS NULL AND (l.status <> 'failed' OR l.records_committed > 0) AND (l.status = 'running' OR l.id >= (SELECT COALESCE(MAX(id), 0)"
                        + lastFresh + " OR l.finished_at > (SELECT MAX(started_at)" + lastFresh
                        + ") ORDER BY l.id DESC",
                row -> new Earlier(
                        row.getLong(1),
                        row.getString(2).equals("succeeded"),
                        row.getString(2).equals("running"),
                        row.getLong(3),
                        row.getLong(4),
                        row.getString(5),
                        row.getString(6),
                        new Origin(row.getString(7), row.getString(8), row.getString(9))),
                table,
                table,
                table);
    }

    /** A load after this one that changed or deleted the table's rows. */
    public Optional<LoadRecord> overwrittenSince(LoadRecord load) {
        return select(
                        "WHERE target_table = ? AND id > ? AND mode IN ('upsert', 'replace') AND rows_loaded > 0 AND replay_of IS NULL ORDER BY id FETCH FIRST 1 ROWS ONLY",
                        load.table(),
                        load.id())
                .stream()
                .findFirst();
    }

    public Optional<LoadRecord> find(long id) {
        return select("WHERE id = ?", id).stream().findFirst();
    }

    List<LoadRecord> latest(@Nullable String table, int limit) {
        return table == null
                ? select("ORDER BY id DESC FETCH FIRST ? ROWS ONLY", limit)
                : select(
                        "WHERE target_table = ? ORDER BY id DESC FETCH FIRST ? ROWS ONLY",
                        schema.label(session, table),
                        limit);
    }

    private List<LoadRecord> select(String rest, Object... values) {
        return Sql.list(
                session,
                "SELECT * FROM " + loads() + " " + rest,
                row -> new LoadRecord(
                        row.getLong("id"),
                        row.getString("target_table"),
                        row.getString("source"),
                        row.getString("fingerprint"),
                        Mode.valueOf(row.getString("mode").toUpperCase(Locale.ROOT)),
                        LoadRecord.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
                        counts(row),
                        changes(row),
                        requireNonNull(Sql.instant(row, "started_at")),
                        Sql.instant(row, "finished_at"),
                        row.getString("error"),
                        row.getString("spec")),
                values);
    }

    private static Counts counts(ResultSet row) throws SQLException {
        return new Counts(
                row.getLong("rows_read"),
                row.getLong("rows_loaded"),
                row.getLong("rows_skipped"),
                row.getLong("rows_filtered"),
                row.getLong("rows_rejected"));
    }

    private static List<ColumnChanges> changes(ResultSet row) throws SQLException {
        return Documents.json("the ledger", requireNonNullElse(row.getString("changes"), "[]")).list().stream()
                .map(c -> new ColumnChanges(
                        c.get("column").text(),
                        c.get("filled").as(Long::valueOf),
                        c.get("trimmed").as(Long::valueOf),
                        c.get("rounded").as(Long::valueOf)))
                .toList();
    }
}
