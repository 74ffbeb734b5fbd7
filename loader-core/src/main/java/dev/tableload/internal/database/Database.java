package dev.tableload.internal.database;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Dialects;
import dev.tableload.internal.dialect.Transactions;
import dev.tableload.internal.jdbc.Connections;
import dev.tableload.internal.jdbc.DatabaseUrl;
import dev.tableload.internal.jdbc.DriverFailure;
import dev.tableload.internal.jdbc.Handles;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.row.LoadException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** A source of connections, with its dialect. It closes only a pool that it opened. */
public final class Database implements AutoCloseable {
    private final DataSource dataSource;

    private final @Nullable HikariDataSource ownPool;
    private final String name;
    private final Dialect dialect;
    private final Handles handles;

    private Database(
            DataSource dataSource, @Nullable HikariDataSource ownPool, Dialect dialect, String name, Handles handles) {
        this.handles = handles;
        this.dataSource = dataSource;

        this.ownPool = ownPool;
        this.dialect = dialect;
        this.name = name;
    }

    public static Database on(DataSource dataSource) {
        Handles handles = new Handles();
        try (Connection connection = dataSource.getConnection()) {
            DatabaseMetaData about = connection.getMetaData();
            return new Database(
                    dataSource,
                    null,
                    Dialects.of(about.getDatabaseProductName()).on(about),
                    String.valueOf(about.getURL()).startsWith("jdbc:")
                            ? DatabaseUrl.parse(about.getURL()).name()
                            : about.getDatabaseProductName(),
                    handles);
        } catch (SQLException e) {
            throw new LoadException("cannot connect to the database: " + e.getMessage(), e);
        }
    }

    public static Database connect(String text, Map<String, String> environment) {
        return connect(text, environment, false, 40);
    }

    /** For one of many processes, which must keep to one connection. */
    public static Database connectOnce(String text, Map<String, String> environment) {
        return connect(text, environment, false, 1);
    }

    /** A database that is only read. It must exist, and it is not given the password that is meant for the target. */
    public static Database connectToSource(String text, Map<String, String> environment) {
        Map<String, String> others = new HashMap<>(environment);
        others.keySet().removeAll(List.of("TABLELOAD_USER", "TABLELOAD_PASSWORD"));
        return connect(text, others, true, 40);
    }

    private static Database connect(String text, Map<String, String> environment, boolean source, int connections) {
        Handles handles = new Handles();
        Dialect dialect = Dialects.of(DatabaseUrl.parse(text).vendor());
        DatabaseUrl url = dialect.connector().complete(DatabaseUrl.parse(text), environment);
        HikariConfig config = new HikariConfig();
        config.setPoolName("tableload");
        config.setMinimumIdle(1);
        config.setMaximumPoolSize(connections);
        config.setConnectionTimeout(5000);
        Map<String, String> properties = new HashMap<>(dialect.connector().defaults(url.jdbc(), environment));
        for (String key : List.of("user", "password")) {
            String value = environment.get("TABLELOAD_" + key.toUpperCase(Locale.ROOT));
            if (value != null && !url.sets(key)) {
                properties.put(key, value);
            }
        }
        properties.putAll(url.credentials());
        properties.putAll(source ? dialect.exporter().settings(url.jdbc()) : Map.of());
        Properties settings = new Properties();
        settings.putAll(properties);
        config.setDataSource(new Connections(() -> dialect.connector().connect(url.jdbc(), settings)));
        HikariDataSource pool = null;
        try {
            pool = new HikariDataSource(config);
            try (Connection connection = pool.getConnection()) {
                return new Database(pool, pool, dialect.on(connection.getMetaData()), url.name(), handles);
            }
        } catch (RuntimeException | SQLException e) {
            Optional.ofNullable(pool).ifPresent(HikariDataSource::close);
            SQLException cause = DriverFailure.cause(e);
            if (cause == null && e instanceof LoadException known) {
                throw known;
            }
            String finding = cause == null || String.valueOf(cause.getMessage()).startsWith("No suitable driver")
                    ? "no driver accepts the URL; check it, or name the folder of the driver's jars with --plugins or TABLELOAD_PLUGINS"
                    : url.hide(dialect.errors().message(cause).replaceFirst("\\.$", ""), properties.get("password"))
                            + "; " + dialect.errors().remedy(cause).orElse("check the URL, the user and the password");
            // The cause is left out because drivers and pools quote the URL in it.
            throw new LoadException("cannot connect to " + (source ? "the source " : "") + url.name() + ": " + finding);
        }
    }

