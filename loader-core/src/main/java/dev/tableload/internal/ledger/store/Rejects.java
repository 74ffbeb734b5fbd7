package dev.tableload.internal.ledger.store;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.Entries;
import dev.tableload.internal.dialect.LedgerStorage;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Queries on the ledger's {@code rejects}. */
public record Rejects(LedgerSession ledger) {
    static final int PAGE = 1000;

    /**
     * A reject with all that the ledger has on it.
     *
     * @param edited the headers of the fields that were fixed since its problems were found; empty if its text was, and null if nothing was
     */
    public record Entry(
            StoredReject stored,
            long loadId,
            String table,
            Reject.Status status,
            @Nullable List<String> edited,
            Reject.History history) {
        /** Its values by header, each a string, null or a literal; none if it could not be split. */
        public Map<String, @Nullable Object> values() {
            try {
                return Json.members(requireNonNullElse(stored.fields(), "{}"));
            } catch (JacksonException e) {
                throw new LoadException(
                        "reject " + stored.id() + ": its fields are not valid JSON: " + Json.finding(e)
                                + "; mend them with SQL",
                        e);
            }
        }

        public Map<String, @Nullable String> texts() {
            Map<String, @Nullable String> texts = new LinkedHashMap<>();
            values().forEach((header, value) -> texts.put(header, Objects.toString(value, null)));
            return texts;
        }
    }

