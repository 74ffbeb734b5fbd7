package dev.tableload.internal.db;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tableload.row.LoadException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A source of connections, with its dialect. It closes only a pool that it opened. */
public final class Database implements AutoCloseable {
    private final DataSource dataSource;

    private final @Nullable HikariDataSource ownPool;
    private final String name;
    private final Dialect dialect;

    private Database(DataSource dataSource, @Nullable HikariDataSource ownPool, Dialect dialect, String name) {
        this.dataSource = dataSource;

        this.ownPool = ownPool;
        this.dialect = dialect;
        this.name = name;
    }

    public static Database on(DataSource dataSource) {
        try (Connection connection = dataSource.getConnection()) {
            DatabaseMetaData about = connection.getMetaData();
            return new Database(
                    dataSource,
                    null,
                    dialect(about.getDatabaseProductName()).on(about),
                    DatabaseUrl.parse(about.getURL()).name());
        } catch (SQLException e) {
            throw new LoadException("cannot connect to the database: " + e.getMessage(), e);
        }
    }

    public static Database connect(String text, Map<String, String> environment) {
        Dialect dialect = dialect(DatabaseUrl.parse(text).vendor());
        DatabaseUrl url = dialect.complete(DatabaseUrl.parse(text), environment);
        HikariConfig config = new HikariConfig();
        config.setPoolName("tableload");
        config.setMinimumIdle(1);
        config.setMaximumPoolSize(40);
        config.setConnectionTimeout(5000);
        Map<String, String> properties = new HashMap<>(dialect.connectionDefaults(url.jdbc(), environment));
        for (String key : List.of("user", "password")) {
            String value = environment.get("TABLELOAD_" + key.toUpperCase(Locale.ROOT));
            if (value != null && !url.sets(key)) {
                properties.put(key, value);
            }
        }
        properties.putAll(url.credentials());
        Properties settings = new Properties();
        settings.putAll(properties);
        config.setDataSource(new Connections(() -> dialect.connect(url.jdbc(), settings)));
        try {
            HikariDataSource pool = new HikariDataSource(config);
            try (Connection connection = pool.getConnection()) {
                return new Database(pool, pool, dialect.on(connection.getMetaData()), url.name());
            }
        } catch (RuntimeException | SQLException e) {
            SQLException cause = Sql.cause(e);
            boolean unread = cause == null || String.valueOf(cause.getMessage()).startsWith("No suitable driver");
            String finding =
                    cause == null || unread ? "no driver on the class path accepts the URL" : dialect.message(cause);
            // The cause is left out because drivers and pools quote the URL in it.
            throw new LoadException("cannot connect to " + url.name() + ": "
                    + url.hide(finding.replaceFirst("\\.$", ""), properties.get("password"))
                    + "; check the URL, the user and the password");
        }
    }

    /** The dialect for a product's name or a URL. */
    public static Dialect dialect(String name) {
        String product = name.contains(":") ? DatabaseUrl.parse(name).vendor() : name;
        List<String> known = new ArrayList<>();
        for (Dialect dialect : ServiceLoader.load(Dialect.class, Dialect.class.getClassLoader())) {
            if (dialect.handles(product)) {
                return dialect;
            }
            known.add(dialect.name());
        }
        throw new LoadException("\"" + product + "\" is not a supported database; use " + String.join(", ", known));
    }

    /** A connection in auto-commit, whatever the pool's habit. One in its owner's transaction is refused, and left as it is. */
    public Session open() {
        try {
            Connection connection = dataSource.getConnection();
            boolean manual = !connection.getAutoCommit();
            if (manual && isInOwnersTransaction(connection)) {
                connection.close();
                throw new LoadException(
                        "the DataSource gave a connection with a transaction in progress, which Tableload must not commit; call it outside that transaction, or give it the pool behind the transaction-aware DataSource");
            }
            connection.setAutoCommit(true);
            return new Session(connection, true, manual);
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }

    /** A pool's own test query can begin a transaction too. But a pool never gives out one connection twice at once. */
    private boolean isInOwnersTransaction(Connection connection) throws SQLException {
        return switch (dialect.transactionState(new Session(connection, false))) {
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
        } catch (Sql.Failure e) {
            throw failure(e);
        }
    }

    /** For the ledger's own statements. */
    public <T> T inTransaction(Function<Session, T> work) {
        return inTransaction(new Dialect.Purpose(ZoneOffset.UTC, true), work);
    }

    /** For the user's own SQL, which gets the session as it is but for its zone. */
    public <T> T inPlainTransaction(Function<Session, T> work) {
        return inTransaction(new Dialect.Purpose(ZoneOffset.UTC, false), work);
    }

    private <T> T inTransaction(Dialect.Purpose purpose, Function<Session, T> work) {
        try (Transaction transaction = new Transaction(this, null, purpose)) {
            T result = work.apply(transaction.session());
            transaction.commit();
            transaction.makeDurable();
            return result;
        } catch (Sql.Failure e) {
            throw failure(e);
        }
    }

    /** Any exception as a message for the user. */
    public LoadException failure(RuntimeException error) {
        if (error instanceof LoadException known) {
            return known;
        }
        SQLException cause = Sql.cause(error);
        if (cause == null) {
            return new LoadException(error.toString(), error);
        }
        String remedy = Sql.isConnectionLoss(error)
                ? "; the connection was lost"
                : String.valueOf(cause.getSQLState()).equals("42501")
                        ? "; have the privilege granted, or connect as another user"
                        : "";
        return new LoadException(name + ": " + dialect.message(cause) + remedy, error);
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
