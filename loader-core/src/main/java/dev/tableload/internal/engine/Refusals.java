package dev.tableload.internal.engine;

import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.ddl.SchemaNames;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.NewLoad;
import dev.tableload.internal.ledger.store.Origin;
import dev.tableload.internal.ledger.store.Progress;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.table.TableName;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import dev.tableload.row.Secrets;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** Enters a job that was refused before its first row as failed, so that monitoring sees it. It never creates a ledger. */
record Refusals(LedgerSchema ledger, Job job) {
    /** What goes wrong here is added to the refusal, which is the news. */
    void record(LoadException refusal) {
        if (job.dryRun()
                || !job.loads().stream().allMatch(load -> load.writing().ledger())
                || ledger.database().dialect().errors().lostConnection(refusal)) {
            return;
        }
        try {
            int version = ledger.database().with(ledger::version);
            if (version > 0) {
                ledger.migrateFrom(version);
                job.loads().forEach(spec -> ledger.inTransaction(session -> record(session, spec, refusal.finding())));
            }
        } catch (LoadException e) {
            refusal.addSuppressed(e);
        }
    }

    private boolean record(LedgerSession session, LoadSpec spec, String finding) {
        Dialect dialect = session.dialect();
        List<Origin> origins = spec.sources().stream()
                .map(source -> new Origin(Secrets.hide(source.name()), "", ""))
                .toList();
        String typed = spec.table() != null
                ? spec.table()
                : spec.entity() != null
                        ? SchemaNames.tableOf(spec.entity())
                        : origins.isEmpty()
                                ? "-"
                                : FilenameUtils.getName(origins.get(0).name()).replaceFirst("\\..*", "");
        TableFinder tables = new TableFinder(session.session(), dialect);
        Optional<TableName> found = TableFinder.isName(typed) ? tables.find(typed) : Optional.empty();
        TableName table = found.orElse(new TableName("", TableFinder.isName(typed) ? typed : "-"));
        String stored = StoredSpec.write(spec, table, List.of());
        long id = session.loads()
                .start(
                        new NewLoad(
                                found.map(dialect::label).orElse(table.name()),
                                origins.isEmpty() ? List.of(new Origin("-", "", "")) : origins,
                                spec.writing().mode(),
                                "-",
                                false,
                                null,
                                null),
                        stored);
        return session.loads().save(id, 0, LoadRecord.Status.FAILED, Progress.NONE, stored, Secrets.hide(finding));
    }
}
