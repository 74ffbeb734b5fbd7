package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.ledger.store.Progress;
import dev.tableload.internal.ledger.store.RejectWriter;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.query.QuerySource;
import dev.tableload.internal.query.RowLines;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.replay.ReplaySource;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Json;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows that lack their parent out of the new tables again, as rejects, and then their children, until every foreign key
 * holds. Tables are filled in any order and without those keys, so this also works around a cycle.
 */
final class Orphans {
    private final Site site;
    private final MigrationPlan plan;
    private final UnaryOperator<TableName> places;
    private final SqlSyntax syntax;
    private final LoadListener listener;

    /** The first few, by their table's label. */
    final Map<String, List<Reject>> examples = new HashMap<>();

    Orphans(Site site, MigrationPlan plan, LoadListener listener) {
        this.site = site;
        this.plan = plan;
        this.places = plan.places();
        this.syntax = site.dialect().syntax();
        this.listener = listener;
    }

    private record Check(TableCopy table, NewTable.Link link) {}

    void setAside() {
        List<Check> all = plan.created().stream()
                .flatMap(table ->
                        requireNonNull(table.created()).links().stream().map(link -> new Check(table, link)))
                .toList();
        for (List<Check> due = all; !due.isEmpty(); ) {
            List<Long> counts = Workers.map(
                    Workers.of(site.dialect()),
                    due,
                    check ->
                            site.read(session -> session.queryAsWritten("SELECT COUNT(*) FROM " + orphans(check, false))
                                    .map((row, context) -> row.getLong(1))
                                    .one()));
            Set<TableName> shrunk = new HashSet<>();
            for (int i = 0; i < due.size(); i++) {
                Check check = due.get(i);
                if (counts.get(i) > 0) {
                    site.run(session -> setAside(session, check));
                    shrunk.add(check.table.pairing().target());
                }
            }
            due = all.stream()
                    .filter(check -> shrunk.contains(check.link.parent()))
                    .toList();
            if (listener.cancelled()) {
                throw new LoadException("the migration was stopped");
            }
        }
    }

    /** What follows FROM. */
    private String orphans(Check check, boolean deleting) {
        String child = syntax.name(check.table.place());
        String parent = syntax.name(places.apply(check.link.parent()));
        List<String> own = check.link.columns().stream()
                .map(column -> child + "." + syntax.quote(column))
                .toList();
        List<String> theirs = check.link.parentColumns();
        return child + " WHERE "
                + own.stream().map(column -> column + " IS NOT NULL AND ").collect(joining())
                + "NOT EXISTS (SELECT 1 FROM "
                + (deleting && parent.equals(child) ? site.staging().besideDelete(parent, theirs) : parent)
                + " tableload_parent WHERE "
                + IntStream.range(0, own.size())
                        .mapToObj(i -> "tableload_parent." + theirs.get(i) + " = " + own.get(i))
                        .collect(joining(" AND "))
                + ")";
    }

    /** The rows have been through their steps. So they are a load of their own, which has none for a replay to run again. */
    private void setAside(Session session, Check check) {
        Dialect dialect = site.dialect();
        TableCopy table = check.table;
        String name = table.pairing().source().name() + Copies.ORPHANS;
        List<Column> columns =
                dialect.catalog().describe(session, table.place()).columns();
        TableQuery query = TableQuery.of(dialect, columns, Map.of(), orphans(check, false));
        List<String> key = table.pairing().source().key().stream()
                .filter(column -> table.pairing().carries(List.of(column)))
                .map(table::columnFor)
                .toList();
        try (Spool found = new Spool()) {
            AtomicLong count = new AtomicLong();
            query.forEachRow(
                    dialect,
                    session,
                    (block, cells) -> found.add(out -> out.reject(reject(
                                    check,
                                    name,
                                    count.incrementAndGet(),
                                    query.names(),
                                    Arrays.stream(cells)
                                            .<@Nullable String>mapToObj(cell -> whole(block, cell, table))
                                            .toList())
                            .naming(key))));
            if (session.execute("DELETE FROM " + orphans(check, true)) != count.get()) {
                throw new LoadException(
                        "the rows of " + table.label()
                                + " that lack their parent changed while they were set aside; keep other sessions off the new tables");
            }
            if (count.get() == 0) {
                return;
            }
            LoadSpec.Builder settings = LoadSpec.from(List.of());
            columns.stream()
                    .filter(column -> column.generated() != null)
                    .forEach(column -> settings.ignore(column.name()));
            String spec = StoredSpec.write(
                    settings.build(),
                    table.pairing().target(),
                    List.of(ReplaySource.describe(name, QuerySource.shape(query.fields(), true, Map.of(Shape.KEY, key)))
                            .map()));
            LedgerSession ledger = site.ledger().on(session);
            long id = ledger.loads()
                    .start(
                            new NewLoad(
                                    table.label(),
                                    List.of(new Origin(name, table.fingerprint(), "")),
                                    Mode.APPEND,
                                    "-",
                                    false,
                                    null,
                                    null),
                            spec);
            new RejectWriter(ledger, id, table.label()).write(found.rejects());
            ledger.loads()
                    .save(
                            id,
                            0,
                            LoadRecord.Status.SUCCEEDED,
                            new Progress(
                                    new Counts(count.get(), 0, 0, 0, count.get()), 0, 0, 0, count.get(), List.of()),
                            spec,
                            null);
            tell(found, id, table.label());
        }
    }

    /** A row is deleted only if the ledger gets all of it. */
    private static @Nullable String whole(Bytes block, long cell, TableCopy table) {
        if (Cell.is(cell, Cell.ERROR)) {
            throw new LoadException("a row of " + table.label() + " lacks its parent, and has a value that is "
                    + PackedRows.text(block, cell) + "; leave it out with \"where\" in a job file");
        }
        return PackedRows.text(block, cell);
    }

    private StoredReject reject(
            Check check, String source, long line, List<String> headers, List<@Nullable String> values) {
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        IntStream.range(0, headers.size()).forEach(i -> fields.put(headers.get(i), values.get(i)));
        List<String> columns = check.link.columns().stream().map(syntax::shown).toList();
        Problem problem = Problem.ofValue(
                Code.FOREIGN_KEY,
                String.join(", ", columns),
                columns.stream()
                        .map(column -> String.valueOf(fields.get(column)))
                        .collect(joining(", ")),
                "has no parent in " + site.dialect().label(check.link.parent()),
                null);
        return new StoredReject(
                0,
                source,
                line,
                Reject.Kind.REJECTED,
                List.of(problem),
                RowLines.write(values),
                Json.write(fields),
                null,
                null);
    }

    private void tell(Spool found, long id, String label) {
        List<Reject> first = examples.computeIfAbsent(label, unused -> new ArrayList<>());
        for (Iterator<StoredReject> next = found.rejects().iterator();
                next.hasNext() && (first.size() < 5 || listener.wantsRecords()); ) {
            Reject reject = next.next().toReject(id, label);
            if (first.size() < 5) {
                first.add(reject);
            }
            if (listener.wantsRecords()) {
                listener.setAside(reject);
            }
        }
    }
}
