package dev.tableload.internal.migrate.verify;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.migrate.SourceSchema;
import dev.tableload.internal.migrate.Workers;
import dev.tableload.internal.query.Snapshot;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Names;
import dev.tableload.report.Verification;
import dev.tableload.spec.Migration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads a migration's tables on both sides, each from one snapshot, and compares them. It writes nothing. */
public record Verifier(LedgerSchema ledger, Migration migration) {
    public Verification run() {
        Database target = ledger.database();
        try (Database source = Database.connectToSource(migration.source(), System.getenv())) {
            SourceSchema schema = SourceSchema.of(source, migration);
            List<Optional<TableCheck>> checks = checks(schema);
            try (Snapshot sources = new Snapshot(source, 1, true);
                    Snapshot targets = new Snapshot(target, 1, true)) {
                return new Verification(IntStream.range(0, checks.size())
                        .mapToObj(i -> checks.get(i)
                                .map(check -> check.run(sources, targets))
                                .orElseGet(() -> new Verification.Table(
                                        schema.nameOf(schema.tables().get(i)),
                                        0,
                                        0,
                                        0,
                                        List.of(
                                                "the target has no such table; migrate it, or leave it out with --exclude"),
                                        List.of())))
                        .toList());
            }
        }
    }

    /** For each of the source's tables, the one that the ledger shows as its copy, else one of its name. */
    private List<Optional<TableCheck>> checks(SourceSchema schema) {
        Database target = ledger.database();
        Dialect dialect = target.dialect();
        List<TableName> present = target.with(session -> {
            String current = dialect.catalog().currentSchema(session);
            List<TableName> unfinished = dialect.staging().leftovers(session, current);
            return dialect.catalog().tables(session, null).stream()
                    .filter(table -> table.schema().equals(current) && !unfinished.contains(table))
                    .toList();
        });
        List<String> labels = present.stream().map(dialect::label).toList();
        List<String> names = present.stream().map(TableName::name).toList();
        Map<String, Copies.Copy> copies = new HashMap<>();
        target.with(session -> Copies.of(ledger, session)).values().stream()
                .filter(copy -> copy.isFinished() && labels.contains(copy.load().table()))
                .forEach(copy -> copies.put(copy.load().source(), copy));
        return Workers.map(Workers.of(dialect), schema.tables(), table -> {
            Copies.Copy copy = copies.get(schema.nameOf(table));
            int place = copy != null
                    ? labels.indexOf(copy.load().table())
                    : Names.find(table.name().name(), names);
            return place < 0
                    ? Optional.empty()
                    : Optional.of(new TableCheck(
                            schema,
                            table,
                            target.with(session -> dialect.exporter().describe(session, present.get(place))),
                            copy,
                            ledger));
        });
    }
}
