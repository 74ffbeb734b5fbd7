package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.testing.Vendor;
import org.junit.jupiter.api.Test;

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
}
