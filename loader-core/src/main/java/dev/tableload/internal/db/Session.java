package dev.tableload.internal.db;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.function.Function;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.ParsedParameters;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jspecify.annotations.Nullable;

/**
 * A connection in use. Batches go through JDBI, which starts only when the first one is needed: that takes a fifth of a
 * second, and a load by COPY never needs it. It closes only a connection that is its own.
 */
public final class Session implements AutoCloseable {
    /**
     * SQL here holds users' names, in which JDBI's parsers would see parameters. Declaring a single parameter also spares a
     * look-up for each value, which halves the time of a batch.
     */
    private static final class Untouched implements SqlParser {
        @Override
        public ParsedSql parse(String sql, StatementContext context) {
            return ParsedSql.of(sql, ParsedParameters.positional(1));
        }

        @Override
        public String nameParameter(String name, StatementContext context) {
            return "?";
        }
    }

    /** Given a result set type, as JDBI does by default, MariaDB's driver sends a batch one row at a time. */
    private static final class Plain extends DefaultStatementBuilder {
        @Override
        public PreparedStatement create(Connection connection, String sql, StatementContext context)
                throws SQLException {
            return connection.prepareStatement(sql);
        }
    }

    private final Connection connection;
    private final boolean own;
    private final boolean foundInManualCommit;
    private org.jdbi.v3.core.@Nullable Handle handle;

    public Session(Connection connection, boolean own) {
        this(connection, own, false);
    }

    Session(Connection connection, boolean own, boolean foundInManualCommit) {
        this.foundInManualCommit = foundInManualCommit;
        this.connection = connection;
        this.own = own;
    }

    /** False for a connection that the caller lent, together with its transaction. */
    public boolean isOwn() {
        return own;
    }

    public Connection connection() {
        return connection;
    }

    /** Runs a statement once for each item, as one batch, and gives the counts. */
    public <T> int[] batch(String sql, Iterable<T> items, Function<T, Sql.Binder> binders) {
        if (handle == null) {
            Jdbi jdbi = Jdbi.create(connection).setStatementBuilderFactory(unused -> new Plain());
            jdbi.getConfig(SqlStatements.class)
                    .setSqlParser(new Untouched())
                    .setTemplateEngine(TemplateEngine.NOP)
                    .setAttachAllStatementsForCleanup(false);
            // By default, JDBI puts the statement and its values into exception messages.
            jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
            handle = jdbi.open();
        }
        try (PreparedBatch batch = handle.prepareBatch(sql)) {
            for (T item : items) {
                Sql.Binder binder = binders.apply(item);
                batch.bind(0, (Argument) (position, statement, context) -> binder.bind(statement))
                        .add();
            }
            return batch.execute();
        } catch (JdbiException e) {
            SQLException cause = Sql.cause(e);
            throw cause == null ? e : new Sql.Failure(cause);
        }
    }

    /** JDBI's handle holds nothing but the connection, and closing it would end a transaction that may not be ours. */
    @Override
    public void close() {
        try {
            if (own) {
                try (connection) {
                    if (foundInManualCommit && !connection.isClosed()) {
                        connection.setAutoCommit(false);
                    }
                }
            }
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }
}
