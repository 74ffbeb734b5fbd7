package dev.tableload.internal.ledger;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.config.Documents;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.text.Names;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Queries on the ledger's {@code rejects}. */
public record Rejects(LedgerSchema schema, Session session) {
    private static final int PAGE = 1000;

    /** A reject with all that the ledger has on it. */
    public record Entry(StoredReject stored, long loadId, String table, Reject.Status status) {
        public Reject reject() {
            return stored.toReject(loadId, table, status);
        }
    }

    /** A query as SQL. */
    record Where(String sql, List<@Nullable Object> values) {
        Where and(String condition, @Nullable Object... more) {
            List<@Nullable Object> all = new ArrayList<>(values);
            all.addAll(Arrays.asList(more));
            return new Where(sql + " AND " + condition, all);
        }

        /** The same, in a form for which no index serves and which the planner expects nearly every row to meet. */
        Where opaque() {
            return new Where(" WHERE CASE WHEN" + sql.substring(" WHERE".length()) + " THEN 1 END IS NOT NULL", values);
        }

        Where equal(String column, @Nullable Object value) {
            return value == null ? this : and(column + " = ?", value instanceof Enum ? value.toString() : value);
        }

        Where in(String column, Collection<Long> ids) {
            return and(column + " IN ("
                    + (ids.isEmpty()
                            ? "NULL"
                            : ids.stream().map(String::valueOf).collect(joining(", "))) + ")");
        }
    }

    static <T> List<List<T>> chunks(List<T> all) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + PAGE)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + PAGE)))
                .toList();
    }

    String table() {
        return schema.table("rejects");
    }

    Where where(RejectQuery query) {
        Where where = new Where(" WHERE 1 = 1", List.of())
                .equal("load_id", query.load())
                .equal("status", query.status())
                .equal("kind", query.kind())
                .equal("code", query.code())
                .equal("bad_value", query.value());
        if (query.ids() != null) {
            where = where.in("id", query.ids());
        }
        // The ids are looked up first, so that the database knows how many rejects to expect.
        if (query.table() != null) {
            where = where.in(
                    "load_id",
                    Sql.list(
                            session,
                            "SELECT id FROM " + schema.table("loads") + " WHERE target_table = ? AND replay_of IS NULL",
                            row -> row.getLong(1),
                            schema.label(session, query.table())));
        }
        return query.column() == null
                ? where
                : where.and("column_name IN (?, ?)", query.column(), Names.snakeCase(query.column()));
    }

    <T> List<T> select(String columns, Where where, String rest, Sql.Mapper<T> mapper) {
        return Sql.list(
                session, "SELECT " + columns + " FROM " + table() + where.sql + rest, mapper, where.values.toArray());
    }

    long update(String set, Where where, @Nullable Object... values) {
        return Sql.update(
                session,
                "UPDATE " + table() + " SET " + set + where.sql,
                Stream.concat(Arrays.stream(values), where.values.stream()).toArray());
    }

    /** Gives all that match, locked, a page at a time. */
    void forEachPage(Where where, Consumer<List<Entry>> action) {
        RejectPages pages = new RejectPages(where, true);
        for (List<Entry> page = pages.next(this, PAGE); !page.isEmpty(); page = pages.next(this, PAGE)) {
            action.accept(page);
        }
    }

    static Entry entry(ResultSet row) throws SQLException {
        List<Problem> problems =
                Documents.json("reject " + row.getLong("id"), row.getString("problems")).list().stream()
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
                        row.getString("source"),
                        row.getLong("line"),
                        Reject.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                        problems,
                        row.getString("raw"),
                        row.getString("fields"),
                        row.getBytes("raw_bytes"),
                        row.getString("carried")),
                row.getLong("load_id"),
                row.getString("target_table"),
                Reject.Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)));
    }

    /** After a great many were stored, so that the first look at them is as quick as later ones. */
    public void analyze() {
        schema.database()
                .dialect()
                .analyze(
                        session,
                        schema.tableName("rejects"),
                        List.of("id", "load_id", "status", "kind", "code", "column_name", "reason"));
    }

    public long count(RejectQuery query) {
        return select("COUNT(*)", where(query), "", row -> row.getLong(1)).get(0);
    }

    /** How many rejects match, by load and source. */
    public Map<Long, Map<String, Long>> origins(RejectQuery query) {
        Map<Long, Map<String, Long>> origins = new TreeMap<>();
        select("load_id, source, COUNT(*)", where(query), " GROUP BY load_id, source ORDER BY MIN(id)", row -> {
            origins.computeIfAbsent(row.getLong(1), id -> new LinkedHashMap<>()).put(row.getString(2), row.getLong(3));
            return true;
        });
        return origins;
    }

    /** The counts come from the index alone; only the examples need the table. */
    List<Reason> summary(RejectQuery query) {
        Where where = where(query);
        List<Reason> counted = select(
                "column_name, code, reason, COUNT(*)",
                where,
                " GROUP BY column_name, code, reason ORDER BY 4 DESC, 1, 2, 3",
                row -> new Reason(
                        row.getString(1),
                        Code.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                        row.getString(3),
                        row.getLong(4),
                        List.of()));
        List<Reason> reasons = new ArrayList<>();
        for (Reason reason : counted) {
            List<String> examples = reason.column() == null || reasons.size() >= 50
                    ? List.of()
                    : select(
                                    "bad_value",
                                    where.equal("column_name", reason.column())
                                            .equal("code", reason.code())
                                            .equal("reason", reason.reason()),
                                    " FETCH FIRST 50 ROWS ONLY",
                                    row -> Optional.ofNullable(row.getString(1)))
                            .stream()
                            .flatMap(Optional::stream)
                            .distinct()
                            .limit(3)
                            .toList();
            reasons.add(new Reason(reason.column(), reason.code(), reason.reason(), reason.count(), examples));
        }
        return reasons;
    }

    /** Reads the rejects that a replay is to take, and locks them. */
    public void take(RejectQuery query, Consumer<StoredReject> action) {
        forEachPage(where(query), page -> page.forEach(entry -> action.accept(entry.stored)));
    }

    public void markReplayed(long replayId, Iterable<StoredReject> taken) {
        Spool.inChunks(
                taken,
                some -> update(
                        "status = 'replayed', replayed_by = ?",
                        new Where(" WHERE 1 = 1", List.of())
                                .in("id", some.stream().map(StoredReject::id).toList()),
                        replayId));
    }

    /** Puts back the rejects that failed again, with their new reasons. */
    public void reopen(Iterable<StoredReject> failed) {
        String sql = "UPDATE " + table()
                + " SET status = 'open', replayed_by = NULL, kind = ?, code = ?, column_name = ?, bad_value = ?, reason = ?, message = ?, problems = "
                + schema.json() + ", fields = " + schema.json() + " WHERE id = ?";
        Spool.inChunks(
                failed,
                some -> session.batch(
                        sql,
                        some,
                        reject -> Sql.values(Stream.concat(
                                        RejectWriter.verdict(reject).stream(), Stream.of(reject.fields(), reject.id()))
                                .toArray())));
    }
}
