package dev.tableload.internal.dialect;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import java.util.Optional;

/** What numbers a column's rows. */
public interface Sequences {
    /** Empty if the user may not see it. */
    Optional<Counter> counter(Session session, Table table, Column column);

    /** Why a sequence stayed where it was, in most databases. */
    Optional<String> FORBIDDEN = Optional.of("this user may not change it");

    /** Moves it past an id, never back; or says why it cannot. Where DDL commits, this does too. */
    Optional<String> advance(Session session, Table table, Column column, long largest);

    /** A column's largest id; 0 if it has none. */
    static long largestStored(Session session, Table table, Column column) {
        return session.queryAsWritten("SELECT MAX(" + column.sql() + ") FROM " + table.sql())
                .map((row, context) -> row.getLong(1))
                .one();
    }

    /** Runs the statement that moves one. */
    static Optional<String> attempt(Session session, Runnable move) {
        return session.attempt(move) ? Optional.empty() : FORBIDDEN;
    }
}
