package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.internal.jdbc.Connections;
import dev.tableload.report.LoadListener;
import dev.tableload.report.RejectQuery;
import dev.tableload.report.Verification;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Migration;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only SQLite does: it stores anything anywhere, and has one writer. */
class SqliteTest extends OnDatabase {
    @Override
    Vendor vendor() {
        return Vendor.SQLITE;
    }

    @ParameterizedTest
    @ValueSource(strings = {"REPLACE", "IGNORE", "ROLLBACK", "FAIL"})
    void aTablesOwnPolicyForConflictsLosesNoRow(String policy) {
        sql("CREATE TABLE t (id int PRIMARY KEY ON CONFLICT " + policy + ", v text)");
        load(csv("t", "id,v\n1,a\n2,b\n1,c\n3,d\n"));
        assertThat(table("t")).containsExactly("1|a", "2|b", "3|d");
        assertThat(rejects()).containsExactly("4|duplicate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " DEFERRABLE INITIALLY DEFERRED"})
    void foreignKeysHoldThoughTheConnectionDoesNotEnforceThem(String deferral) {
        sql(
                "CREATE TABLE p (id integer PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (id int, p int REFERENCES p"
                        + deferral + ")");
        try (Loader lax = Loader.on(new Connections(
                () -> DriverManager.getConnection(db.url().replace("foreign_keys=on", "foreign_keys=off"))))) {
            lax.load(csv("t", "id,p\n1,1\n2,9\n3,\n").build());
        }
        assertThat(table("t")).containsExactly("1|1", "3|~");
        assertThat(rejects()).containsExactly("3|foreign_key");
    }

    @Test
    void valuesAreHeldToTheDeclaredTypes() {
        sql("CREATE TABLE t (id int, d decimal(30,10), day date, ok boolean, v varchar(2))");
        load(csv("t", "id,d,day,ok,v\n1,0.1,31.01.2024,yes,01\n2,12345678901.0123456789,,,\n3,,soon,,\n4,,,,abc\n"));
        assertThat(db.rows("SELECT typeof(d), day, ok + 0, v FROM t")).containsExactly("real|2024-01-31|1|01");
        assertThat(rejects()).containsExactly("3|inexact", "4|invalid", "5|too_long");
    }

    @Test
    void aNewColumnKeepsEveryDigit() {
        load(csv("t", "id,d\n1,12345678901.0123456789\n").create(true));
        assertThat(db.value("SELECT d || '' FROM t")).isEqualTo("12345678901.0123456789");
    }

    @Test
    void aMigrationWidensTypesToTheirValuesAndRejectsOtherKinds() {
        sql(
                "CREATE TABLE t (id integer PRIMARY KEY, price integer, small smallint, d decimal(3,1), v varchar(2), free, seen date);"
                        + " INSERT INTO t VALUES (1, 2.32, 70000, 100.25, 'long', 7, '2024-01-31'), (2, '1,000', 0, 0, '', 8, NULL), (3, 0, 0, 0, '', 9, 86400), (4, 0, 0, 0, CAST(x'ff' AS text), 9, NULL)");
        TestDatabase h2 = Vendor.H2.freshDatabase().orElseGet(() -> org.junit.jupiter.api.Assumptions.abort());
        try (Loader target = Loader.connect(h2.url(), Map.of())) {
            target.migrate(Migration.from(db.url()));
            assertThat(h2.rows("SELECT price, small, d, v, free + 1, seen FROM t"))
                    .containsExactly("2.32|70000|100.25|long|8|2024-01-31");
            assertThat(h2.rows("SELECT column_name FROM tableload.rejects ORDER BY line"))
                    .containsExactly("price", "seen", "v");
            assertThat(target.verify(Migration.from(db.url())).outcome()).isEqualTo(Verification.Outcome.LACKS_REJECTS);
            target.replay(
                    RejectQuery.open().withColumn("seen"),
                    false,
                    load -> load.pattern("seen", "epoch_seconds"),
                    LoadListener.NONE);
            assertThat(h2.value("SELECT seen FROM t WHERE id = 3")).isEqualTo("1970-01-02");
        }
    }

    @Test
    void aMigrationToSqliteKeepsSpellingsAndCollationsAndOneElsewhereKeepsZones() {
        sql(
                "CREATE TABLE u (email text COLLATE NOCASE PRIMARY KEY); CREATE TABLE t (email text REFERENCES u, at datetime CHECK (at > '2000'), ok boolean, seen date, free);"
                        + " INSERT INTO u VALUES ('a@b'); INSERT INTO t VALUES ('A@B', '2020-01-01T10:00:00+02:00', 't', 86400, 1), ('a@b', '2020-01-01 10:00', 1, NULL, 'x')");
        TestDatabase copy = vendor().freshDatabase().orElseThrow();
        try (Loader target = Loader.connect(copy.url(), Map.of());
                Loader h2 = Loader.connect("jdbc:h2:mem:", Map.of())) {
            assertThat(target.migrate(Migration.from(db.url())).notes())
                    .containsExactly("t.free has both text and numbers, which all become text");
            String stored = "SELECT email, quote(at), quote(ok), quote(seen) FROM t";
            assertThat(copy.rows(stored)).hasSize(2).isEqualTo(db.rows(stored));
            assertThat(String.join("\n", h2.plan(Migration.from(db.url())).notes()))
                    .contains("t.at has times with a zone", "NOCASE of email (u)", "the check at > '2000'");
        }
    }

    @Test
    void anotherWriterIsWaitedForOnlySoLong() throws SQLException {
        sql("CREATE TABLE t (id int)");
        load(csv("t", "id\n1\n"));
        try (Connection other = db.connect();
                Loader hasty = Loader.connect(db.url() + "&busy_timeout=100", Map.of())) {
            other.setAutoCommit(false);
            other.createStatement().execute("INSERT INTO t VALUES (5)");
            assertThatThrownBy(() -> hasty.load(csv("t", "id\n2\n").build()))
                    .isInstanceOf(LoadException.class)
                    .hasMessageContainingAll("one writer", "busy_timeout");
        }
        assertThat(db.rows("SELECT id FROM t")).containsExactly("1");
    }
}
