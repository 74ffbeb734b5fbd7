package dev.tableload.internal.engine;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.ledger.LedgerSchema;
import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.ledger.Locks;
import dev.tableload.internal.ledger.Rejects;
import dev.tableload.internal.plan.Plan;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Reject;
import dev.tableload.spec.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides from the ledger whether a load has anything to do, and enters it there if so. */
final class Registration {
    private final LedgerSchema ledger;
    private final TableLoad load;
    private final boolean dryRun;
    private final List<String> locks = new ArrayList<>();
    private List<Loads.Origin> entered = List.of();
    private boolean resumed;
    private @Nullable LoadReport nothingToDo;

    /** {@code earlierId} is this same load's id from before a lost connection, or 0. */
    Registration(LedgerSchema ledger, TableLoad load, boolean dryRun, long earlierId) {
        this.ledger = ledger;
        this.load = load;
        this.dryRun = dryRun;
        this.resumed = earlierId > 0;
        load.id = earlierId;
    }

    TableLoad load() {
        return load;
    }

    /** The report of a load that need not run. */
    @Nullable
    LoadReport nothingToDo() {
        return nothingToDo;
    }

    /** Commits on its own, so that others see the load while it runs. */
    void enter(Session session, Session tables, boolean ledgerExists) {
        Loads loads = new Loads(ledger, session);
        boolean reconnecting = resumed;
        if (!reconnecting) {
            boolean empty = isEmpty(tables);
            Admission admission = ledgerExists ? admit(loads, empty, true) : Admission.FRESH;
            resumed = admission.resumes() > 0;
            load.id = admission.resumes();
            leaveOut(session, admission);
            if (!resumed && !dryRun && nothingToDo == null) {
                entered = load.origins(beginning -> true);
                load.id = loads.start(load.start(empty, entered), load.storedSpec());
            }
        }
        if (resumed) {
            loads.revive(load.id);
            // The position counts the records of exactly the files that the load began with.
            Set<String> own = reconnecting ? loads.sourceNames(load.id) : null;
            load.plans = load.plans.stream()
                    .filter(plan -> own == null || own.contains(plan.source.name()))
                    .toList();
        }
        String table = load.table.label();
        if (load.work.replayOf() != null || load.writing.mode() == Mode.REPLACE) {
            locks.add(table);
        } else if (!resumed) {
            load.plans.forEach(plan -> locks.add(table + " " + plan.firstRecord()));
        }
    }

    /** What two runs of the same load would both ask for. */
    List<String> locks() {
        return locks;
    }

    /** Looks again once the locks are held, because a twin may have finished meanwhile. False if that changed anything. */
    boolean stillStands(Session session) {
        Loads loads = new Loads(ledger, session);
        if (!resumed) {
            return admit(loads, isEmpty(session), false).equals(Admission.FRESH);
        }
        load.resumeFrom(loads.progress(load.id));
        if (loads.find(load.id).orElseThrow().status() == LoadRecord.Status.SUCCEEDED) {
            nothingToDo = load.report(LoadReport.Outcome.SUCCEEDED, load.committed);
        } else if (load.committed.committed() > 0) {
            load.notes.add("went on after record " + load.committed.committed());
        }
        return true;
    }

    /** Completes the fingerprints that were entered with only their beginnings. */
    void complete(Session session) {
        if (!entered.isEmpty()) {
            new Loads(ledger, session).identify(load.id, entered, load.origins(beginning -> false));
        }
    }

    /** Takes back the entry of a load that is to be made again from the start. */
    void withdraw(Session session) {
        if (!resumed && load.id > 0 && load.committed.committed() == 0) {
            new Loads(ledger, session).forget(load.id);
        }
    }

    private boolean isEmpty(Session session) {
        Table table = load.table;
        if (table.is(Table.Trait.VIRTUAL)) {
            return new Catalog(session, load.dialect())
                            .find(table.name().exact())
                            .isEmpty()
                    || !hasRows(session);
        }
        return !table.is(Table.Trait.HIDES_ROWS) && !hasRows(session);
    }

    private boolean hasRows(Session session) {
        return Sql.exists(session, "SELECT 1 FROM " + load.table.name().sql(load.dialect()));
    }

    private Admission admit(Loads loads, boolean empty, boolean first) {
        if (load.work.replayOf() != null) {
            return Admission.FRESH;
        }
        List<Loads.Earlier> history = loads.history(load.table.label()).stream()
                .filter(earlier -> earlier.id() != load.id)
                .toList();
        if (first && !dryRun && history.stream().anyMatch(Loads.Earlier::running)) {
            new Locks(ledger, loads.session()).buryDead();
        }
        // A key counts only if the files must supply it: neither a serial id nor a null tells two rows apart.
        boolean hasKey = load.plans.stream()
                .allMatch(plan -> load.table.constraints().stream()
                        .anyMatch(key -> key.isUnique()
                                && key.plain()
                                && plan.target.places(key.columns()) != null
                                && key.columns().stream()
                                        .map(load.table::column)
                                        .allMatch(Column::notNull)));
        List<Loads.Origin> origins = load.origins(beginning -> history.stream()
                .noneMatch(earlier -> earlier.origin().fingerprint().startsWith(beginning)));
        return Admission.of(load.start(empty, origins), load.writing, history, empty, hasKey);
    }

    private void leaveOut(Session session, Admission admission) {
        admission.loadedBy().forEach((name, id) -> load.notes.add(name + " is already loaded, by load " + id));
        List<Plan> fresh = load.plans.stream()
                .filter(plan -> !admission.loadedBy().containsKey(plan.source.name()))
                .toList();
        if (!fresh.isEmpty()) {
            load.plans = fresh;
            return;
        }
        Set<Long> ids = Set.copyOf(admission.loadedBy().values());
        long open = ids.stream()
                .mapToLong(id -> new Rejects(ledger, session)
                        .count(RejectQuery.open().withLoad(id).withKind(Reject.Kind.REJECTED)))
                .sum();
        nothingToDo = new LoadReport(
                Collections.max(ids),
                LoadReport.Outcome.ALREADY_LOADED,
                load.table.label(),
                load.writing.mode(),
                load.writing.maxRejects(),
                new Counts(0, 0, 0, 0, open),
                0,
                0,
                Duration.ZERO,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }
}
