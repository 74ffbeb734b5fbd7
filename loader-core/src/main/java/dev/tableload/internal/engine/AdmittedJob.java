package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.commit.UnitOfWork;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.engine.report.Reports;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.admission.Admission;
import dev.tableload.internal.ledger.admission.History;
import dev.tableload.internal.ledger.admission.RepeatGuard;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.table.TableName;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Reject;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Writing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A job's loads after the ledger has been asked about each: it is fresh, goes on from an earlier run, or is loaded already. */
final class AdmittedJob implements AutoCloseable {
    /** A load that has something to do. {@code resumes} is the id of the unfinished load that it goes on with, or 0. */
    private record Entry(Task task, LoadAccount account, History.View view, long resumes) {}

    private final LedgerSchema ledger;
    private final int version;
    private final List<Entry> entries = new ArrayList<>();

    /** For each load, what the ledger showed once the locks were held. */
    private final Map<LoadAccount, History> histories = new HashMap<>();

    /** The reports of the loads that need not run. */
    private final List<LoadReport> idle = new ArrayList<>();

    /** The tables that the job empties first. What earlier loads put there does not count. */
    private final Set<TableName> replaced = new HashSet<>();

    private AdmittedJob(LedgerSchema ledger, int version) {
        this.ledger = ledger;
        this.version = version;
    }

    /** Enters no load yet, so that a refusal leaves none running. {@code earlierId} is this same load's from before a lost connection, or 0. */
    static AdmittedJob of(
            PlannedJob planned, LedgerSchema ledger, UnitOfWork work, LoadListener listener, long earlierId) {
        AdmittedJob job = new AdmittedJob(ledger, work.openLedger(planned.ledgerVersion()));
        planned.loads().stream()
                .map(PlannedJob.Load::plan)
                .filter(plan -> plan.writing().mode() == Mode.REPLACE)
                .forEach(plan -> job.replaced.add(plan.table().name()));
        // The tables are read only now, because a snapshot from before the ledger was made could not read that.
        boolean othersRun = work.beforeBegin(session -> planned.loads().stream()
                .map(load -> job.admit(ledger.on(session), load, job.view(session, load.plan()), listener, earlierId))
                .toList()
                .contains(true));
        if (othersRun) {
            work.failAbandonedLoads();
        }
        return job;
    }

    /** Says whether the ledger shows a load of the same table as running. */
    private boolean admit(
            LedgerSession session, PlannedJob.Load load, History.View view, LoadListener listener, long earlierId) {
        History history = earlierId > 0 ? History.NONE : history(session, load.task(), view);
        Admission admission =
                earlierId > 0 ? new Admission(earlierId, Map.of()) : admission(load.task(), load.plan(), history, view);
        // The position counts the records of exactly the files that the load began with.
        PlannedLoad left = load.plan()
                .only(
                        earlierId > 0
                                ? Set.copyOf(session.loads().sourceNames(earlierId))::contains
                                : name -> !admission.loadedBy().containsKey(name));
        if (left.sources().isEmpty()) {
            Set<Long> ids = Set.copyOf(admission.loadedBy().values());
            long open = ids.stream()
                    .mapToLong(id -> session.rejects()
                            .count(RejectQuery.open().withLoad(id).withKind(Reject.Kind.REJECTED)))
                    .sum();
            idle.add(Reports.alreadyLoaded(Collections.max(ids), load.plan(), open));
        } else {
            LoadAccount account = new LoadAccount(left, load.task().keeper(), listener, load.startNanos());
            admission
                    .loadedBy()
                    .forEach((name, id) -> account.remarks().note(name + " is already loaded, by load " + id));
            entries.add(new Entry(load.task(), account, view, admission.resumes()));
        }
        return history.hasRunningLoad();
    }

    private History.View view(Session session, PlannedLoad plan) {
        History.View view = plan.view(session, ledger.database().dialect());
        return replaced.contains(plan.table().name()) ? view.emptied() : view;
    }

    /** A replay's rows can repeat only those of files that came after its own. */
    private History history(LedgerSession session, Task task, History.View view) {
        History history = History.read(session, version, view);
        return task.isReplay() ? history.filesAfter(requireNonNull(task.keeper().replayOf())) : history;
    }

