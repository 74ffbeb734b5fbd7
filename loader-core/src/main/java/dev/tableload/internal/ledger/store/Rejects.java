package dev.tableload.internal.ledger.store;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.config.Documents;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.text.Names;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.StatementContext;

/** Queries on the ledger's {@code rejects}. */
public record Rejects(LedgerSession ledger) {
    static final int PAGE = 1000;

    /** A reject with all that the ledger has on it. */
    public record Entry(StoredReject stored, long loadId, String table, Reject.Status status) {
        public Reject reject() {
            return stored.toReject(loadId, table, status);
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
                .equal("kind", query.kind())
                .equal("code", query.code())
                .equal("bad_value", query.value());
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
        return query.column() == null
                ? some
                : some.and(
                        "column_name IN (:column, :snake)",
                        Map.of("column", query.column(), "snake", Names.snakeCase(query.column())));
    }

    /** {@code rest} is what follows the condition. */
    public Query select(String columns, Selection some, String rest) {
        return bind(ledger.query("SELECT " + columns + " FROM {rejects} WHERE " + some.condition() + rest), some);
    }

    /** Runs a statement that lacks only its condition. */
    private long change(String statement, Selection some) {
        return bind(ledger.update(statement + " WHERE " + some.condition()), some)
                .execute();
    }

    private <S extends SqlStatement<S>> S bind(S statement, Selection some) {
        some.values()
                .forEach((name, value) ->
                        statement.bind(name, value instanceof String text ? ledger.stored(text) : value));
        return statement;
    }

    public long dismiss(Selection some) {
        return change("UPDATE {rejects} SET status = 'dismissed'", some.equal("status", Reject.Status.OPEN));
    }

    /** An open reject stays unless {@code includeOpen}, or unless no row would be lost with it. */
    public long purge(Selection some, Instant before, boolean includeOpen) {
        String loads = "load_id IN (SELECT id FROM {loads} WHERE ";
        Selection old = some.and(
                loads + "started_at < :before AND status <> 'running')", Map.of("before", LedgerSession.time(before)));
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
                Reject.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)));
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

    /** The counts come from the index alone; only the examples need the table. */
    public List<Reason> summary(RejectQuery query) {
        Selection some = matching(query);
        List<Reason> counted = select(
                        "column_name, code, reason, COUNT(*)",
                        some,
                        " GROUP BY column_name, code, reason ORDER BY 4 DESC, 1, 2, 3")
                .map((row, context) -> new Reason(
                        ledger.optionalText(row, "column_name"),
                        Code.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                        ledger.text(row, "reason"),
                        row.getLong(4),
                        List.of()))
                .list();
        List<Reason> reasons = new ArrayList<>();
        for (Reason reason : counted) {
            List<String> examples = reason.column() == null || reasons.size() >= 50
                    ? List.of()
                    : select(
                                    "bad_value",
                                    having(some, reason),
                                    ledger.dialect().syntax().firstRows(50))
                            .map((row, context) -> Optional.ofNullable(ledger.optionalText(row, "bad_value")))
                            .list()
                            .stream()
                            .flatMap(Optional::stream)
                            .distinct()
                            .limit(3)
                            .toList();
            reasons.add(new Reason(reason.column(), reason.code(), reason.reason(), reason.count(), examples));
        }
        return reasons;
    }

    public static Selection having(Selection some, Reason reason) {
        return some.equal("column_name", reason.column())
                .equal("code", reason.code())
                .equal("reason", reason.reason());
    }

    public void markReplayed(long replayId, Iterable<StoredReject> taken) {
        Spool.inChunks(
                taken,
                some -> change(
                        "UPDATE {rejects} SET status = 'replayed', replayed_by = :replay",
                        new Selection("1 = 1", Map.of("replay", replayId))
                                .in("id", some.stream().map(StoredReject::id).toList())));
    }

    /** Puts back the rejects that failed again, with their new reasons. */
    public void reopen(Iterable<StoredReject> failed) {
        Spool.inChunks(failed, some -> {
            PreparedBatch batch = ledger.batch("""
                    UPDATE {rejects} SET status = 'open', replayed_by = NULL, kind = :kind, code = :code, column_name = :column_name, bad_value = :bad_value,
                      reason = :reason, message = :message, problems = {json :problems}, fields = COALESCE(fields, {json :fields}) WHERE id = :id""");
            for (StoredReject reject : some) {
                RejectWriter.verdict(reject).forEach((column, text) -> batch.bind(column, ledger.stored(text)));
                batch.bind("fields", ledger.stored(reject.fields()))
                        .bind("id", reject.id())
                        .add();
            }
            batch.execute();
        });
    }
}
