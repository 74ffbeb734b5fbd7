package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.db.Isolator;
import dev.tableload.internal.db.Rebuild;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Transaction;
import dev.tableload.internal.ledger.Locks;
import dev.tableload.internal.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes all of one load's sources into its table. */
record Filling(TableLoad load, Transaction transaction, Checkpoints checkpoints, boolean dryRun) {
    /** {@code scope} says which indexes and keys may be built after the rows. */
    void run(Rebuild.@Nullable Scope scope) {
        Session session = transaction.session();
        Rebuild dropped = scope == null
                ? null
                : load.dialect()
                        .dropUpkeep(
                                session,
                                load.plans.stream().map(plan -> plan.target).toList(),
                                scope)
                        .orElse(null);
        boolean resumable = load.writing.resumable() && !dryRun;
        load.holdsBackNews = dropped != null || resumable;
        try {
            try {
                write(dropped, resumable, true);
            } catch (Isolator.ReadAgain e) {
                write(dropped, resumable, false);
            }
            if (dropped != null) {
                dropped.restore();
            }
        } catch (Sql.Failure e) {
            // With the indexes and keys in place, this would have been one row's reject.
            throw dropped != null && load.dialect().refusal(requireNonNull(Sql.cause(e)), load.table) != null
                    ? new Attempt.Again(true)
                    : e;
        }
        if (load.writing.exclusive()) {
            load.notes.add(
                    dropped == null
                            ? "--exclusive built no index or key afterwards"
                            : "built after the rows: " + String.join(", ", dropped.names()));
        }
        load.checkOutcome();
    }

    /** Goes on after the records that are settled. */
    private void write(@Nullable Rebuild dropped, boolean resumable, boolean mayReadAgain) {
        long skip = load.tally().counts().read();
        List<Plan> plans = load.plans;
        for (int next = 0; next < plans.size(); ) {
            if (resumable && hasWriters(plans.get(next))) {
                skip = Math.max(0, skip - inParallel(load.beginSource(next++), skip));
            } else {
                try (Pump pump = new Pump(plans.get(next), load, transaction.session(), dropped, mayReadAgain)) {
                    do {
                        skip = Math.max(
                                0,
                                skip - pump.run(load.beginSource(next++), skip, resumable ? this::commitPart : null));
                    } while (next < plans.size() && Pump.canFollow(plans.get(next - 1), plans.get(next)));
                    pump.finish();
                }
            }
            if (!dryRun) {
                Checkpoints.advanceSequencesNow(transaction.session(), load);
            }
        }
    }

    private void commitPart() {
        checkpoints.commitPart(transaction, load);
        new Locks(checkpoints.ledger(), transaction.session()).hold(load.id);
    }

    private boolean hasWriters(Plan plan) {
        if (load.writing.writers() == 1) {
            return false;
        }
        String obstacle = ParallelPump.obstacle(plan, load.dialect());
        if (obstacle != null) {
            load.notes.add("used one writer, because " + obstacle);
        }
        return obstacle == null;
    }

    private long inParallel(Plan plan, long skip) {
        // The other connections must see a new table. This one then only shows that the load is alive.
        if (load.subject.toCreate() != null || load.tally().counts().read() > load.committed.committed()) {
            commitPart();
        }
        try (ParallelPump pump = new ParallelPump(
                plan,
                load,
                () -> new Transaction(
                        checkpoints.ledger().database(),
                        null,
                        plan.spec.conversion().zone()),
                part -> checkpoints.commitPart(part, load))) {
            return pump.run(skip);
        }
    }
}
