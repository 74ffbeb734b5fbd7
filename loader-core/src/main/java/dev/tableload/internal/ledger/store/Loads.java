package dev.tableload.internal.ledger.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.Entries;
import dev.tableload.internal.text.Json;
import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.spec.Mode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The ledger's {@code loads}, with their sources. */
public record Loads(LedgerSession ledger) {
    private static final String SAVE = """
            UPDATE {loads} SET status = :status, rows_read = :read, rows_loaded = :loaded, rows_skipped = :skipped,
              rows_filtered = :filtered, rows_rejected = :rejected, rows_updated = :updated, rows_unchanged = :unchanged, rows_removed = :removed,
              records_committed = :committed, finished_at = :finished, error = :error, spec = {json :spec}, changes = {json :changes}
            WHERE id = :id AND records_committed = :expected AND status <> 'succeeded'""";

    /** Records a load as running, and gives its id. */
    public long start(NewLoad load, String spec) {
        long id = ledger.update("""
                INSERT INTO {loads} (target_table, source, fingerprint, mode, status, started_at, spec, settings_hash, into_empty, viewpoint, replay_of)
                VALUES (:table, :source, :fingerprint, :mode, 'running', :now, {json :spec}, :settings, :intoEmpty, :viewpoint, :replayOf)""")
                .bind("table", ledger.stored(load.table()))
                .bind("source", ledger.stored(load.source()))
                .bind("fingerprint", ledger.stored(load.fingerprint()))
                .bind("mode", load.mode().toString())
                .bind("now", ledger.time(Instant.now()))
                .bind("spec", ledger.stored(spec))
                .bind("settings", load.settings())
                .bind("intoEmpty", load.intoEmpty())
                .bind("viewpoint", load.viewpoint())
                .bind("replayOf", load.replayOf())
                .executeAndReturnGeneratedKeys(ledger.dialect().syntax().fold("id"))
                .map((row, context) -> row.getLong(1))
                .one();
        addSources(id, 0, load.origins());
        return id;
    }

    void addSources(long id, int firstPlace, List<Origin> origins) {
        PreparedBatch sources = ledger.batch(
                "INSERT INTO {load_sources} (load_id, place, source, fingerprint, first_record_hash) VALUES (:id, :place, :name, :fingerprint, :first)");
        for (Origin origin : origins) {
            sources.bind("id", id)
                    .bind("place", firstPlace + sources.size())
                    .bind("name", ledger.stored(origin.name()))
                    .bind("fingerprint", ledger.stored(Origin.stored(origin.fingerprint())))
                    .bind("first", Origin.stored(origin.firstRecord()))
                    .add();
        }
        sources.execute();
    }

    /** Stores what takes a whole reading of the sources to know: their fingerprints, and samples of their rows. */
    public void identify(long id, List<Origin> origins, List<String> samples) {
        PreparedBatch sources = ledger.batch(
                "UPDATE {load_sources} SET fingerprint = :fingerprint, row_sample = :sample WHERE load_id = :id AND place = :place");
        for (int place = 0; place < origins.size(); place++) {
            sources.bind(
                            "fingerprint",
                            ledger.stored(Origin.stored(origins.get(place).fingerprint())))
                    .bind("sample", Origin.stored(samples.get(place)))
                    .bind("id", id)
                    .bind("place", place)
                    .add();
        }
        sources.execute();
        ledger.update("UPDATE {loads} SET fingerprint = :fingerprint WHERE id = :id AND replay_of IS NULL")
                .bind("fingerprint", ledger.stored(Origin.fingerprint(origins)))
                .bind("id", id)
                .execute();
    }

