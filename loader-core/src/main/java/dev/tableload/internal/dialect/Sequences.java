package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import java.util.Optional;

/** What numbers a column's rows. */
public interface Sequences {
    /** Empty if the user may not see it. */
    Optional<Counter> counter(Session session, Table table, Column column);

    /** Moves it past an id, never back; false if the user may not. Where DDL commits, this does too. */
    boolean advance(Session session, Table table, Column column, long largest);
}
