package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Database;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Rebuild;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Transaction;
import dev.tableload.internal.ledger.LedgerSchema;
import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.ledger.Locks;
import dev.tableload.internal.ledger.Rejects;
import dev.tableload.internal.text.Values;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.LoadReport;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Step;
import java.sql.Connection;
import java.sql.SQLTransactionRollbackException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One try at some loads that commit together: plan, register, write, and commit or record the failure. */
final class Attempt implements AutoCloseable {
    /** The attempt left nothing behind, and another should be made. */
    static final class Again extends RuntimeException {
        private static final long serialVersionUID = 1L;

        /** Whether it was an index that could not be built afterwards. */
        final boolean keepIndexes;

        Again(boolean keepIndexes) {
            this.keepIndexes = keepIndexes;
        }
    }

    /** What all attempts at some loads have in common. */
    record Setting(LedgerSchema ledger, @Nullable Connection borrowed, LoadListener listener, boolean dryRun) {}

    private final Setting setting;
    private final Database database;
    private final Dialect dialect;
    private final Checkpoints checkpoints;
    private final boolean keepIndexes;
    private final List<Registration> registrations = new ArrayList<>();
    private final NewTables created;
    private @Nullable TableLoad current;
    private boolean committing;

    Attempt(Setting setting, boolean keepIndexes) {
        this.setting = setting;
        this.database = setting.ledger.database();
        this.dialect = database.dialect();
        this.checkpoints = new Checkpoints(setting.ledger);
        this.created = new NewTables(database);
        this.keepIndexes = keepIndexes;
    }

    /** The ledger's id for the first load, or 0. */
    long firstId() {
        return registrations.isEmpty() ? 0 : registrations.get(0).load().id;
    }

    /** Gives the reports in the order in which the tables were loaded. */
    List<LoadReport> run(List<? extends Work> works, long earlierId) {
        int version = plan(works, earlierId);
        if (!setting.dryRun) {
            setting.ledger.migrateFrom(version);
        }
        List<TableLoad> done = new ArrayList<>();
        try {
            withTables(tables -> {
                // A borrowed transaction may hold a table that no other connection can see yet, but must not hold the
                // entry.
                Function<Session, Boolean> enter = session -> {
                    registrations.forEach(registration -> registration.enter(session, tables, version > 0));
                    return true;
                };
                return setting.borrowed == null ? enter.apply(tables) : database.with(enter);
            });
            done.addAll(write());
        } catch (Again e) {
            withdraw();
            throw e;
        } catch (RuntimeException e) {
            return fail(e);
        } catch (OutOfMemoryError e) {
            return fail(new LoadException("Java ran out of memory; give it a larger heap (-Xmx)", e));
        }
        if (setting.dryRun) {
            created.drop();
        }
        Stream<LoadReport> idle =
                registrations.stream().map(Registration::nothingToDo).filter(Objects::nonNull);
        return Stream.concat(
                        idle,
                        done.stream()
                                .map(load -> load.report(
                                        setting.dryRun ? LoadReport.Outcome.DRY_RUN : LoadReport.Outcome.SUCCEEDED,
                                        load.tally().progress())))
                .toList();
    }

    private <T> T withTables(Function<Session, T> work) {
        return setting.borrowed == null ? database.with(work) : work.apply(new Session(setting.borrowed, false));
    }

    /** Finds every mistake that can be known now, while nothing has been written. Gives the ledger's version. */
    private int plan(List<? extends Work> works, long earlierId) {
        return withTables(session -> {
            Catalog catalog = new Catalog(session, dialect);
            for (Work work : works) {
                TableLoad load = new TableLoad(work, plugins -> work.open(catalog, plugins), dialect, setting.listener);
                registrations.add(new Registration(setting.ledger, load, setting.dryRun, earlierId));
                load.plan(session, load.table);
                if (load.subject.toCreate() != null && setting.borrowed != null && dialect.ddlCommits()) {
                    throw new LoadException("creating " + load.table.label()
                            + " would commit the migration; create it in an earlier one");
                }
            }
            KeyOrder.of(active());
            return setting.ledger.version(session);
        });
    }

    private List<TableLoad> active() {
        return registrations.stream()
                .filter(registration -> registration.nothingToDo() == null)
                .map(Registration::load)
                .toList();
    }

    private List<TableLoad> write() {
        if (active().isEmpty()) {
            return List.of();
        }
        if (dialect.ddlCommits()) {
            database.with(session -> created.create(session, active()));
        }
        try (Transaction transaction = new Transaction(
                database,
                setting.borrowed,
                active().get(0).work.spec().conversion().zone())) {
            Session session = transaction.session();
            if (!setting.dryRun) {
                takeLocks(session);
            }
            if (!dialect.ddlCommits()) {
                created.create(session, active());
            }
            KeyOrder order = KeyOrder.of(active());
            order.deferred().forEach((key, table) -> dialect.defer(session, table, key, true));
            Replacement.clear(
                    session,
                    dialect,
                    order.loads().stream()
                            .filter(load -> load.writing.mode() == Mode.REPLACE)
                            .map(load -> load.table)
                            .distinct()
                            .toList());
            for (TableLoad load : order.loads()) {
                current = load;
                if (order.deferred().containsValue(load.table)) {
                    load.plan(session, load.table.without(order.deferred().keySet()));
                }
                if (order.loads().stream()
                                .map(other -> other.work.spec().conversion().zone())
                                .distinct()
                                .count()
                        > 1) {
                    transaction.changeZone(load.work.spec().conversion().zone());
                }
                load.work.begin(new Rejects(setting.ledger, session));
                long start = System.nanoTime();
                new Filling(load, transaction, checkpoints, setting.dryRun).run(mayDrop(load, order));
                load.ownTime = order.loads().size() == 1 ? null : Duration.ofNanos(System.nanoTime() - start);
            }
            current = null;
            order.deferred().forEach((key, table) -> dialect.defer(session, table, key, false));
            if (!setting.dryRun) {
                commit(transaction, order.loads());
            } else {
                order.loads().forEach(TableLoad::tellAll);
            }
            return order.loads();
        }
    }

