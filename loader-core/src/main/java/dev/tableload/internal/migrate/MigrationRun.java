package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.commit.Lent;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Sequences;
import dev.tableload.internal.engine.Engine;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.query.QueryDataset;
import dev.tableload.internal.query.Snapshot;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Values;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.LoadReport;
import dev.tableload.report.MigrationReport;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.RejectLimit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** Carries a plan out. Each step can be done again, so a run that is killed is finished by the next. */
final class MigrationRun {
    /** From this size on, building indexes after the rows saves more than it costs. */
    private static final int LARGE_BYTES = 4 << 20;

    private static final String BY_HAND =
            ". If the statement is at fault, take it from --plan, mend it and run it yourself: a table that exists is filled as it is";

    private final Site site;
    private final Dialect dialect;
    private final MigrationPlan plan;
    private final Snapshot snapshot;
    private final LoadListener listener;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Map<String, LoadReport> reports = new ConcurrentHashMap<>();
    private final List<String> notes = Collections.synchronizedList(new ArrayList<>());

    MigrationRun(Site site, MigrationPlan plan, Snapshot snapshot, LoadListener listener) {
        this.site = site;
        this.dialect = site.dialect();
        this.plan = plan;
        this.snapshot = snapshot;
        this.listener = new Shared(listener);
    }

    /** One call at a time, and a stop for all tables once one has failed. */
    private final class Shared implements LoadListener {
        private final LoadListener listener;

        Shared(LoadListener listener) {
            this.listener = listener;
        }

        @Override
        public synchronized void setAside(Reject reject) {
            listener.setAside(reject);
        }

        @Override
        public synchronized boolean wantsRecords() {
            return listener.wantsRecords();
        }

        @Override
        public synchronized void progress(String table, Counts counts, double done) {
            listener.progress(table, counts, done);
        }

        @Override
        public synchronized boolean cancelled() {
            return failure.get() != null || listener.cancelled();
        }
    }

    MigrationReport run(String source, long startNanos) {
        List<TableCopy> due = plan.tables().stream()
                .filter(table -> !plan.done().contains(table.label()))
                .toList();
        prepare(due);
        forEach(due.stream().filter(table -> table.created() != null).toList(), this::build);
        fillExisting(due.stream().filter(table -> table.created() == null).toList());
        Orphans orphans = new Orphans(site, plan, listener);
        orphans.setAside();
        Map<String, Copies.Copy> copies = site.ledger().with(ledger -> new Copies(ledger).latest());
        plan.tables()
                .forEach(table -> checkRejects(
                        table, requireNonNull(copies.get(table.label())).counts()));
        forEach(plan.tables(), this::moveCounters);
        addForeignKeys();
        publish(copies);
        if (!plan.done().isEmpty()) {
            notes.add(
                    "an earlier run had copied " + Values.count(plan.done().size(), "table")
                            + (due.isEmpty()
                                    ? ""
                                    : ", so the tables are from more than one snapshot of the source; \"tableload verify\" shows whether it has changed meanwhile"));
        }
        return new MigrationReport(
                source,
                plan.tables().stream()
                        .map(table -> report(table, requireNonNull(copies.get(table.label())), orphans))
                        .toList(),
                Duration.ofNanos(System.nanoTime() - startNanos),
                Stream.concat(plan.allNotes().stream(), notes.stream()).toList());
    }

    private void forEach(List<TableCopy> tables, Consumer<TableCopy> work) {
        Workers.map(
                Workers.of(dialect),
                tables,
                table -> {
                    if (listener.cancelled()) {
                        throw new LoadException("the migration was stopped");
                    }
                    work.accept(table);
                    return true;
                },
                failure);
    }

    /** Clears away what an earlier run left and this one cannot use. The ledger is told first, since DDL may commit. */
    private void prepare(List<TableCopy> due) {
        site.ledger().inTransaction(ledger -> {
            due.stream()
                    .flatMap(table -> Stream.ofNullable(plan.recorded().get(table.label())))
                    .filter(Copies.Copy::isUnfinished)
                    .forEach(new Copies(ledger)::abandon);
            return true;
        });
        List<TableName> kept = plan.created().stream()
                .filter(table -> plan.done().contains(table.label()))
                .map(TableCopy::place)
                .toList();
        for (TableName table : NewTable.addsKeysLater(dialect) ? plan.leftovers() : List.<TableName>of()) {
            site.database()
                    .with(session -> dialect.catalog().describe(session, table).foreignKeys().stream()
                            .map(key -> session.execute(
                                    "ALTER TABLE " + dialect.syntax().name(table) + " DROP CONSTRAINT "
                                            + dialect.syntax().quote(key.nameInErrors())))
                            .toList());
        }
        site.run(session -> site.staging()
                .discard(
                        session,
                        site.schema(),
                        plan.leftovers().stream()
                                .filter(table -> !kept.contains(table))
                                .toList(),
                        kept.isEmpty()));
        if (!plan.created().isEmpty()) {
            site.run(session -> site.staging()
                    .prepare(
                            session,
                            site.schema(),
                            plan.newTables().stream().map(NewTable::name).toList(),
                            plan.types()));
        }
    }