    /** A resumable load must know its sources wholly before its first commit, and so from the start. */
    private static NewLoad describe(Task task, PlannedLoad plan, History history, History.View view) {
        Writing writing = plan.writing();
        return new NewLoad(
                view.table(),
                plan.origins(beginning -> !writing.resumable() && !history.mayHave(beginning)),
                writing.mode(),
                StoredSpec.settingsHash(plan.spec()),
                view.isEmpty(),
                view.viewpoint(),
                task.keeper().replayOf());
    }

    private static Admission admission(Task task, PlannedLoad plan, History history, History.View view) {
        return task.isReplay()
                ? Admission.FRESH
                : Admission.of(
                        describe(task, plan, history, view),
                        plan.writing(),
                        history,
                        view,
                        plan.sources().stream().allMatch(RepeatGuard::hasSureKey));
    }

    List<LoadAccount> loads() {
        return entries.stream().map(Entry::account).toList();
    }

    List<LoadReport> idle() {
        return idle;
    }

    /** The entries that this attempt has made, and under which it has committed nothing. */
    List<Long> freshIds() {
        return entries.stream()
                .filter(entry -> entry.resumes == 0
                        && entry.account.id() > 0
                        && entry.account.committed().committed() == 0)
                .map(entry -> entry.account.id())
                .toList();
    }

    /** Shows the loads in the ledger as running. */
    void enter(UnitOfWork work) {
        for (Entry entry : entries) {
            PlannedLoad plan = entry.account.plan();
            entry.account.entered(
                    entry.resumes == 0
                            ? work.enter(describe(entry.task, plan, History.NONE, entry.view), plan.storedSpec())
                            : ledger.with(session -> {
                                session.loads().revive(entry.resumes);
                                session.loads()
                                        .renameSources(
                                                entry.resumes,
                                                plan.sources().stream()
                                                        .map(PlannedSource::name)
                                                        .toList());
                                return entry.resumes;
                            }));
        }
    }

    /** Takes the locks, and looks again, because a twin may have finished meanwhile. False if that calls for a new attempt. */
    boolean claim(UnitOfWork work, Session session) {
        if (!work.claim(
                loads().stream().map(LoadAccount::id).toList(),
                entries.stream().flatMap(AdmittedJob::locks).toList())) {
            return false;
        }
        LedgerSession now = ledger.on(session);
        for (Entry entry : List.copyOf(entries)) {
            LoadAccount account = entry.account;
            if (entry.resumes == 0) {
                History.View view = view(session, account.plan());
                History history = history(now, entry.task, view);
                if (!admission(entry.task, account.plan(), history, view).equals(Admission.FRESH)) {
                    return false;
                }
                histories.put(account, new History(history.standing(view)));
            } else {
                account.resumeFrom(now.loads().progress(entry.resumes));
                histories.put(
                        account,
                        new History(history(now, entry.task, entry.view).standing(entry.view))
                                .filesAfter(entry.resumes));
                if (now.loads().find(entry.resumes).orElseThrow().status() == LoadRecord.Status.SUCCEEDED) {
                    entries.remove(entry);
                    idle.add(account.report(LoadReport.Outcome.SUCCEEDED, account.id(), account.committed()));
                }
            }
        }
        return true;
    }

    /** The earlier loads whose rows will be in the table beside this one's. */
    History historyOf(LoadAccount load) {
        return histories.getOrDefault(load, History.NONE);
    }

    /** What two runs of the same load would both ask for. */
    private static Stream<String> locks(Entry entry) {
        String table = entry.view.table();
        if (entry.task.isReplay()
                || entry.account.removes()
                || entry.account.plan().writing().mode() == Mode.REPLACE) {
            return Stream.of(table);
        }
        return entry.resumes > 0
                ? Stream.empty()
                : entry.account.plan().sources().stream().map(source -> table + " " + source.firstRecord());
    }

    @Override
    public void close() {
        loads().forEach(LoadAccount::close);
    }
}
