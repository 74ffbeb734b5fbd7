package dev.tableload.internal.engine;

import dev.tableload.internal.commit.UnitOfWork;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.step.Plugins;
import dev.tableload.row.LoadException;
import java.util.ArrayList;
import java.util.List;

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
                    loads.add(new Load(task, plan, start));
                }
                KeyOrder.of(loads, load -> load.plan.table());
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
}