    /** A connection in auto-commit, whatever the pool's habit. One in its owner's transaction is refused, and left as it is. */
    public Session open() {
        try {
            Connection connection = dataSource.getConnection();
            if (!connection.getAutoCommit() && isInOwnersTransaction(connection)) {
                connection.close();
                throw new LoadException(
                        "the DataSource gave a connection with a transaction in progress, which Tableload must not commit; give it the pool behind the transaction-aware DataSource, and join the transaction with load(connection, spec)");
            }
            return Session.own(handles, dialect.transactions().savepoints(), connection);
        } catch (SQLException e) {
            throw new DriverFailure(e);
        }
    }

    /** The caller's connection, as it is. */
    public Session borrow(Connection connection) {
        return Session.borrowed(handles, dialect.transactions().savepoints(), connection);
    }

    /** A pool's own test query can begin a transaction too. But a pool never gives out one connection twice at once. */
    private boolean isInOwnersTransaction(Connection connection) throws SQLException {
        return switch (dialect.transactions().state(borrow(connection))) {
            case NONE -> false;
            case HAS_WRITTEN -> true;
            case OPEN -> {
                try (Connection second = dataSource.getConnection()) {
                    yield second.getMetaData()
                            .getConnection()
                            .equals(connection.getMetaData().getConnection());
                }
            }
        };
    }

    /** Runs work on a connection of its own, never one that the caller has open. */
    public <T> T with(Function<Session, T> work) {
        try (Session session = open()) {
            return work.apply(session);
        } catch (JdbiException e) {
            throw failure(e);
        }
    }

    /** Reads in the caller's transaction, behind a savepoint so that a failure does not spoil it. */
    public <T> T within(Connection borrowed, Function<Session, T> work) {
        try (Transaction transaction = new Transaction(dialect, borrow(borrowed))) {
            transaction.begin(new Transactions.Purpose(ZoneOffset.UTC, false));
            return work.apply(transaction.session());
        } catch (JdbiException e) {
            throw failure(e);
        }
    }

    /** For the ledger's own statements. */
    public <T> T inTransaction(Function<Session, T> work) {
        return inTransaction(new Transactions.Purpose(ZoneOffset.UTC, true), work);
    }

    /** For the user's own SQL, which gets the session as it is but for its zone. */
    public <T> T inPlainTransaction(Function<Session, T> work) {
        return inTransaction(new Transactions.Purpose(ZoneOffset.UTC, false), work);
    }

    private <T> T inTransaction(Transactions.Purpose purpose, Function<Session, T> work) {
        try (Transaction transaction = new Transaction(dialect, open())) {
            transaction.begin(purpose);
            T result = work.apply(transaction.session());
            transaction.commit();
            transaction.makeDurable();
            return result;
        } catch (JdbiException e) {
            throw failure(e);
        }
    }

    /** Any exception as a message for the user. */
    public LoadException failure(RuntimeException error) {
        if (error instanceof LoadException known) {
            return known;
        }
        SQLException cause = DriverFailure.cause(error);
        if (cause == null) {
            return new LoadException(error.toString(), error);
        }
        String remedy = dialect.errors().lostConnection(error)
                ? "; the connection was lost"
                : dialect.errors().isMissingPrivilege(cause)
                        ? "; have the privilege granted, or connect as another user"
                        : dialect.errors()
                                .remedy(cause)
                                .map(words -> "; " + words)
                                .orElse("");
        return new LoadException(name + ": " + dialect.errors().message(cause) + remedy, error);
    }

    public DataSource dataSource() {
        return dataSource;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Its URL, without user, password and options. */
    public String name() {
        return name;
    }

    @Override
    public void close() {
        if (ownPool != null) {
            ownPool.close();
        }
    }
}
