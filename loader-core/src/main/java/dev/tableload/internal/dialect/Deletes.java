package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import java.util.List;

/** Emptying a table without touching any other. */
public interface Deletes {
    /** The tables whose rows go when this one's are deleted: itself and its partitions. Refuses one where more might. */
    List<TableName> storage(Session session, Table table);

    /** The foreign keys that point at a table, with their columns' names as stored. */
    List<ForeignKey> referencesTo(Session session, TableName table);

    /** Runs a look at what refers to these tables, in a way that can miss no row. */
    void guarding(Session session, List<Table> tables, Runnable look);

    /** Deletes, since TRUNCATE would block readers, show older snapshots an empty table and, in some databases, commit. */
    void deleteAll(Session session, Table table);
}
