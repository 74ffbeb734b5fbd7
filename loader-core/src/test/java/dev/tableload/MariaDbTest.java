package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.Mode;
import dev.tableload.testing.Vendor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only MariaDB and its driver do. */
class MariaDbTest extends OnDatabase {
    @Override
    Vendor vendor() {
        return Vendor.MARIADB;
    }

    @Test
    void aBatchGoesAsOneStatement() {
        sql("CREATE TABLE t (id int, v text)");
        String inserts =
                "SELECT variable_value FROM information_schema.global_status WHERE variable_name = 'COM_INSERT'";
        long before = Long.parseLong(db.value(inserts));
        load(csv("t", lines("id,v", 2000, i -> i + ",a")));
        assertThat(Long.parseLong(db.value(inserts)) - before).isLessThan(100);
    }

    @Test
    void aBatchKeepsEachValueWhateverTheOneBeforeItWas() {
        sql(
                "CREATE TABLE t (id AUTO PRIMARY KEY, n bigint unsigned, d decimal(30,20), f float, b varbinary(4), at datetime(6), v varchar(5) NOT NULL DEFAULT (lower('X')))");
        load(
                csv(
                        "t",
                        "id,n,d,f,b,at,v\n,,,,,,y\n,18446744073709551615,1e-20,0.1,0x00ff,2024-01-31 10:00:00.000001,😀\n,1,1e9,,0x,2024-01-31,\\\n,,,2,,,\n"));
        assertThat(db.rows("SELECT n, concat(d), f, hex(b), concat(at), v FROM t ORDER BY id"))
                .containsExactly(
                        "~|~|~|~|~|y",
                        "18446744073709551615|0.00000000000000000001|0.1|00FF|2024-01-31 10:00:00.000001|😀",
                        "1|1000000000.00000000000000000000|~||2024-01-31 00:00:00|\\",
                        "~|~|2|~|~|x");
    }

