package dev.tableload.internal.engine;

import dev.tableload.internal.commit.UnitOfWork;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.engine.planning.Expectations;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.plan.SourcePlan;
import dev.tableload.internal.rows.DroppedIndexes;
import dev.tableload.internal.table.Constraint;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.report.LoadReport;
import dev.tableload.row.LoadException;
import dev.tableload.schema.Deferral;
import dev.tableload.schema.ForeignKeyDef;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Step;
import dev.tableload.spec.Writing;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.JdbiException;

/** A job's tables inside its transaction: created, put in order, and cleared where they are replaced. */
record PreparedJob(Transaction transaction, LedgerSchema ledger, KeyOrder<LoadAccount> order, NewTables created) {
    static PreparedJob of(Transaction transaction, LedgerSchema ledger, List<LoadAccount> loads, NewTables created) {
        Session session = transaction.session();
        Dialect dialect = ledger.database().dialect();
        created.inTransaction(session, loads);
        TableFinder tables = new TableFinder(session, dialect);
        KeyOrder<LoadAccount> order = KeyOrder.of(loads, load -> withLookups(load, tables));
        dialect.transactions().deferredChecks().ifPresent(checks -> {
            transaction.undoAtEnd(checks.prepare(
                    session, order.loads().stream().map(LoadAccount::table).toList()));
            order.deferred().forEach(key -> checks.defer(session, key, true));
        });
        Replacement.clear(
                session,
                dialect,
                order.loads().stream()
                        .filter(load -> load.plan().writing().mode() == Mode.REPLACE)
                        .map(LoadAccount::table)
                        .distinct()
                        .toList());
        for (LoadAccount load : loads) {
            if (!Collections.disjoint(load.table().foreignKeys(), order.deferred())) {
                load.replan(load.table().without(order.deferred()), tables);
            }
            load.openFeed(tables);
        }
        return new PreparedJob(transaction, ledger, order, created);
    }

    /** For the order of the loads, a lookup counts as a foreign key. */
    private static Table withLookups(LoadAccount load, TableFinder tables) {
        Table table = load.table();
        List<Constraint> constraints = new ArrayList<>(table.constraints());
        for (Step.Lookup lookup : load.plan().lookups()) {
            String name = "the lookup for " + lookup.column();
            tables.find(lookup.table())
                    .ifPresent(parent -> constraints.add(new ForeignKey(
                            name,
                            table.name(),
                            List.of(),
                            parent,
                            List.of(),
                            List.of(),
                            ForeignKeyDef.Action.NO_ACTION,
                            ForeignKeyDef.Action.NO_ACTION,
                            false,
                            Deferral.NONE,
                            name)));
        }
        return new Table(
                table.name(),
                table.label(),
                table.sql(),
                table.columns(),
                constraints,
                table.indexes(),
                table.traits());
    }

    /** Parents come before their children. */
    List<LoadAccount> loads() {
        return order.loads();
    }

    private Dialect dialect() {
        return ledger.database().dialect();
    }

    /** Writes a load's rows. False if an index or key that was to be built after them refused one. */
    boolean fill(LoadAccount load, UnitOfWork work, boolean keepIndexes) {
        load.timing().beginRows(loads().size() > 1);
        transaction.useZone(load.plan().spec().conversion().zone());
        load.keeper().begin(ledger.on(transaction.session()));
        DroppedIndexes dropped = keepIndexes ? null : dropIndexes(load).orElse(null);
        if (dropped != null || work.commitsInParts()) {
            load.holdBackNews();
        }
        try {
            if (!new TableRun(load, work, load.guard()::see, dropped, load.feed()).copy()) {
                throw new LoadException("the load was stopped");
            }
            if (dropped != null) {
                dropped.restore();
            }
        } catch (JdbiException e) {
            SQLException cause = DriverFailure.cause(e);
            if (dropped != null && cause != null && dialect().errors().refusal(cause, load.table()) != null) {
                return false;
            }
            throw e;
        }
        if (load.plan().writing().exclusive()) {
            load.remarks()
                    .note(
                            dropped == null
                                    ? "--exclusive built no index or key afterwards"
                                    : "built after the rows: " + String.join(", ", dropped.names()));
        }
        Limits.checkOutcome(load);
        load.timing().endRows(loads().size() > 1);
        return true;
    }

    /** If building one fails, the load is made again. So a load that cannot be keeps the indexes that commonly fail. */
    private Optional<DroppedIndexes> dropIndexes(LoadAccount load) {
        Writing writing = load.plan().writing();
        if (!writing.exclusive() && (!created.contains(load) || writing.resumable())) {
            return Optional.empty();
        }
        List<Target> targets =
                load.plan().sources().stream().map(PlannedSource::target).toList();
        boolean inserts = targets.get(0).key() == null;
        boolean unique = inserts && load.plan().canRepeat(SourcePlan.Repeat.FROM_THE_START);
        return dialect()
                .writers()
                .dropIndexes(
                        transaction.session(),
                        targets,
                        new DroppedIndexes.Scope(
                                writing.exclusive()
                                        && inserts
                                        && order.deferred().isEmpty(),
                                unique,
                                unique
                                        && (created.contains(load)
                                                || (writing.exclusive()
                                                        && load.plan().isWholeTable()))));
    }

    /** Once all rows are written: syncs remove theirs, children first, and then each load must meet its expectations. */
    void conclude() {
        for (int place = loads().size() - 1; place >= 0; place--) {
            LoadAccount load = loads().get(place);
            load.timing()
                    .during(() ->
                            load.tally().countRemoved(load.feed().removeAbsentRows(load.id(), load.remarks()::note)));
        }
        for (LoadAccount load : loads().stream()
                .filter(load -> !load.plan().spec().feed().expectations().isEmpty())
                .toList()) {
            load.timing()
                    .during(() -> new Expectations(load.plan())
                            .check(load.report(
                                    LoadReport.Outcome.SUCCEEDED,
                                    load.id(),
                                    load.tally().progress())));
        }
        checkDeferredKeys();
    }

    /** Checks the foreign keys that close a cycle, now that all tables have their rows. */
    private void checkDeferredKeys() {
        dialect()
                .transactions()
                .deferredChecks()
                .ifPresent(checks -> order.deferred().forEach(key -> checks.defer(transaction.session(), key, false)));
    }
}
