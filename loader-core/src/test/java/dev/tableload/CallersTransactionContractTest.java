package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.Counts;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.LoadSpec;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Loads, jobs and replays inside a transaction that the caller ends. */
class CallersTransactionContractTest extends Contract {
    private static List<String> seen(Connection connection, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (ResultSet rows = connection.createStatement().executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    private Connection begin(int isolation) throws SQLException {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY, p int, FOREIGN KEY (p) REFERENCES p (id))");
        loader.ledger().init(List.of());
        Connection connection = db.connect();
        connection.setTransactionIsolation(isolation);
        connection.setAutoCommit(false);
        connection.createStatement().execute("INSERT INTO p VALUES (1)");
        return connection;
    }

    @ParameterizedTest
    @CsvSource({"2, true", "2, false", "4, true", "8, true", "8, false"})
    void rowsRejectsAndEntriesShareTheTransactionsFate(int isolation, boolean commits) throws SQLException {
        try (Connection connection = begin(isolation)) {
            assertThat(loader.load(connection, csv("t", "id,p\n1,1\n2,2\n").build())
                            .counts())
                    .isEqualTo(new Counts(2, 1, 0, 0, 1));
            connection.createStatement().execute("INSERT INTO p VALUES (2)");
            assertThat(loader.replay(connection, RejectQuery.all()))
                    .singleElement()
                    .returns(1L, report -> report.counts().loaded());
            assertThat(connection.getTransactionIsolation()).isEqualTo(isolation);
            if (commits) {
                connection.commit();
            } else {
                connection.rollback();
            }
        }
        assertThat(table("t")).isEqualTo(commits ? List.of("1|1", "2|2") : List.of());
        assertThat(db.rows("SELECT status FROM tableload.rejects"))
                .isEqualTo(commits ? List.of("replayed") : List.of());
        assertThat(loader.ledger().loads(null, 9)).hasSize(commits ? 2 : 0);
    }

    @Test
    void aFailedLoadAndADryRunRollBackOnlyThemselves() throws SQLException {
        try (Connection connection = begin(Connection.TRANSACTION_READ_COMMITTED)) {
            assertThatThrownBy(() -> loader.load(
                            connection,
                            csv("t", "id,p\n1,1\n2,2\n").maxRejects(0).build()))
                    .hasMessageContaining("Nothing was written");
            assertThatThrownBy(() ->
                            loader.load(connection, csv("t", "id,wrong\n1,1\n").build()))
                    .hasMessageContaining("wrong");
            loader.load(connection, csv("t", "id,p\n1,1\n").dryRun(true).build());
            assertThat(seen(connection, "SELECT id FROM p")).containsExactly("1");
            assertThat(seen(connection, "SELECT id FROM t")).isEmpty();
            assertThat(seen(connection, "SELECT status FROM " + db.ledger("loads")))
                    .containsExactly("failed");
            connection.rollback();
        }
        assertThat(db.rows("SELECT id FROM p")).isEmpty();
        assertThat(loader.ledger().loads(null, 9)).isEmpty();
    }

    @Test
    void aConnectionWithoutATransactionIsRefused() throws SQLException {
        LoadSpec spec = csv("t", "id\n1\n").build();
        Connection connection = db.connect();
        assertThatThrownBy(() -> loader.load(connection, spec)).hasMessageContaining("auto-commit");
        connection.close();
        assertThatThrownBy(() -> loader.load(connection, spec)).hasMessageContaining("the connection is closed");
    }
}
