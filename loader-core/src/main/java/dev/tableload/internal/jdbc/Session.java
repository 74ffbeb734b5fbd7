package dev.tableload.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.ParsedParameters;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * A connection in use, with its JDBI handle. A database's error is a {@link JdbiException}.
 *
 * <p>Tableload's own statements have named parameters. A statement that holds a user's names or expressions is run
 * <em>as written</em>, with question marks, because JDBI's parser might see parameters in those.
 */
public final class Session implements AutoCloseable {
    /** Sets all of a statement's parameters. */
    public interface Binder {
        void bind(PreparedStatement statement) throws SQLException;
    }

    /** Reads the current row. */
    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Work with the driver itself. */
    public interface Call<T> {
        T on(Connection connection) throws SQLException;
    }

    /** Declaring a single parameter also spares a look-up for each value, which halves the time of a batch. */
    private static final class AsWritten implements SqlParser {
        @Override
        public ParsedSql parse(String sql, StatementContext context) {
            return ParsedSql.of(sql, ParsedParameters.positional(1));
        }

        @Override
        public String nameParameter(String name, StatementContext context) {
            return "?";
        }
    }

    /** A row's first column. Asking JDBI for a mapper by type would first start all of its mappers. */
    public static final RowMapper<String> TEXT = (row, context) -> row.getString(1);

    private final Connection connection;
    private final Handle handle;
    private final boolean own;
    private final Savepoint.Style savepoints;
    private final List<Runnable> atClose = new ArrayList<>();
    private final boolean foundInManualCommit;

    private Session(
            Handles handles,
            Savepoint.Style savepoints,
            Connection connection,
            boolean own,
            boolean foundInManualCommit) {
        this.savepoints = savepoints;
        this.connection = connection;
        this.handle = handles.on(connection);
        this.own = own;
        this.foundInManualCommit = foundInManualCommit;
    }

    /** Takes a connection over, and puts it into auto-commit. Closing gives it back as it was found. */
    public static Session own(Handles handles, Savepoint.Style savepoints, Connection connection) throws SQLException {
        boolean manual = !connection.getAutoCommit();
        connection.setAutoCommit(true);
        return new Session(handles, savepoints, connection, true, manual);
    }

    /** Uses the caller's connection, and never closes it. */
    public static Session borrowed(Handles handles, Savepoint.Style savepoints, Connection connection) {
        return new Session(handles, savepoints, connection, false, false);
    }

    /** False for a connection that the caller lent, together with its transaction. */
    public boolean isOwn() {
        return own;
    }

    public Connection connection() {
        return connection;
    }

    public <T> T jdbc(Call<T> call) {
        try {
            return call.on(connection);
        } catch (SQLException e) {
            throw new DriverFailure(e);
        }
    }

    public Savepoint savepoint(String name) {
        return new Savepoint(this, name, savepoints);
    }

    /** Undoes something that must outlast commits, once the session ends. */
    public void atClose(Runnable step) {
        atClose.add(step);
    }

    public Query query(String sql) {
        return handle.createQuery(sql);
    }

    public Update update(String sql) {
        return handle.createUpdate(sql);
    }

    public PreparedBatch batch(String sql) {
        return handle.prepareBatch(sql);
    }

    public Query queryAsWritten(String sql, @Nullable Object... values) {
        return queryAsWritten(sql, statement -> {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
        });
    }

    public Query queryAsWritten(String sql, Binder binder) {
        return query(sql).setSqlParser(new AsWritten()).bind(0, all(binder));
    }

    public int updateAsWritten(String sql, Binder binder) {
        return update(sql).setSqlParser(new AsWritten()).bind(0, all(binder)).execute();
    }

    /** Runs a statement once for each of some rows, as one batch, and gives the counts. */
    public int[] batchAsWritten(String sql, int[] rows, IntFunction<Binder> binders) {
        try (PreparedBatch batch = batch(sql).setSqlParser(new AsWritten())) {
            for (int row : rows) {
                batch.bind(0, all(binders.apply(row))).add();
            }
            return batch.execute();
        }
    }

    private static Argument all(Binder binder) {
        return (position, statement, context) -> binder.bind(statement);
    }

    public static boolean findsAny(Query query) {
        return query.setMaxRows(1).map((row, context) -> true).findFirst().isPresent();
    }

    /** Runs a statement without parameters, in which a question mark is therefore just that. */
    public long execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw new DriverFailure(e);
        }
    }

    /** Runs work that may fail without harming the transaction around it, if there is one. False if it failed. */
    public boolean attempt(Runnable work) {
        return attemptQuery(() -> {
                    work.run();
                    return true;
                })
                .isPresent();
    }

    /** Like {@link #attempt}, for work with a result. */
    public <T> Optional<T> attemptQuery(Supplier<T> work) {
        Savepoint savepoint = handle.isInTransaction() ? savepoint("tableload_attempt") : null;
        if (savepoint != null) {
            savepoint.set();
        }
        Optional<T> result = Optional.empty();
        try {
            result = Optional.of(work.get());
        } catch (JdbiException e) {
            if (savepoint != null) {
                savepoint.rollBackAfter(e);
            }
        }
        if (savepoint != null) {
            savepoint.release();
        }
        return result;
    }

    @Override
    public void close() {
        try (Connection returned = own ? connection : null) {
            while (!atClose.isEmpty()) {
                atClose.remove(0).run();
            }
            if (returned != null && foundInManualCommit && !connection.isClosed()) {
                connection.setAutoCommit(false);
            }
        } catch (SQLException e) {
            throw new DriverFailure(e);
        }
    }
}
