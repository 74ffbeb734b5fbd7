package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tableload.internal.jdbc.Connections;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.spec.WriteMethod;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

/** A load touches nothing that is not its own. */
class NeighboursContractTest extends Contract {
    /** Gives one connection again and again, and does not close it, as a transaction-aware data source does. */
    private static DataSource sharing(Connection connection) {
        return new Connections(() -> (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("close") ? null : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    @Test
    void theCallersTransactionIsNeverCommitted() throws SQLException {
        sql("CREATE TABLE t (id int, n int)");
        try (Connection connection = db.connect();
                Loader shared = Loader.on(sharing(connection))) {
            connection.setAutoCommit(false);
            connection.createStatement().execute("INSERT INTO t VALUES (1, 1)");
            for (Runnable call : List.<Runnable>of(
                    () -> shared.load(csv("t", "id\n2\n").build()),
                    () -> shared.load(csv("t", "id\n2\n").dryRun(true).build()),
                    () -> shared.describe(List.of("t")),
                    () -> shared.ledger().loads(null, 1))) {
                assertThatThrownBy(call::run).hasMessageContaining("transaction in progress");
            }
            connection.rollback();
            // These drivers do not say whether a transaction has begun.
            boolean known = vendor != Vendor.SQLITE && !vendor.isOther();
            connection.setAutoCommit(!known);
            shared.describe(List.of("t"));
            assertThat(connection.getAutoCommit()).isEqualTo(!known);
        }
        assertThat(table("t")).isEmpty();
    }

    @Test
    void aPoolThatDoesNotAutoCommitServes() {
        sql("CREATE TABLE t (id int, n int)");
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(db.url());
        config.setAutoCommit(false);
        config.setConnectionInitSql("SELECT count(*) FROM t");
        try (HikariDataSource pool = new HikariDataSource(config);
                Loader pooled = Loader.on(pool)) {
            pooled.load(csv("t", "id\n2\n").build());
        }
        assertThat(table("t")).containsExactly("2|~");
    }

    private static final class R__Rows extends LoadMigration {
        R__Rows(Path file) {
            super(file, load -> load.into("t"));
        }
    }

    @Test
    void aMigrationLoadsAtRepeatableReadAndLeavesDeferredKeysDeferred() throws Exception {
        boolean defers = vendor == Vendor.POSTGRESQL;
        sql("CREATE TABLE t (id int PRIMARY KEY, up int REFERENCES t (id)" + (defers ? " INITIALLY DEFERRED)" : ")"));
        load(csv("t", "id\n1\n"));
        try (Connection connection = db.connect()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            connection.setAutoCommit(false);
            connection.createStatement().execute("SELECT count(*) FROM t");
            new R__Rows(file("rows.csv", "id,up\n2,1\n")).migrate(new org.flywaydb.core.api.migration.Context() {
                @Override
                public org.flywaydb.core.api.configuration.Configuration getConfiguration() {
                    return Flyway.configure().dataSource(db.url(), null, null);
                }

                @Override
                public Connection getConnection() {
                    return connection;
                }
            });
            if (defers) {
                connection
                        .createStatement()
                        .execute(
                                "INSERT INTO t VALUES (4, 3); INSERT INTO t VALUES (3, 1); DELETE FROM t WHERE id > 2");
            }
            connection.commit();
        }
        assertThat(table("t")).containsExactly("1|~", "2|1");
        assertThat(db.rows("SELECT status FROM tableload.loads")).containsExactly("succeeded", "succeeded");
    }

    @Test
    void aJobOnASchemaThatFlywayHasNotManagedNeedsABaseline() throws IOException {
        sql("CREATE TABLE old (id int)");
        Files.createDirectory(folder.resolve("sql"));
        file("sql/V1__t.sql", "CREATE TABLE t (id int, n int);");
        file("t.csv", "id\n1\n");
        String job = "migrations: sql\nloads: [{source: t.csv}]\n";
        assertThatThrownBy(() -> loader.run(Jobs.read(file("job.yaml", job)))).hasMessageContaining("baseline: 0");
        loader.run(Jobs.read(file("job.yaml", job + "baseline: 0\n")));
        assertThat(table("t")).containsExactly("1|~");
    }

    @Test
    void aJobCreatesParentsFirst() {
        file("a.csv", "id,b\n1,2\n");
        file("b.csv", "id\n2\n");
        file(
                "s.yaml",
                "entities:\n  a: {fields: {id: int, b: int}, sqlConstraints: ['FOREIGN KEY (b) REFERENCES b (id)']}\n  b: {key: [id], fields: {id: int}}\n");
        loader.run(
                Jobs.read(
                        file(
                                "job.yaml",
                                "defaults: {create: true, schema: s.yaml}\nloads: [{table: a, source: a.csv}, {table: b, source: b.csv}]\n")));
        assertThat(table("a")).containsExactly("1|2");
    }

    @Test
    void anErrorInsideACheckOrAGeneratedColumnRejectsItsRow() {
        String check = switch (vendor) {
            case H2, HSQLDB, FIREBIRD -> "CAST(v AS int) > 0";
            case SQLITE -> "json(v) IS NOT NULL AND 10 / n IS NOT NULL";
            case MYSQL -> "json_length(v) > 0";
            case MARIADB -> "(str_to_date(v, '%Y') IS NULL OR n > 0)";
            case POSTGRESQL -> "to_tsquery('simple', v) IS NOT NULL";
        };
        // Firebird computes a column only when it is read.
        sql("CREATE TABLE t (n int, v varchar(9), part decimal(9,2) GENERATED ALWAYS AS (10 / n)"
                + (vendor == Vendor.H2 || vendor.isOther() ? "" : " STORED") + ", CHECK (" + check
                + (vendor == Vendor.FIREBIRD ? " AND 10 / n > 0" : "") + "))");
        for (WriteMethod method : WriteMethod.values()) {
            LoadReport report =
                    load(csv("t", "n,v\n1,2024\n0,2024\n2,(a\n").method(method).again(true));
            assertThat(report.counts()).isEqualTo(new Counts(3, 1, 0, 0, 2));
        }
    }
}