    /** The table's rows and its entry in the ledger commit together, and so does the table itself where DDL can. */
    private void build(TableCopy table) {
        boolean together = dialect.ddl().has(Ddl.Feature.ROLLS_BACK);
        try (QueryDataset rows = table.read(snapshot)) {
            boolean large = rows.hasMoreThan(LARGE_BYTES);
            if (!together) {
                site.run(session -> create(session, table));
            }
            site.run(session -> {
                if (together) {
                    create(session, table);
                }
                finished(new Engine(site.ledger())
                        .run(List.of(table.task(rows, large)), listener, new Lent(session.connection(), false)));
                if (large) {
                    dialect.ledger().analyze(table.place(), List.of()).ifPresent(session::execute);
                }
            });
        } catch (LoadFailedException e) {
            // The entry that it names has been rolled back.
            throw new LoadException(
                    table.pairing().source().name() + ": "
                            + e.finding().lines().findFirst().orElse("")
                            + e.report().examples().stream()
                                    .limit(3)
                                    .map(reject -> "\n  " + reject)
                                    .collect(joining()),
                    e);
        }
    }

    private void create(Session session, TableCopy table) {
        try {
            requireNonNull(table.created()).create(table.place()).statements().forEach(session::execute);
        } catch (JdbiException e) {
            throw new LoadException(
                    "cannot create " + table.label() + ": "
                            + site.database().failure(e).finding()
                            + BY_HAND,
                    e);
        }
    }

    /** Their keys are in place, so they are one job, with parents first. */
    private void fillExisting(List<TableCopy> tables) {
        List<QueryDataset> opened = new ArrayList<>();
        try {
            tables.forEach(table -> opened.add(table.read(snapshot)));
            if (!tables.isEmpty()) {
                finished(new Engine(site.ledger())
                        .run(
                                IntStream.range(0, tables.size())
                                        .mapToObj(i -> tables.get(i).task(opened.get(i), false))
                                        .toList(),
                                listener,
                                null));
            }
        } finally {
            opened.forEach(QueryDataset::close);
        }
    }

    private void finished(List<LoadReport> loads) {
        for (LoadReport report : loads) {
            reports.put(report.table(), report);
            listener.progress(report.table(), report.counts(), 1);
        }
    }

    /** Orphans count too. */
    private static void checkRejects(TableCopy table, Counts counts) {
        RejectLimit limit = table.maxRejects();
        if (limit != null && counts.rejected() > limit.allowedAmong(counts.read())) {
            throw new LoadException(
                    table.label() + " has " + Values.count(counts.rejected(), "reject") + ", more than --max-rejects "
                            + limit + " allows; see \"tableload rejects list\", or raise the limit");
        }
    }

    private void moveCounters(TableCopy table) {
        table.pairing()
                .source()
                .counters()
                .forEach((header, counter) -> site.database().with(session -> {
                    Table stored = dialect.catalog().describe(session, table.place());
                    Optional.of(header)
                            .filter(table.pairing().columns()::containsKey)
                            .map(table::columnFor)
                            .map(stored::column)
                            .filter(column -> column.sequence() != null)
                            .ifPresent(column -> {
                                long largest = Math.min(
                                        column.largestId(),
                                        Math.max(counter.next() - 1, Sequences.largestStored(session, stored, column)));
                                if (largest > 0) {
                                    dialect.sequences()
                                            .advance(session, stored, column, largest)
                                            .ifPresent(reason -> notes.add(
                                                    table.label() + "." + column.name() + " does not go on from "
                                                            + largest + ", as the source does: " + reason));
                                }
                            });
                    return true;
                }));
    }

    /** One at a time, since each locks two tables. */
    private void addForeignKeys() {
        UnaryOperator<TableName> places = plan.places();
        for (NewTable table : plan.newTables()) {
            try {
                table.addForeignKeys(places)
                        .forEach(script -> site.run(session -> site.staging()
                                .addForeignKey(session, script.statements().get(0))));
            } catch (LoadException e) {
                throw new LoadException(
                        "cannot add a foreign key to " + dialect.label(table.name()) + ": " + e.finding() + BY_HAND, e);
            }
        }
    }

    private void publish(Map<String, Copies.Copy> copies) {
        site.run(session -> {
            if (!plan.created().isEmpty()) {
                site.staging()
                        .publish(
                                session,
                                site.schema(),
                                plan.newTables().stream().map(NewTable::name).toList());
            }
            new Copies(site.ledger().on(session))
                    .finish(plan.tables().stream()
                            .collect(Collectors.toMap(
                                    table -> table.pairing().target(),
                                    table -> requireNonNull(copies.get(table.label())))));
        });
    }

    /** For a table that an earlier run copied, the ledger has the counts. */
    private LoadReport report(TableCopy table, Copies.Copy copy, Orphans orphans) {
        LoadRecord load = copy.load();
        LoadReport own = reports.getOrDefault(
                table.label(),
                new LoadReport(
                        load.id(),
                        LoadReport.Outcome.SUCCEEDED,
                        table.label(),
                        load.mode(),
                        null,
                        load.counts(),
                        0,
                        0,
                        0,
                        0,
                        Duration.between(load.startedAt(), requireNonNull(load.finishedAt())),
                        load.changes(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of()));
        return new LoadReport(
                own.id(),
                own.outcome(),
                own.table(),
                own.mode(),
                table.maxRejects(),
                copy.counts(),
                own.updated(),
                own.unchanged(),
                own.deleted(),
                own.retired(),
                own.duration(),
                own.changes(),
                own.reasons(),
                Stream.concat(own.examples().stream(), orphans.examples.getOrDefault(table.label(), List.of()).stream())
                        .toList(),
                List.of(),
                own.warnings());
    }
}
