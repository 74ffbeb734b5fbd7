package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.spec.Mode;
import dev.tableload.testing.Vendor;
import java.util.Map;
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
