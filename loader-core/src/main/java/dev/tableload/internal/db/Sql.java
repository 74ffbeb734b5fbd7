package dev.tableload.internal.db;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Single statements, with the driver's checked exception turned into {@link Failure}. */
public final class Sql {
    /** Sets all of a statement's parameters. */
    public interface Binder {
        void bind(PreparedStatement statement) throws SQLException;
    }

    /** Reads one row of a result. */
    public interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** A driver's exception. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        public Failure(SQLException cause) {
            super(cause);
        }
    }

    private Sql() {}

    /** Binds values in order; an {@link Instant} in UTC. */
    public static Binder values(@Nullable Object... values) {
        return statement -> {
            for (int i = 0; i < values.length; i++) {
                if (values[i] instanceof Instant instant) {
                    statement.setTimestamp(i + 1, Timestamp.from(instant), utc());
                } else {
                    statement.setObject(i + 1, values[i]);
                }
            }
        };
    }

    public static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
        Timestamp stamp = row.getTimestamp(column, utc());
        return stamp == null ? null : stamp.toInstant();
    }

    private static Calendar utc() {
        return new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT);
    }

    public static int update(Session session, String sql, @Nullable Object... values) {
        return update(session, sql, values(values));
    }

    public static int update(Session session, String sql, Binder binder) {
        try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
            binder.bind(statement);
            return statement.executeUpdate();
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** Inserts one row, and gives the value that the database made for a column. */
    public static long insert(Session session, String sql, String generated, @Nullable Object... values) {
        try (PreparedStatement statement = session.connection().prepareStatement(sql, new String[] {generated})) {
            values(values).bind(statement);
            statement.executeUpdate();
            return rows(statement.getGeneratedKeys(), row -> row.getLong(1)).get(0);
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    public static <T> List<T> list(Session session, String sql, Mapper<T> mapper, @Nullable Object... values) {
        return list(session, sql, mapper, values(values));
    }

    public static <T> List<T> list(Session session, String sql, Mapper<T> mapper, Binder binder) {
        try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
            binder.bind(statement);
            return rows(statement.executeQuery(), mapper);
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    private static <T> List<T> rows(ResultSet result, Mapper<T> mapper) throws SQLException {
        try (result) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(mapper.map(result));
            }
            return rows;
        }
    }

    public static boolean exists(Session session, String sql, @Nullable Object... values) {
        return !list(session, sql + " FETCH FIRST 1 ROWS ONLY", row -> true, values)
                .isEmpty();
    }

    /** Runs a statement without parameters, in which a question mark is therefore just that. */
    public static long execute(Session session, String sql) {
        try (Statement statement = session.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw new Failure(e);
        }
    }

    /** Runs work that may fail without harming the transaction around it, if there is one. False if it failed. */
    public static boolean attempt(Session session, Runnable work) {
        boolean guarded;
        try {
            guarded = !session.connection().getAutoCommit();
        } catch (SQLException e) {
            throw new Failure(e);
        }
        if (guarded) {
            execute(session, "SAVEPOINT tableload_attempt");
        }
        boolean done = true;
        try {
            work.run();
        } catch (Failure e) {
            if (isConnectionLoss(e)) {
                throw e;
            }
            done = false;
        }
        if (guarded && !done) {
            execute(session, "ROLLBACK TO SAVEPOINT tableload_attempt");
        }
        if (guarded) {
            execute(session, "RELEASE SAVEPOINT tableload_attempt");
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
                            // A driver may take a state that it does not know, such as a trigger's own, for a
                            // connection's.
                            || (sql instanceof SQLNonTransientConnectionException
                                    && !String.valueOf(sql.getSQLState()).startsWith("45"))
                            || sql instanceof SQLTransientConnectionException)) {
                return true;
            }
        }
        return false;
    }
}