    public static <T> List<List<T>> chunks(List<T> all) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + PAGE)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + PAGE)))
                .toList();
    }

    public Selection matching(RejectQuery query) {
        Selection some = Selection.ALL
                .equal("load_id", query.load())
                .equal("status", query.status())
                .equal("kind", query.kind());
        if (query.ids() != null) {
            some = some.in("id", query.ids());
        }
        // The ids are looked up first, so that the database knows how many rejects to expect.
        if (query.table() != null) {
            some = some.in(
                    "load_id",
                    ledger.query("SELECT id FROM {loads} WHERE target_table = :table AND replay_of IS NULL")
                            .bind("table", ledger.stored(ledger.label(query.table())))
                            .map((row, context) -> row.getLong(1))
                            .list());
        }
        return query.code() == null && query.column() == null && query.value() == null
                ? some
                : withProblem(some, query);
    }

    /** The first problem has columns of its own. The others are in JSON, which is searched only where there are any. */
    private Selection withProblem(Selection some, RejectQuery query) {
        StringJoiner any = new StringJoiner(" OR ", "(", ")");
        Map<String, Object> values = new HashMap<>();
        for (String column : query.column() == null
                ? Collections.<@Nullable String>singletonList(null)
                : Stream.of(query.column(), Names.snakeCase(query.column()))
                        .distinct()
                        .toList()) {
            Selection first = Selection.ALL
                    .equal("code", query.code())
                    .equal("column_name", column)
                    .equal("bad_value", query.value());
            Map<String, String> members = new LinkedHashMap<>();
            new Entries()
                    .put("code", query.code())
                    .put("column", column)
                    .put("value", query.value())
                    .map()
                    .forEach((name, value) -> members.put(name, value.toString()));
            LedgerStorage.Condition later = ledger.dialect().ledger().hasProblem(members);
            String prefix = "p" + values.size();
            any.add(("(" + first.condition() + ") OR (more_problems IS NOT NULL AND " + later.sql() + ")")
                    .replace(":", ":" + prefix));
            first.values().forEach((name, value) -> values.put(prefix + name, value));
            later.values().forEach((name, value) -> values.put(prefix + name, value));
        }
        return some.and(any.toString(), values);
    }

    /** {@code rest} is what follows the condition. */
    public Query select(String columns, Selection some, String rest) {
        return ledger.bind(
                ledger.query("SELECT " + columns + " FROM {rejects} WHERE " + some.condition() + rest), some);
    }

    /** Likewise, for the first rows only. */
    Query first(int count, String columns, Selection some, String rest) {
        return ledger.dialect().syntax().first(count, rest, ending -> select(columns, some, ending));
    }

    /** Runs a statement that lacks only its condition. */
    private long change(String statement, Selection some) {
        return ledger.bind(ledger.update(statement + " WHERE " + some.condition()), some)
                .execute();
    }

    public long dismiss(Selection some) {
        return change(
                "UPDATE {rejects} SET status = 'dismissed', dismissed_by = :user, dismissed_at = :now",
                some.equal("status", Reject.Status.OPEN)
                        .with(Map.of("user", ledger.user(), "now", ledger.time(Instant.now()))));
    }

    /** An open reject stays unless {@code includeOpen}, or unless no row would be lost with it. */
    public long purge(Selection some, Instant before, boolean includeOpen) {
        String loads = "load_id IN (SELECT id FROM {loads} WHERE ";
        Selection old = some.and(
                loads + "started_at < :before AND status <> 'running')", Map.of("before", ledger.time(before)));
        return change(
                "DELETE FROM {rejects}",
                includeOpen
                        ? old
                        : old.and(
                                "(status <> 'open' OR kind = 'filtered' OR " + loads
                                        + "status = 'failed' AND records_committed = 0))",
                                Map.of()));
    }

    /** Gives all that match, locked, a page at a time. */
    public void forEachPage(Selection some, Consumer<List<Entry>> action) {
        RejectPages pages = new RejectPages(some, true);
        for (List<Entry> page = pages.next(this, PAGE); !page.isEmpty(); page = pages.next(this, PAGE)) {
            action.accept(page);
        }
    }

    Entry entry(ResultSet row, StatementContext context) throws SQLException {
        List<Problem> problems =
                Documents.json("reject " + row.getLong("id"), ledger.text(row, "problems")).list().stream()
                        .map(p -> new Problem(
                                Code.valueOf(p.get("code").text().toUpperCase(Locale.ROOT)),
                                p.text("column"),
                                p.text("value"),
                                p.get("reason").text(),
                                p.get("message").text()))
                        .toList();
        String edited = ledger.optionalText(row, "edited");
        long retry = row.getLong("retried_by");
        return new Entry(
                new StoredReject(
                        row.getLong("id"),
                        ledger.text(row, "source"),
                        row.getLong("line"),
                        Reject.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                        problems,
                        ledger.text(row, "raw"),
                        ledger.optionalText(row, "fields"),
                        row.getBytes("raw_bytes"),
                        ledger.optionalText(row, "carried")),
                row.getLong("load_id"),
                ledger.text(row, "target_table"),
                Reject.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
                edited == null
                        ? null
                        : Documents.json("reject " + row.getLong("id"), edited).texts(),
                new Reject.History(
                        act(row, "fixed"),
                        edited != null,
                        retry == 0 ? null : retry,
                        act(row, "dismissed"),
                        ledger.optionalText(row, "note")));
    }

    private Reject.@Nullable Act act(ResultSet row, String deed) throws SQLException {
        Instant time = ledger.time(row, deed + "_at");
        return time == null
                ? null
                : new Reject.Act(requireNonNullElse(ledger.optionalText(row, deed + "_by"), ""), time);
    }

    /** After a great many were stored, so that the first look at them is as quick as later ones. */
    public void analyze() {
        ledger.dialect()
                .ledger()
                .analyze(
                        ledger.schema().tableName("rejects"),
                        List.of("id", "load_id", "status", "kind", "code", "column_name", "reason"))
                .ifPresent(
                        sql -> ledger.session().attempt(() -> ledger.session().execute(sql)));
    }

    public long count(RejectQuery query) {
        return select("COUNT(*)", matching(query), "")
                .map((row, context) -> row.getLong(1))
                .one();
    }

    /** How many rejects match, by load and source. */
    public Map<Long, Map<String, Long>> origins(RejectQuery query) {
        Map<Long, Map<String, Long>> origins = new TreeMap<>();
        select("load_id, source, COUNT(*)", matching(query), " GROUP BY load_id, source ORDER BY MIN(id)")
                .map((row, context) -> Map.entry(row.getLong(1), Map.of(ledger.text(row, "source"), row.getLong(3))))
                .forEach(found -> origins.computeIfAbsent(found.getKey(), id -> new LinkedHashMap<>())
                        .putAll(found.getValue()));
        return origins;
    }

    /** Stores notes by their rejects' ids. */
    public void note(Map<Long, @Nullable String> notes) {
        if (!notes.isEmpty()) {
            PreparedBatch batch = ledger.batch("UPDATE {rejects} SET note = :note WHERE id = :id");
            notes.forEach((id, note) ->
                    batch.bind("note", ledger.stored(note)).bind("id", id).add());
            batch.execute();
        }
    }

    public void markReplayed(long replayId, Iterable<StoredReject> taken) {
        Spool.inChunks(
                taken,
                some -> change(
                        "UPDATE {rejects} SET status = 'replayed', replayed_by = :replay",
                        Selection.ALL
                                .with(Map.of("replay", replayId))
                                .in("id", some.stream().map(StoredReject::id).toList())));
    }

    /** Puts back the rejects that failed again, with their new reasons. */
    public void reopen(long replayId, Iterable<StoredReject> failed) {
        Spool.inChunks(failed, some -> {
            PreparedBatch batch = ledger.batch("""
                    UPDATE {rejects} SET status = 'open', replayed_by = NULL, retried_by = :replay, edited = NULL, more_problems = :more_problems,
                        kind = :kind, code = :code, column_name = :column_name, bad_value = :bad_value,
                      reason = :reason, message = :message, problems = {json :problems}, fields = COALESCE(fields, {json :fields}) WHERE id = :id""");
            for (StoredReject reject : some) {
                RejectWriter.verdict(reject)
                        .forEach((column, value) -> batch.bind(
                                column,
                                column.equals("more_problems")
                                        ? LedgerSession.number((Long) value)
                                        : LedgerSession.words(ledger.stored((String) value))));
                batch.bind("replay", replayId);
                batch.bind("fields", ledger.stored(reject.fields()))
                        .bind("id", reject.id())
                        .add();
            }
            batch.execute();
        });
    }
}
