package dev.tableload.internal.db;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.statement.ParsedParameters;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** JDBI as the loader uses it: SQL is passed on untouched, and one argument binds a whole row. */
public final class Sql {
    /** Sets all of a statement's parameters. */
    public interface Binder {
        void bind(PreparedStatement statement) throws SQLException;
    }

    /** Reads one row of a result. */
    public interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** A driver's exception from a call that JDBI does not wrap. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Failure(SQLException cause) {
            super(cause);
        }
    }

    /**
     * SQL here holds users' names and expressions, in which JDBI's parsers would see parameters and templates. Declaring a
     * single parameter also spares a look-up for each value, which halves the time of a batch.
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

    private Sql() {}

    public static Jdbi configure(Jdbi jdbi) {
        jdbi.getConfig(SqlStatements.class).setSqlParser(new Untouched()).setTemplateEngine(TemplateEngine.NOP);
        // By default, JDBI puts the statement and its values into exception messages.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        return jdbi;
    }

    public static Argument row(Binder binder) {
        return (position, statement, context) -> binder.bind(statement);
    }

    /** Binds values in order; an {@link Instant} in UTC. */
    public static Argument values(@Nullable Object... values) {
        return row(statement -> {
            for (int i = 0; i < values.length; i++) {
                if (values[i] instanceof Instant instant) {
                    statement.setTimestamp(i + 1, java.sql.Timestamp.from(instant), utc());
                } else {
                    statement.setObject(i + 1, values[i]);
                }
            }
        });
    }

    public static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        java.sql.Timestamp stamp = row.getTimestamp(column, utc());
        return stamp == null ? null : stamp.toInstant();
    }

    private static java.util.Calendar utc() {
        return new java.util.GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT);
    }

    public static int update(Handle handle, String sql, @Nullable Object... values) {
        try (Update update = handle.createUpdate(sql)) {
            return update.bind(0, values(values)).execute();
        }
    }

    public static <T> List<T> list(Handle handle, String sql, Mapper<T> mapper, @Nullable Object... values) {
        try (Query query = handle.createQuery(sql)) {
            return query.bind(0, values(values))
                    .map((row, context) -> mapper.map(row))
                    .list();
        }
    }

    public static boolean exists(Handle handle, String sql, @Nullable Object... values) {
        return !list(handle, sql + " LIMIT 1", row -> true, values).isEmpty();
    }

    /** Runs a statement without parameters, in which a question mark is therefore just that. */
    public static long execute(Handle handle, String sql) {
        try (Statement statement = handle.getConnection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** Runs work that may fail without harming the transaction around it, if there is one. False if it failed. */
    public static boolean attempt(Handle handle, Runnable work) {
        boolean guarded;
        try {
            guarded = !handle.getConnection().getAutoCommit();
        } catch (SQLException e) {
            throw new Failure(e);
        }
        if (guarded) {
            execute(handle, "SAVEPOINT tableload_attempt");
        }
        boolean done = true;
        try {
            work.run();
        } catch (JdbiException | Failure e) {
            if (isConnectionLoss(e)) {
                throw e;
            }
            done = false;
        }
        if (guarded && !done) {
            execute(handle, "ROLLBACK TO SAVEPOINT tableload_attempt");
        }
        if (guarded) {
            execute(handle, "RELEASE SAVEPOINT tableload_attempt");
        }
        return done;
    }

    /** The driver's exception behind any other. */
    public static @Nullable SQLException cause(@Nullable Throwable error) {
        return error == null || error instanceof SQLException ? (SQLException) error : cause(error.getCause());
    }

    public static boolean isConnectionLoss(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException sql
                    && (String.valueOf(sql.getSQLState()).matches("08...|57P0[123]")
                            || sql instanceof java.sql.SQLNonTransientConnectionException
                            || sql instanceof java.sql.SQLTransientConnectionException)) {
                return true;
            }
        }
        return false;
    }
}
