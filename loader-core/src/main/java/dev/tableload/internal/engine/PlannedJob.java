package dev.tableload.internal.engine;

import dev.tableload.internal.commit.UnitOfWork;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A job's loads, planned. Nothing has been written. */
record PlannedJob(List<Load> loads, int ledgerVersion, List<Plugins> opened) implements AutoCloseable {
    record Load(Task task, PlannedLoad plan, long startNanos) {}

    static PlannedJob of(List<Task> tasks, LedgerSchema ledger, UnitOfWork work) {
        List<Plugins> opened = new ArrayList<>();
        try {
            return work.beforeBegin(session -> {
                TableFinder tables = new TableFinder(session, ledger.database().dialect());
                List<Load> loads = new ArrayList<>();
                for (Task task : tasks) {
                    long start = System.nanoTime();
                    opened.add(0, new Plugins(task.spec().plugins()));
                    PlannedLoad plan = PlannedLoad.of(task.spec(), task.dataset(), opened.get(0), tables, task.view());
                    if (plan.toCreate() != null
                            && !session.isOwn()
                            && !tables.dialect().ddl().has(Ddl.Feature.ROLLS_BACK)) {
                        throw new LoadException("creating " + plan.table().label()
                                + " would commit the migration or transaction; create it in an earlier one");
                    }
                    if (plan.writing().mode() == Mode.REPLACE && plan.readsRejectsFile()) {
                        throw new LoadException(
                                plan.sources().get(0).name()
                                        + " has only the rejects of a load, and a replace would delete all its other rows; give --mode append");
                    }
                    loads.add(new Load(task, plan, start));
                }
                KeyOrder.of(loads, load -> load.plan.table());
                loads.stream()
                        .filter(load -> load.plan.writing().mode() == Mode.SYNC && !load.task.isReplay())
                        .forEach(sync -> requireSafe(sync, loads));
                return new PlannedJob(
                        loads, tasks.get(0).spec().writing().ledger() ? ledger.version(session) : 0, opened);
            });
        } catch (RuntimeException e) {
            opened.forEach(Plugins::close);
            throw e;
        }
    }

    @Override
    public void close() {
        opened.forEach(Plugins::close);
    }

    /** Refuses a sync that could remove rows which its source never spoke about. */
    private static void requireSafe(Load sync, List<Load> all) {
        Table table = sync.plan.table();
        for (PlannedSource source : sync.plan.isWholeTable() ? List.<PlannedSource>of() : sync.plan.sources()) {
            if (source.firstRecord().isEmpty()) {
                throw new LoadException(source.name() + " has no record, so the sync would only remove rows from "
                        + table.label() + "; check the file");
            }
        }
        Map<Column, Object> scope = sync.plan.sources().get(0).plan.feed().within();
        for (Load other : all) {
            boolean apart = other.plan.sources().get(0).plan.feed().within().entrySet().stream()
                    .anyMatch(theirs -> scope.containsKey(theirs.getKey())
                            && !Values.text(theirs.getValue())
                                    .equalsIgnoreCase(Values.text(scope.get(theirs.getKey()))));
            if (!other.equals(sync) && other.plan.table().name().equals(table.name()) && !apart) {
                throw new LoadException(
                        "the sync of " + table.label()
                                + " would remove the rows of the job's other load of it; give one load all the sources, or give each a different \"within\"");
            }
        }
    }
}
