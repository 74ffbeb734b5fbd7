package dev.tableload.internal.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A data source that gets each connection from a function. */
public record Connections(Opener opener) implements DataSource {
    /** Gives a connection. */
    public interface Opener {
        Connection open() throws SQLException;
    }

    /** Sees a call before the connection does. */
    public interface Interceptor {
        /** True if it has dealt with the call, which must then be one without a result. */
        boolean handles(String method) throws SQLException;
    }

    public static Connection intercept(Connection connection, Interceptor interceptor) {
        return (Connection) Proxy.newProxyInstance(
                Connections.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        return interceptor.handles(method.getName()) ? null : method.invoke(connection, arguments);
                    } catch (DriverFailure | InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                });
    }

    @Override
    public Connection getConnection() throws SQLException {
        return opener.open();
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
