package dev.tableload.internal.db.postgres;

import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Table;
import java.util.List;
import java.util.Optional;

/** When PostgreSQL's deferred constraints are checked: keys after each statement, and triggers at the end. */
final class DeferredChecks {
    /** The quoted names of initially deferred constraints. One name covers all that have it in a schema. */
    private static final String NAMES = """
            SELECT string_agg(DISTINCT format('%s.%I', connamespace::regnamespace, conname), ', ') FROM pg_constraint c
            WHERE condeferred AND has_schema_privilege(connamespace, 'USAGE') AND NOT pg_is_other_temp_schema(connamespace)
              AND NOT EXISTS (SELECT FROM pg_constraint o WHERE o.connamespace = c.connamespace AND o.conname = c.conname AND NOT o.condeferrable)""";

    private static final String OF_TABLE =
            " AND (conrelid = ?::regclass OR conrelid IN (SELECT relid FROM pg_partition_tree(?::regclass)))";

    static final String TRIGGERS = NAMES + " AND contype = 't'";

    private DeferredChecks() {}

    private static Optional<String> names(Session session, Dialect dialect, Table table, String kind) {
        String name = table.name().sql(dialect);
        return Sql.list(
                        session,
                        NAMES + " AND contype " + kind + OF_TABLE,
                        row -> Optional.ofNullable(row.getString(1)),
                        name,
                        name)
                .get(0);
    }

    static Optional<String> triggersOf(Session session, Dialect dialect, Table table) {
        return names(session, dialect, table, "= 't'");
    }

    static Runnable prepare(Session session, Dialect dialect, List<Table> tables) {
        if (session.isOwn()) {
            // The lock tells EarlyTriggers that a table which a trigger reads is yet to get rows.
            if (tables.size() > 1 && tables.stream().anyMatch(table -> table.is(Table.Trait.DEFERRED_TRIGGERS))) {
                tables.forEach(table -> Sql.attempt(
                        session,
                        () -> Sql.execute(
                                session, "LOCK TABLE " + table.name().sql(dialect) + " IN ROW EXCLUSIVE MODE")));
            }
            return () -> {};
        }
        // In the caller's transaction only these tables' keys change, and not one that the caller's own rows do not
        // meet yet.
        List<String> changed = tables.stream()
                .flatMap(table -> names(session, dialect, table, "<> 't'").stream())
                .filter(keys ->
                        Sql.attempt(session, () -> Sql.execute(session, "SET CONSTRAINTS " + keys + " IMMEDIATE")))
                .toList();
        return () -> changed.forEach(keys -> Sql.execute(session, "SET CONSTRAINTS " + keys + " DEFERRED"));
    }
}
