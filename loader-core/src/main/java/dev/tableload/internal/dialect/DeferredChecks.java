package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Table;
import java.util.List;

/** Constraints that a database can check at the commit. A load has keys checked at once, and triggers at its end. */
public interface DeferredChecks {
    /** Sets that up for a job's tables, and gives what undoes it. */
    Runnable prepare(Session session, List<Table> tables);

    /** Defers a foreign key, or checks it now. */
    void defer(Session session, ForeignKey key, boolean deferred);

    /** A writer whose rows meet the table's deferred triggers early, for as long as that cannot change the verdict. */
    RowWriter checkingEarly(Session session, Table table, RowWriter writer);

    /** Runs all the checks that are waiting for the commit. */
    void runNow(Session session);
}
