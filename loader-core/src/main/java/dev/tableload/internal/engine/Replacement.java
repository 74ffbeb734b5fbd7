package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.TableName;
import dev.tableload.row.LoadException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Deletes the old rows of the tables that are replaced, children first, and never through a cascade. */
final class Replacement {
    private Replacement() {}

    static void clear(Session session, Dialect dialect, List<Table> parentsFirst) {
        Map<Table, List<TableName>> storage = new HashMap<>();
        parentsFirst.forEach(table -> storage.put(table, dialect.storage(session, table)));
        List<TableName> names = storage.values().stream().flatMap(List::stream).toList();
        List<Runnable> unlocks = parentsFirst.stream()
                .map(table -> dialect.lockForReplace(session, table))
                .toList();
        for (Table table : parentsFirst) {
            for (Catalog.Reference key : requireNonNull(storage.get(table)).stream()
                    .flatMap(part -> new Catalog(session, dialect).references(part, true).stream())
                    .toList()) {
                if (!names.contains(key.child())
                        && Sql.exists(
                                session,
                                "SELECT 1 FROM " + key.child().sql(dialect) + " WHERE "
                                        + key.columns().stream()
                                                .map(column -> dialect.quote(column) + " IS NOT NULL")
                                                .collect(joining(" AND ")))) {
                    throw new LoadException(table.label() + " cannot be replaced, because rows of "
                            + Catalog.label(dialect, key.child())
                            + " refer to it; use --mode upsert, or replace both tables in one job");
                }
            }
        }
        unlocks.forEach(Runnable::run);
        for (int place = parentsFirst.size() - 1; place >= 0; place--) {
            Table table = parentsFirst.get(place);
            String name = table.name().sql(dialect);
            // TRUNCATE would block readers, show older snapshots an empty table and, in some databases, commit.
            if (table.selfReferences().isEmpty()) {
                Sql.execute(session, "DELETE FROM " + name);
            } else {
                dialect.deleteRelated(session, "DELETE FROM " + name);
            }
        }
    }
}