    /** Dismisses the rejects of earlier tries at a load's files that committed nothing. They only showed why those failed. */
    public void dismissFailedTries(long id) {
        List<Long> tries = ledger.query("""
                SELECT o.id FROM {loads} n JOIN {loads} o ON o.target_table = n.target_table AND o.source = n.source
                WHERE n.id = :id AND o.id < n.id AND o.status = 'failed' AND o.records_committed = 0
                  AND COALESCE(o.viewpoint, '-') = COALESCE(n.viewpoint, '-')""")
                .bind("id", id)
                .map((row, context) -> row.getLong(1))
                .list();
        Rejects.chunks(tries).forEach(some -> ledger.rejects().dismiss(Selection.ALL.in("load_id", some)));
    }

    /** Takes back the record of a load that turned out to have nothing to do. */
    public void forget(long id) {
        ledger.update("DELETE FROM {load_sources} WHERE load_id = :id")
                .bind("id", id)
                .execute();
        ledger.update("DELETE FROM {loads} WHERE id = :id").bind("id", id).execute();
    }

    /** Stores a load's state, unless another run has taken it past {@code expected} or it has succeeded. */
    public boolean save(
            long id, long expected, LoadRecord.Status status, Progress progress, String spec, @Nullable String error) {
        Counts counts = progress.counts();
        String changes = Json.write(progress.changes().stream()
                .map(c -> new Entries()
                        .put("column", c.column())
                        .put("filled", c.filled())
                        .put("trimmed", c.trimmed())
                        .put("rounded", c.rounded())
                        .put("cleaned", c.cleaned())
                        .put("markers", c.markers())
                        .map())
                .toList());
        return ledger.update(SAVE)
                        .bind("status", status.toString())
                        .bind("read", counts.read())
                        .bind("loaded", counts.loaded())
                        .bind("skipped", counts.skipped())
                        .bind("filtered", counts.filtered())
                        .bind("rejected", counts.rejected())
                        .bind("updated", progress.updated())
                        .bind("unchanged", progress.unchanged())
                        .bind("removed", progress.removed())
                        .bind("committed", progress.committed())
                        .bind("finished", ledger.time(status == LoadRecord.Status.RUNNING ? null : Instant.now()))
                        .bind("error", ledger.stored(error == null ? null : StoredReject.storable(error)))
                        .bind("spec", ledger.stored(spec))
                        .bind("changes", ledger.stored(changes))
                        .bind("id", id)
                        .bind("expected", expected)
                        .execute()
                == 1;
    }

    /** Marks an unfinished load as running again. It waits for a commit that is still on its way. */
    public void revive(long id) {
        ledger.locks()
                .patiently(() -> ledger.update(
                                "UPDATE {loads} SET status = 'running', finished_at = NULL, error = NULL WHERE id = :id AND status <> 'succeeded'")
                        .bind("id", id)
                        .execute());
        // One that failed before its first commit kept its rejects to show why, and will find them again.
        ledger.update(
                        "DELETE FROM {rejects} WHERE load_id IN (SELECT id FROM {loads} WHERE id = :id AND records_committed = 0)")
                .bind("id", id)
                .execute();
    }

    /** For a load that goes on with the same files at other paths. A reject finds its settings by its source's name. */
    public void renameSources(long id, List<String> names) {
        List<String> former = sourceNames(id);
        // By way of names that no file has, since one file may now have another's.
        for (boolean last : List.of(false, true)) {
            for (int place = 0; place < names.size(); place++) {
                String meanwhile = "\n" + place;
                for (String table : names.get(place).equals(former.get(place))
                        ? List.<String>of()
                        : List.of("{load_sources}", "{rejects}")) {
                    ledger.update("UPDATE " + table + " SET source = :name WHERE load_id = :id AND source = :former")
                            .bind("name", ledger.stored(last ? names.get(place) : meanwhile))
                            .bind("id", id)
                            .bind("former", ledger.stored(last ? meanwhile : former.get(place)))
                            .execute();
                }
            }
        }
    }

    /** A load's status, once any commit that is still on its way has arrived. */
    public LoadRecord.Status settledStatus(long id) {
        return locked(id).status();
    }

