package dev.tableload.internal.ledger.store;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the ledger's tables are called: {@code tableload.loads}, or {@code tableload_loads} in a database without schemas.
 *
 * @param name the ledger's own
 */
record LedgerNames(Dialect dialect, String name) {
    LedgerNames {
        if (!name.matches("[A-Za-z_]\\w{0,62}")) {
            throw new IllegalArgumentException("the ledger's schema needs a plain name of letters, digits and _");
        }
        name = dialect.syntax().fold(name);
    }

    TableName table(String table) {
        return dialect.ledger().hasSchemas()
                ? new TableName(name, dialect.syntax().fold(table))
                : new TableName("", dialect.syntax().fold(name + "_" + table));
    }

    String sql(String table) {
        return dialect.syntax().name(table(table));
    }

    /** The tables that are in the ledger's schema. */
    List<TableName> neighbours(Session session) {
        return dialect.catalog().tables(session, dialect.ledger().hasSchemas() ? name : null);
    }

    Map<String, String> placeholders() {
        Map<String, String> values = new HashMap<>(dialect.ledger().placeholders());
        values.put("schema", dialect.syntax().quote(name));
        values.put("prefix", name);
        List.of("loads", "load_sources", "rejects", "locks", "history").forEach(table -> values.put(table, sql(table)));
        return values;
    }

    List<String> grants(List<String> users) {
        return users.stream()
                .flatMap(user -> dialect.ledger().grant(dialect.syntax(), name, user).stream())
                .distinct()
                .toList();
    }

    /** For messages. */
    @Override
    public String toString() {
        return dialect.ledger().hasSchemas() ? "the ledger in the schema " + name : "the ledger " + name;
    }
}
