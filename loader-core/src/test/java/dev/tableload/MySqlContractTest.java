package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.MigrationReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.report.Verification;
import dev.tableload.spec.Migration;
import dev.tableload.spec.Mode;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What MySQL and MariaDB have in common. */
class MySqlContractTest extends Contract {
    @BeforeEach
    void onlyThese() {
        assumeTrue(vendor.isMySql());
    }

    @Test
    void aLaxModeChangesNothing() {
        sql(
                "CREATE TABLE t (id AUTO PRIMARY KEY, v varchar(3) CHARACTER SET latin1, n tinyint unsigned, twice tinyint AS (n * 2) STORED)");
        try (Loader lax = Loader.connect(db.url() + "&sessionVariables=sql_mode='NO_BACKSLASH_ESCAPES'", Map.of())) {
            lax.load(csv("t", "id,v,n\n0,a\\',1\n2,Ł,1\n3,a,-1\n4,a,100\n").build());
        }
        assertThat(table("t")).containsExactly("0|a\\'|1|2");
        assertThat(db.rows("SELECT line FROM tableload.rejects ORDER BY line")).containsExactly("3", "4", "5");
    }

    @Test
    void aSmallCharacterSetTakesJustWhatTheServerWould() {
        sql("CREATE TABLE t (id int, western varchar(3) CHARACTER SET latin1, short text CHARACTER SET utf8mb3)");
        load(csv("t", "id,western,short\n1,€ÿŸ,大\n2,Ł,\n3,,😀\n"));
        assertThat(table("t")).containsExactly("1|€ÿŸ|大");
        assertThat(loader.ledger()
                        .rejects(RejectQuery.open())
                        .map(reject -> reject.problem().reason()))
                .containsExactly("has a character that latin1 lacks", "has a character that utf8mb3 lacks");
    }

    @Test
    void itsOwnTypesAreMigratedSoThatEveryValueFits() {
        Optional<TestDatabase> postgres = Vendor.POSTGRESQL.freshDatabase();
        assumeTrue(postgres.isPresent());
        sql(
                "SET sql_mode = ''; CREATE TABLE Item (id bigint unsigned AUTO_INCREMENT PRIMARY KEY, big bigint unsigned, ok tinyint(1), stars tinyint(1), kind enum('a,b', ' c'), tags set('x', 'y z') DEFAULT 'x',"
                        + " bits bit(5) DEFAULT b'11', span time, f float, seen datetime NOT NULL DEFAULT '0000-00-00 00:00:00' COMMENT 'last', FULLTEXT KEY words (note), note text) ENGINE=MyISAM;"
                        + " INSERT INTO Item VALUES (1, 18446744073709551615, 1, 5, ' c', 'x,y z', b'101', '-30:00:00', 1.2345678, '0000-00-00', NULL), (2, 0, 0, 0, NULL, '', 0, 0, 0, '2020-02-00', ''), (9, 0, 0, 0, NULL, '', 0, 0, 0, 0, ''); DELETE FROM Item WHERE id = 9");
        try (Loader target = Loader.connect(postgres.get().url(), Map.of())) {
            assertThat(String.join(
                            "\n", target.migrate(Migration.from(db.url())).notes()))
                    .contains("Item.seen: 1 zero date as NULL", "the index words", "MyISAM");
            assertThat(target.verify(Migration.from(db.url())).outcome()).isEqualTo(Verification.Outcome.LACKS_REJECTS);
        }
        postgres.get().run("INSERT INTO item DEFAULT VALUES");
        assertThat(postgres.get().rows("SELECT i::text FROM item i ORDER BY id"))
                .containsExactly(
                        "(1,18446744073709551615,t,5,\" c\",\"{x,\"\"y z\"\"}\",00101,-30:00:00,1.2345678,,)",
                        "(10,,,,,{x},00011,,,,)");
        assertThat(postgres.get().value("SELECT col_description('item'::regclass, 10)"))
                .isEqualTo("last");
    }

    @Test
    void whatItCannotHaveIsNamedAndDoesNotStopAMigration() {
        Optional<TestDatabase> source = Vendor.POSTGRESQL.freshDatabase();
        assumeTrue(source.isPresent());
        source.get()
                .run(
                        "CREATE TABLE p (id int PRIMARY KEY, url varchar(1000) UNIQUE, name text)",
                        "CREATE UNIQUE INDEX by_name ON p (name)",
                        "CREATE TABLE t (p int CONSTRAINT plus CHECK (p > 0) REFERENCES p ON UPDATE CASCADE)",
                        "INSERT INTO p VALUES (1, 'a', 'b')",
                        "INSERT INTO t VALUES (1)");
        MigrationReport report = loader.migrate(Migration.from(source.get().url()));
        assertThat(report.total().loaded()).isEqualTo(2);
        assertThat(report.notes())
                .hasSize(vendor == Vendor.MYSQL ? 2 : 1)
                .anyMatch(note -> note.contains("the check plus"));
    }

    @Test
    void theKeyIsFoundWithGrantsOnOneTable() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 0); DROP USER IF EXISTS clerk@'%', clerk@localhost; CREATE USER clerk@'%' IDENTIFIED BY 'pw', clerk@localhost IDENTIFIED BY 'pw';"
                        + " GRANT SELECT, INSERT, UPDATE ON t TO clerk@'%', clerk@localhost; GRANT ALL ON tableload.* TO clerk@'%', clerk@localhost");
        try (Loader clerk = Loader.connect(db.as("clerk", "pw").url(), Map.of())) {
            clerk.load(csv("t", "id,v\n1,5\n").mode(Mode.UPSERT).build());
        }
        assertThat(table("t")).containsExactly("1|5");
    }

    @Test
    void theLoopbackAddressNeedsNoSettingForTls() {
        sql("CREATE TABLE t (id int, v int)");
        try (Loader plain =
                Loader.connect(db.url().replaceFirst("jdbc:mariadb://(.*)\\?.*", "mysql://root@$1"), Map.of())) {
            assertThat(plain.load(csv("t", "id\n1\n").build()).counts().loaded())
                    .isOne();
        }
    }

    @Test
    void aSystemVersionedTableTakesAnUpsert() {
        assumeTrue(vendor == Vendor.MARIADB);
        sql("CREATE TABLE t (id int PRIMARY KEY, v int) WITH SYSTEM VERSIONING; INSERT INTO t VALUES (1, 0)");
        load(csv("t", "id,v\n1,5\n2,6\n").mode(Mode.UPSERT));
        assertThat(table("t")).containsExactly("1|5", "2|6");
    }
}