    /** A load that nobody else can change until this transaction ends. */
    LoadRecord locked(long id) {
        ledger.lockByUpdate("{loads}", Selection.ALL.equal("id", id));
        return select("WHERE id = :id" + ledger.dialect().syntax().forUpdate())
                .bind("id", id)
                .map(this::record)
                .one();
    }

    public List<String> sourceNames(long id) {
        return ledger.query("SELECT source FROM {load_sources} WHERE load_id = :id ORDER BY place")
                .bind("id", id)
                .map((row, context) -> ledger.text(row, "source"))
                .list();
    }

    /** What is committed. */
    public Progress progress(long id) {
        return progress(id, "");
    }

    /** The same, though it be newer than this transaction's snapshot. */
    Progress lockedProgress(long id) {
        return progress(id, ledger.dialect().syntax().forUpdate());
    }

    private Progress progress(long id, String lock) {
        return select("WHERE id = :id" + lock)
                .bind("id", id)
                .map((row, context) -> row.getLong("records_committed") == 0
                        ? Progress.NONE
                        : new Progress(
                                counts(row),
                                row.getLong("rows_updated"),
                                row.getLong("rows_unchanged"),
                                row.getLong("rows_removed"),
                                row.getLong("records_committed"),
                                changes(row)))
                .one();
    }

    /** A load after this one that changed or deleted the rows that this one's user sees. */
    public Optional<LoadRecord> overwrittenSince(LoadRecord load) {
        return ledger.first(1, """
                SELECT * FROM {loads} l WHERE target_table = :table AND id > :id AND mode IN ('upsert', 'replace', 'sync') AND rows_loaded > 0 AND replay_of IS NULL
                AND NOT EXISTS (SELECT 1 FROM {loads} o WHERE o.id = :id AND o.viewpoint <> l.viewpoint) ORDER BY id""")
                .bind("table", ledger.stored(load.table()))
                .bind("id", load.id())
                .map(this::record)
                .findFirst();
    }

    public Optional<LoadRecord> find(long id) {
        return select("WHERE id = :id").bind("id", id).map(this::record).findFirst();
    }

    public List<LoadRecord> latest(@Nullable String table, int limit) {
        return ledger.first(
                        limit,
                        "SELECT * FROM {loads}" + (table == null ? "" : " WHERE target_table = :table")
                                + " ORDER BY id DESC")
                .bind("table", table == null ? null : ledger.stored(ledger.label(table)))
                .map(this::record)
                .list();
    }

    private Query select(String rest) {
        return ledger.query("SELECT * FROM {loads} " + rest);
    }

    LoadRecord record(ResultSet row, StatementContext context) throws SQLException {
        return new LoadRecord(
                row.getLong("id"),
                ledger.text(row, "target_table"),
                ledger.text(row, "source"),
                ledger.optionalText(row, "fingerprint"),
                Mode.valueOf(row.getString("mode").toUpperCase(Locale.ROOT)),
                LoadRecord.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
                counts(row),
                changes(row),
                requireNonNull(ledger.time(row, "started_at")),
                ledger.time(row, "finished_at"),
                ledger.optionalText(row, "error"),
                ledger.text(row, "spec"));
    }

    private static Counts counts(ResultSet row) throws SQLException {
        return new Counts(
                row.getLong("rows_read"),
                row.getLong("rows_loaded"),
                row.getLong("rows_skipped"),
                row.getLong("rows_filtered"),
                row.getLong("rows_rejected"));
    }

    private List<ColumnChanges> changes(ResultSet row) throws SQLException {
        return Documents.json("the ledger", requireNonNullElse(ledger.optionalText(row, "changes"), "[]"))
                .list()
                .stream()
                .map(c -> new ColumnChanges(
                        c.get("column").text(),
                        c.get("filled").as(Long::valueOf),
                        c.get("trimmed").as(Long::valueOf),
                        c.get("rounded").as(Long::valueOf),
                        c.find("cleaned").map(count -> count.as(Long::valueOf)).orElse(0L),
                        c.find("markers").map(count -> count.as(Long::valueOf)).orElse(0L)))
                .toList();
    }
}
