package dev.tableload.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;

/** Makes JDBI handles for connections that are open already. All share one configuration, and so its caches. */
public final class Handles {
    /** Given a result set type, as JDBI does by default, MariaDB's driver sends a batch one row at a time. */
    private static final class Plain extends DefaultStatementBuilder {
        @Override
        public PreparedStatement create(Connection connection, String sql, StatementContext context)
                throws SQLException {
            return context.isReturningGeneratedKeys()
                    ? super.create(connection, sql, context)
                    : connection.prepareStatement(sql);
        }
    }

    private static final ThreadLocal<Connection> HANDED_OVER = new ThreadLocal<>();
    private final CompletableFuture<Jdbi> jdbi;

    /** JDBI takes about as long to start as the first connection does, so it starts on a thread of its own. */
    public Handles() {
        this.jdbi = CompletableFuture.supplyAsync(this::start, work -> new Thread(work, "tableload-jdbi").start());
    }

    private Jdbi start() {
        Jdbi started = Jdbi.create(HANDED_OVER::get).setStatementBuilderFactory(unused -> new Plain());
        started.getConfig(SqlStatements.class)
                .setTemplateEngine(TemplateEngine.NOP)
                .setSqlParser(new NamedParameters())
                .setUnusedBindingAllowed(true)
                .setAttachAllStatementsForCleanup(false);
        // By default, JDBI puts the statement and its values into exception messages.
        started.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        return started;
    }

    /** The handle holds nothing but the connection. It is never closed, which would end a transaction that may not be ours. */
    Handle on(Connection connection) {
        HANDED_OVER.set(connection);
        try {
            return jdbi.join().open();
        } finally {
            HANDED_OVER.remove();
        }
    }
}
