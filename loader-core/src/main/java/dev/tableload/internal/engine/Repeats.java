package dev.tableload.internal.engine;

import dev.tableload.internal.ledger.admission.History;
import dev.tableload.internal.ledger.admission.RepeatGuard;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Writing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives each of a job's loads its guard against rows that land twice, and asks the guards for their verdicts. */
final class Repeats {
    private final List<LoadAccount> loads;

    Repeats(List<LoadAccount> loads, AdmittedJob admitted, LedgerSession ledger) {
        this.loads = loads;
        for (LoadAccount load : loads) {
            Writing writing = load.plan().writing();
            boolean addsToOthers = !writing.again() && writing.mode() != Mode.REPLACE;
            load.guardedBy(new RepeatGuard(
                    load.plan().sources(), ledger, addsToOthers ? admitted.historyOf(load) : History.NONE));
        }
    }

    /** For loads that commit in parts: judges them before the first. One that goes on needs its first rows' hashes too. */
    Optional<LoadException> readAhead() {
        for (LoadAccount load : loads) {
            if (load.guard().hasRivals() || load.committed().committed() > 0) {
                load.guard().readAhead();
            }
        }
        return firstRefusal(loads.stream());
    }

    /** Judges the loads that have committed nothing yet. */
    Optional<LoadException> verdict() {
        return firstRefusal(loads.stream().filter(load -> load.committed().committed() == 0));
    }

    private Optional<LoadException> firstRefusal(Stream<LoadAccount> judged) {
        return judged.filter(load -> !load.plan().writing().again())
                .map(this::refusal)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<LoadException> refusal(LoadAccount load) {
        if (load.isReplay()) {
            return load.guard().verdictOnReplay();
        }
        List<RepeatGuard> before = loads.subList(0, loads.indexOf(load)).stream()
                .filter(other -> areComparable(load, other))
                .map(LoadAccount::guard)
                .toList();
        return load.guard().verdict(load.table().label(), before);
    }

    /** Two loads of a job may take different rows from one file, so only those with the same steps are compared. */
    private static boolean areComparable(LoadAccount one, LoadAccount other) {
        return one.table().name().equals(other.table().name())
                && one.plan().spec().steps().equals(other.plan().spec().steps());
    }
}
