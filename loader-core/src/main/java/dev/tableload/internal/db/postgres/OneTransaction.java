package dev.tableload.internal.db.postgres;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.db.Connections;
import dev.tableload.internal.db.Database;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;

/**
 * Runs Flyway inside one transaction. It sets {@code search_path} and the role for the whole session, and puts them back
 * in a later transaction. Through PgBouncer that may reach another server connection, and other clients inherit the first.
 */
final class OneTransaction {
    private OneTransaction() {}

    static void run(Database database, Consumer<DataSource> migration) {
        try (Session session = database.open()) {
            Connection connection = session.connection();
            connection.setAutoCommit(false);
            try {
                String[] found = Sql.list(
                                session, "SELECT current_setting('search_path'), current_setting('role')", row ->
                                        new String[] {row.getString(1), row.getString(2)})
                        .get(0);
                migration.accept(new Connections(() -> neverEnding(connection)));
                Sql.list(
                        session,
                        "SELECT set_config('search_path', ?, false), set_config('role', ?, false)",
                        row -> true,
                        found[0],
                        found[1]);
                connection.commit();
            } finally {
                connection.rollback();
                connection.setAutoCommit(true);
            }
        } catch (SQLException e) {
            throw new Sql.Failure(e);
        }
    }

    private static Connection neverEnding(Connection connection) {
        return (Connection) Proxy.newProxyInstance(
                OneTransaction.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                    try {
                        return List.of("commit", "rollback", "setAutoCommit", "close")
                                        .contains(method.getName())
                                ? null
                                : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                });
    }
}
