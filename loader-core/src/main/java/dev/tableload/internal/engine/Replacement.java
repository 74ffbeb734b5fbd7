package dev.tableload.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.dialect.Deletes;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.SqlSyntax;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.row.LoadException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Deletes the old rows of the tables that are replaced, children first, and never through a cascade. */
final class Replacement {
    private Replacement() {}

    static void clear(Session session, Dialect dialect, List<Table> parentsFirst) {
        if (parentsFirst.isEmpty()) {
            return;
        }
        Deletes deletes = dialect.deletes();
        Map<Table, List<TableName>> storage = new LinkedHashMap<>();
        parentsFirst.forEach(table -> storage.put(table, deletes.storage(session, table)));
        List<TableName> emptied =
                storage.values().stream().flatMap(List::stream).toList();
        deletes.guarding(
                session,
                parentsFirst,
                () -> storage.forEach((table, parts) -> {
                    for (ForeignKey key : parts.stream()
                            .flatMap(part -> deletes.referencesTo(session, part).stream())
                            .toList()) {
                        if (!emptied.contains(key.child()) && isInUse(session, dialect.syntax(), key)) {
                            throw new LoadException(
                                    table.label() + " cannot be replaced, because rows of " + dialect.label(key.child())
                                            + " refer to it; use --mode upsert, or replace both tables in one job");
                        }
                    }
                }));
        for (int place = parentsFirst.size() - 1; place >= 0; place--) {
            deletes.deleteAll(session, parentsFirst.get(place));
        }
    }

    private static boolean isInUse(Session session, SqlSyntax syntax, ForeignKey key) {
        return Session.findsAny(session.queryAsWritten("SELECT 1 FROM " + syntax.name(key.child()) + " WHERE "
                + key.columns().stream()
                        .map(column -> syntax.quote(column) + " IS NOT NULL")
                        .collect(joining(" AND ")) + syntax.firstRows(1)));
    }
}
