package dev.tableload.internal.dialect;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the database says about its tables. */
public interface CatalogReader {
    /** The schema that labels leave out. It must not depend on the session, because the ledger keeps labels. */
    @Nullable
    String defaultSchema();

    /** The schema in which a table is created if its name has none; empty in a database without schemas. */
    default String currentSchema(Session session) {
        return session.jdbc(
                connection -> requireNonNullElse(connection.getSchema(), String.valueOf(connection.getCatalog())));
    }

    /** The tables and views in a schema, or those that need no schema in this session. */
    List<TableName> tables(Session session, @Nullable String schema);

    /** Describes a table, or refuses one that cannot be loaded safely. */
    Table describe(Session session, TableName name);

    /** Under row-level security, a digest of what decides which of a table's rows this session sees. */
    default Optional<String> viewpoint(Session session, Table table) {
        return Optional.empty();
    }

    /** Whether row-level security applies to a table, for this session. */
    default boolean hidesRows(Session session, TableName table) {
        return false;
    }
}