    @Test
    void aTableThatCannotRollBackIsRefused() {
        sql("CREATE TABLE t (id int) ENGINE=MyISAM");
        assertRefused(csv("t", "id\n1\n"), "MyISAM", "cannot roll back", "ENGINE=InnoDB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        float(10,2) | 1.10 | 1.10
        float(10,2) | 12345678.91 | !inexact
        year | 2024 | 2024
        year | 24 | !out_of_range
        year | 2024.6 | !inexact
        bit(64) | 18446744073709551615 | 18446744073709551615
        bit(64) | -1 | !out_of_range
        binary(2) | 0x01 | !invalid
        tinyint(1) | yes | 1
        tinyint(1) | -2 | -2
        tinyint(1) | 128 | !out_of_range
        time | 36:00:00 | 36:00:00
        time(1) | -0:30:00.5 | -00:30:00.5
        time | 839:00 | !out_of_range
        time | 36:00:00.5 | !inexact
        set('a','b') | 3 | !invalid
        enum('👍 up','👎') | 👎 | 👎
        enum('👍 up','👎') | ? | !invalid
        double | NaN | !out_of_range
        """)
    void aColumnTakesWhatItHoldsAndNoMore(String type, String text, String expected) {
        sql("CREATE TABLE t (id int, v " + type + ")");
        LoadReport report = load(csv("t", "id,v\n1,\n2," + text + "\n"));
        assertThat(
                        report.examples().isEmpty()
                                ? db.value("SELECT concat(v" + (type.startsWith("bit") ? " + 0" : "")
                                        + ") FROM t WHERE id = 2")
                                : "!" + report.examples().get(0).problem().code())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "year, 2024, 24",
        "year, 0, soon",
        "double, 0, NaN",
        "date, 0000-00-00, infinity",
        "bit(8), 0, 256",
        "varchar(9) charset latin1, ?, Ł",
        "inet4, 0.0.0.0, none"
    })
    void aBadKeyUpdatesNoOtherRow(String type, String stored, String bad) {
        sql("CREATE TABLE t (k " + type + " UNIQUE, v int); INSERT INTO t VALUES ("
                + (stored.equals("0") ? "0" : "'" + stored + "'") + ", 1)");
        load(csv("t", "k,v\n" + bad + ",2\n,3\n").mode(Mode.UPSERT).key(List.of("k")));
        assertThat(db.rows("SELECT v FROM t ORDER BY v")).containsExactly("1", "3");
        assertThat(rejects()).hasSize(1);
    }

    @Test
    void defaultsAreTheServersOwn() {
        sql(
                "CREATE TABLE t (id int, s varchar(5) NOT NULL DEFAULT '😀?', f float NOT NULL DEFAULT 1234567.5, slash varchar(5) NOT NULL DEFAULT 'a\\\\b')");
        load(csv("t", "id,s,f,slash\n1,,,\n"));
        assertThat(db.rows("SELECT s, CAST(f AS double), slash FROM t")).containsExactly("😀?|1234567.5|a\\b");
    }

    @Test
    void aCreatedColumnHoldsInstantsOfAnyYear() {
        load(csv("t", "id,at\n1,1965-01-01T10:00:00+01:00\n2,2040-01-01T10:00:00Z\n")
                .create(true));
        assertThat(table("t")).containsExactly("1|1965-01-01 09:00:00", "2|2040-01-01 10:00:00");
    }

    @Test
    void aQueryShowsASmallNumberAsItIs() {
        sql("CREATE TABLE t (v tinyint(1)); INSERT INTO t VALUES (2)");
        List<List<String>> rows = new ArrayList<>();
        loader.query("SELECT v FROM t", columns -> {}, rows::add);
        assertThat(rows).containsExactly(List.of("2"));
    }

    @Test
    void aTriggersOwnErrorNumberRejectsItsRow() {
        db.run(
                "CREATE TABLE t (v int)",
                "CREATE TRIGGER guard BEFORE INSERT ON t FOR EACH ROW IF new.v = 2 THEN SIGNAL SQLSTATE '45000' SET message_text = 'not 2', mysql_errno = 30001; ELSEIF new.v = 3 THEN SIGNAL SQLSTATE 'ZZ001' SET mysql_errno = 9000; END IF");
        load(csv("t", "v\n1\n2\n3\n4\n"));
        assertThat(rejects()).containsExactly("3|database", "4|database");
    }

    @Test
    void aRejectOfHalfAPacketIsKeptFixedAndReplayed() {
        sql("CREATE TABLE t (id int, v longtext)");
        String before = db.value("SELECT @@global.max_allowed_packet");
        db.run("SET GLOBAL max_allowed_packet = 16777216");
        try (Loader small = Loader.connect(db.url(), Map.of())) {
            small.load(csv("t", "id,v\nw,a\nx," + "'".repeat(1 << 20) + "a".repeat(8 << 20) + "\n1,b\ny,c\n")
                    .build());
            assertThat(rejects()).containsExactly("2|invalid", "3|invalid", "5|invalid");
            small.ledger().fix(RejectQuery.open().withValue("x"), Map.of("id", "2"));
            small.replay(RejectQuery.all());
        } finally {
            db.run("SET GLOBAL max_allowed_packet = " + before);
        }
        assertThat(db.value("SELECT length(v) FROM t WHERE id = 2")).isEqualTo(String.valueOf(9 << 20));
    }

    @Test
    void aUserWhoCannotSeeEveryTableMayNotReplaceOrLeaveHalfALedger() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1); CREATE TABLE c (t int REFERENCES t (id) ON DELETE CASCADE); INSERT INTO c VALUES (1); CREATE DATABASE tableload");
        Consumer<String> forClerk = statement -> List.of("localhost", "127.0.0.1")
                .forEach(host -> db.run(statement.replace("CLERK", "clerk@'" + host + "'")));
        forClerk.accept("CREATE OR REPLACE USER CLERK IDENTIFIED BY 'pw'");
        forClerk.accept("GRANT ALL ON tableload_test.t TO CLERK");
        forClerk.accept("GRANT SELECT, INSERT, UPDATE, DELETE, CREATE ON tableload.* TO CLERK");
        Consumer<Mode> asClerk = mode -> {
            try (Loader clerk = Loader.connect(db.as("clerk", "pw").url(), Map.of())) {
                clerk.load(csv("t", "id\n2\n").mode(mode).build());
            }
        };
        assertThatThrownBy(() -> asClerk.accept(Mode.APPEND)).hasMessageContaining("cannot create the ledger");
        forClerk.accept("GRANT ALL ON tableload.* TO CLERK");
        asClerk.accept(Mode.APPEND);
        assertThatThrownBy(() -> asClerk.accept(Mode.REPLACE))
                .hasMessageContaining("GRANT SELECT ON `tableload_test`.*");
        forClerk.accept("GRANT SELECT ON tableload_test.* TO CLERK");
        assertThatThrownBy(() -> asClerk.accept(Mode.REPLACE))
                .hasMessageContaining("rows of tableload_test.c refer to it");
        assertThat(db.rows("SELECT * FROM c")).containsExactly("1");
    }
}
