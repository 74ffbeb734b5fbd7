package dev.tableload.internal.migrate;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.Transaction;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Transactions;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.query.Snapshot;
import dev.tableload.report.LoadListener;
import dev.tableload.report.MigrationReport;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Migration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens a migration's source, plans, and runs. */
public record Migrator(LedgerSchema ledger, Migration migration) {
    private static final Pattern LOAD_OPTION = Pattern.compile("--(key|map|ignore|default|fill-required|batch-rows)");

    private interface Work<T> {
        T on(Planner.Survey survey, Snapshot snapshot);
    }

    private <T> T withSource(Work<T> work) {
        try (Database source = Database.connectToSource(migration.source(), System.getenv())) {
            SourceSchema schema = SourceSchema.of(source, migration);
            try (Snapshot snapshot =
                    new Snapshot(source, Math.min(Workers.MOST, schema.tables().size()), true)) {
                try {
                    return work.on(
                            Planner.Survey.of(
                                    schema,
                                    snapshot,
                                    migration,
                                    ledger.database().dialect()),
                            snapshot);
                } finally {
                    snapshot.abort();
                }
            }
        }
    }

    private MigrationPlan plan(Planner.Survey survey) {
        return ledger.database().with(session -> new Planner(survey, migration, ledger, session).plan());
    }

    /** Why this user could not create the new tables. It does not stop a plan, which an administrator may then run. */
    private Optional<String> obstacle(MigrationPlan plan) {
        Database target = ledger.database();
        return plan.created().isEmpty()
                ? Optional.empty()
                : target.with(session -> target.dialect().staging().obstacle(session, plan.schema()));
    }

    public MigrationReport.Plan plan() {
        MigrationPlan plan = withSource((survey, snapshot) -> plan(survey));
        return new MigrationReport.Plan(
                plan.statements(),
                Stream.concat(plan.allNotes().stream(), obstacle(plan).stream()).toList());
    }

    public MigrationReport run(LoadListener listener) {
        long start = System.nanoTime();
        return withSource((survey, snapshot) -> {
            MigrationPlan first = plan(survey);
            obstacle(first).ifPresent(finding -> {
                throw new LoadException(finding + ". Nothing was written.");
            });
            Database target = ledger.database();
            try {
                ledger.migrateFrom(target.with(ledger::version));
                try (Transaction turn = new Transaction(target.dialect(), target.open())) {
                    MigrationPlan plan = takeTurn(turn, first) ? first : plan(survey);
                    return new MigrationRun(new Site(ledger, plan.schema()), plan, snapshot, listener)
                            .run(survey.schema().database().name(), start);
                }
            } catch (RuntimeException e) {
                String finding = target.failure(e).finding();
                throw new LoadException(
                        finding
                                + (LOAD_OPTION.matcher(finding).find()
                                        ? "\nFor a migration, such an option is one of the table's settings in a job file, as \"key\" is for --key."
                                        : "")
                                + "\nThe migration has not finished. The same command goes on with it, and keeps the tables that are copied already.",
                        e);
            }
        });
    }

    /** Waits for any other migration into the same schema. False if that has changed what the plan was made for. */
    private boolean takeTurn(Transaction turn, MigrationPlan plan) {
        Dialect dialect = ledger.database().dialect();
        if (dialect.transactions().blocksOthers()) {
            return true;
        }
        turn.begin(new Transactions.Purpose(ZoneOffset.UTC, true));
        ledger.on(turn.session()).locks().lock(List.of("migration into " + plan.schema()));
        return ledger.database()
                .with(session -> Copies.of(ledger, session).equals(plan.recorded())
                        && dialect.staging().leftovers(session, plan.schema()).equals(plan.leftovers()));
    }
}
