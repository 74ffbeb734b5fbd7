package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.ledger.admission.History;
import dev.tableload.internal.ledger.admission.RepeatGuard;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Writing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A job's guards against rows that land twice, one for each load. */
final class Repeats {
    private final Map<LoadAccount, RepeatGuard> guards = new LinkedHashMap<>();

    Repeats(List<LoadAccount> loads, AdmittedJob admitted, LedgerSession ledger) {
        for (LoadAccount load : loads) {
            Writing writing = load.plan().writing();
            boolean addsToOthers = !writing.again() && writing.mode() != Mode.REPLACE;
            guards.put(
                    load,
                    new RepeatGuard(
                            load.plan().sources(), ledger, addsToOthers ? admitted.historyOf(load) : History.NONE));
            load.guardedBy(of(load));
        }
    }

    RepeatGuard of(LoadAccount load) {
        return requireNonNull(guards.get(load));
    }

    /** For loads that commit in parts: judges them before the first. One that goes on needs its first rows' hashes too. */
    Optional<LoadException> readAhead() {
        guards.forEach((load, guard) -> {
            if (guard.hasRivals() || load.committed().committed() > 0) {
                guard.readAhead();
            }
        });
        return verdict(load -> true);
    }

    /** Judges the loads that have committed nothing yet. */
    Optional<LoadException> verdict() {
        return verdict(load -> load.committed().committed() == 0);
    }

    /** Two loads of a job may take different rows from one file, so only those with the same steps are compared. */
    private Optional<LoadException> verdict(Predicate<LoadAccount> judged) {
        List<LoadAccount> before = new ArrayList<>();
        for (LoadAccount load : guards.keySet()) {
            PlannedLoad plan = load.plan();
            Optional<LoadException> refusal = plan.writing().again() || !judged.test(load)
                    ? Optional.empty()
                    : load.isReplay()
                            ? of(load).verdictOnReplay()
                            : of(load).verdict(
                                            plan.table().label(),
                                            before.stream()
                                                    .filter(other -> other.table()
                                                                    .name()
                                                                    .equals(plan.table()
                                                                            .name())
                                                            && other.plan()
                                                                    .spec()
                                                                    .steps()
                                                                    .equals(plan.spec()
                                                                            .steps()))
                                                    .map(this::of)
                                                    .toList());
            if (refusal.isPresent()) {
                return refusal;
            }
            before.add(load);
        }
        return Optional.empty();
    }
}
