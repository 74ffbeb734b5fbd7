package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where a migration builds its new tables, out of sight, and how they then get their names. */
public interface Staging {
    /** How the names of such schemas and tables begin. */
    String PREFIX = "tableload_new_";

    /** Where a table is while it is built. */
    TableName place(TableName wanted);

    /** Why this user cannot build tables for a schema, if that can be known ahead. */
    Optional<String> obstacle(Session session, String schema);

    /** Whether a type of this name, which a user defined elsewhere, is here too. */
    default boolean hasType(Session session, String sqlType) {
        return true;
    }

    /** The statement that makes an enum, where that must be a type with a name. */
    default Optional<String> createEnum(String name, List<String> labels) {
        return Optional.empty();
    }

    /** The names that a new index, constraint or type cannot have. Empty if that is not known, so that the database must choose. */
    Optional<Set<String>> takenNames(Session session, String schema);

    /** The places of the tables that an earlier run has left unfinished. */
    List<TableName> leftovers(Session session, String schema);

    /** Drops tables at such places. No foreign key may refer to them. {@code all} says that nothing is to be left. */
    void discard(Session session, String schema, List<TableName> places, boolean all);

    /** Makes room for these tables, and the types that they need. */
    default void prepare(Session session, String schema, List<TableName> wanted, List<Exporter.NamedType> types) {}

    /** Sets a new transaction up for work on staged tables, whose foreign keys are not to be checked yet. Gives what undoes that. */
    default Runnable enter(Session session, String schema) {
        return () -> {};
    }

    /** What stands for a table in a query that is part of a delete from that same table. */
    default String besideDelete(String table, List<String> columns) {
        return table;
    }

    /** Runs the statement that adds a foreign key, which all rows are known to meet. */
    default void addForeignKey(Session session, String statement) {
        session.execute(statement);
    }

    /** Gives the tables their names: all or none, where the database can. */
    void publish(Session session, String schema, List<TableName> wanted);
}
