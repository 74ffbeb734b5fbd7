package dev.tableload.internal.dialect;

import dev.tableload.internal.rows.Refusal;
import dev.tableload.internal.table.Table;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the database's errors mean. */
public interface Errors {
    /** The refusal behind an error, or null if the error is not a row's own fault. */
    @Nullable
    Refusal refusal(SQLException error, Table table);

    /** The database's words, without the statement and its values. */
    String message(SQLException error);

    /** Whether the error only says that waiting for a lock took too long, with the transaction intact. */
    boolean isLockTimeout(SQLException error);

    boolean isMissingPrivilege(SQLException error);

    /** What to do about an error that comes from the server's settings, if it is one of those. */
    Optional<String> remedy(SQLException error);

    boolean isConnectionLoss(SQLException error);

    /** Whether the connection's loss is among an exception's causes. */
    default boolean lostConnection(@Nullable Throwable error) {
        return error != null
                && ((error instanceof SQLException own && isConnectionLoss(own)) || lostConnection(error.getCause()));
    }
}