    private void takeLocks(Session session) {
        Locks locks = new Locks(setting.ledger, session);
        active().forEach(load -> locks.hold(load.id));
        try {
            locks.lock(registrations.stream()
                    .filter(registration -> registration.nothingToDo() == null)
                    .flatMap(registration -> registration.locks().stream())
                    .toList());
        } catch (Sql.Failure e) {
            // Where waiting for a key takes a shared lock, two that waited for the same one end in a deadlock.
            throw setting.borrowed == null && Sql.cause(e) instanceof SQLTransactionRollbackException
                    ? new Again(keepIndexes)
                    : e;
        }
        for (Registration registration : registrations) {
            if (registration.nothingToDo() == null && !registration.stillStands(session)) {
                throw new Again(keepIndexes);
            }
        }
    }

    /**
     * What may be built after the rows. If that fails the load is made again, so a filter in Java, which might remember rows,
     * rules out the indexes that commonly fail.
     */
    private Rebuild.@Nullable Scope mayDrop(TableLoad load, KeyOrder order) {
        boolean own = created.contains(load) && !load.writing.resumable();
        if (keepIndexes || !(load.writing.exclusive() || own)) {
            return null;
        }
        boolean inserts = load.plans.get(0).target.key() == null;
        boolean unique = inserts && load.work.spec().steps().stream().noneMatch(Step.JavaRule.class::isInstance);
        return new Rebuild.Scope(
                load.writing.exclusive() && inserts && order.deferred().isEmpty(),
                unique,
                unique && created.contains(load));
    }

    private void commit(Transaction transaction, List<TableLoad> loads) {
        registrations.forEach(registration -> registration.complete(transaction.session()));
        loads.forEach(load -> checkpoints.beforeCommit(transaction.session(), load, LoadRecord.Status.SUCCEEDED));
        committing = true;
        transaction.commit();
        loads.forEach(load -> checkpoints.afterCommit(transaction.session(), load, setting.borrowed != null));
        transaction.makeDurable();
    }

    private void withdraw() {
        database.with(session -> {
            registrations.forEach(registration -> registration.withdraw(session));
            return true;
        });
    }

    /** Records the failure and throws it; or finds that the commit went through after all, and gives the reports. */
    private List<LoadReport> fail(RuntimeException error) {
        LoadException failure = database.failure(error);
        List<TableLoad> loads = active();
        if (loads.isEmpty()
                || (current == null && loads.stream().allMatch(load -> load.id == 0))
                || error instanceof Checkpoints.Overtaken) {
            throw failure;
        }
        TableLoad culprit = requireNonNullElse(current, loads.get(0));
        String finding =
                (loads.size() > 1 && current != null ? culprit.table.label() + ": " : "") + failure.getMessage();
        Loads.Progress progress = culprit.committed;
        boolean unsure = committing;
        try {
            if (committing
                    && setting.borrowed == null
                    && database.with(session -> new Loads(setting.ledger, session).settledStatus(culprit.id))
                            == LoadRecord.Status.SUCCEEDED) {
                if (!Sql.isConnectionLoss(error)) {
                    throw new LoadException(finding + "\nThe rows were committed before that", error);
                }
                return loads.stream()
                        .map(load -> load.report(
                                LoadReport.Outcome.SUCCEEDED, load.tally().progress()))
                        .toList();
            }
            unsure = false;
            progress = database.inTransaction(session -> {
                loads.stream()
                        .filter(load -> !load.equals(culprit))
                        .forEach(load -> checkpoints.failed(session, load, finding));
                return checkpoints.failed(session, culprit, finding);
            });
            created.drop();
        } catch (LoadException e) {
            // With the database gone, the next command that reads the ledger finds the load dead.
            if (!Sql.isConnectionLoss(e) && committing) {
                throw e;
            }
            failure.addSuppressed(e);
        }
        if (culprit.committed.committed() == 0) {
            culprit.tellAll();
        }
        throw new LoadFailedException(
                finding + "\n"
                        + (unsure
                                ? "It is not known whether the commit went through; \"tableload loads\" will show it."
                                : whatIsLeft(progress, loads.size() > 1 ? "any table" : culprit.table.label())),
                culprit.report(LoadReport.Outcome.FAILED, progress),
                failure);
    }

    private static String whatIsLeft(Loads.Progress progress, String table) {
        return progress.committed() == 0
                ? "Nothing was written to " + table + "."
                : "The first " + Values.count(progress.committed(), "record") + " are committed, with "
                        + Values.count(progress.counts().loaded(), "row") + " in " + table
                        + "; to go on, run the same command on the same files.";
    }

    @Override
    public void close() {
        registrations.forEach(registration -> registration.load().close());
    }
}
