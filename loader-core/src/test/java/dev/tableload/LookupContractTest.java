package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import org.junit.jupiter.api.Test;

/** A natural key becomes an id, as the database would find it. */
class LookupContractTest extends Contract {
    /** A type of text that is compared without regard to letter case. */
    static String caseBlind(Vendor vendor, TestDatabase db) {
        if (vendor == Vendor.POSTGRESQL) {
            db.run("CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        }
        assumeTrue(!vendor.isOther());
        return switch (vendor) {
            case POSTGRESQL -> "varchar(9) COLLATE blind";
            case H2 -> "varchar_ignorecase(9)";
            case SQLITE -> "varchar(9) COLLATE NOCASE";
            default -> "varchar(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci";
        };
    }

    private void shop(String skuType) {
        sql("CREATE TABLE product (id int PRIMARY KEY, sku " + skuType
                + "); CREATE TABLE t (id int PRIMARY KEY, product int CHECK (product <> 13))");
    }

    @Test
    void aMissOrSeveralIsARejectAndAReplayLooksAgain() {
        shop("varchar(3)");
        sql("INSERT INTO product VALUES (1, 'A-1'), (2, 'two'), (3, 'two')");
        load(csv("t", "id,product\n1,A-1\n2,\n3,new\n4,two\n5,A-1x\n").lookup("product", "product(sku=product)"));

        assertThat(table("t")).containsExactly("1|1", "2|~");
        assertThat(rejects()).containsExactly("4|foreign_key", "5|foreign_key", "6|foreign_key");
        assertThat(firstReject().problem().message()).contains("\"new\" is the sku of no row in", "product");
        sql("INSERT INTO product VALUES (4, 'new'); DELETE FROM product WHERE id = 3");
        loader.replay(RejectQuery.all());
        assertThat(table("t")).containsExactly("1|1", "2|~", "3|4", "4|2");
    }

    @Test
    void manyKeysAreFoundByTheDatabasesCollation() {
        shop(caseBlind(vendor, db) + " UNIQUE");
        load(csv("product", lines("id,sku", 5000, i -> i + ",s" + i)));
        LoadReport report = load(csv(
                        "t",
                        lines(
                                "id,SKU",
                                40_000,
                                i -> i + (i % 7 == 0 ? ",S" : ",s") + (i % 5000 + (i > 39_998 ? 9000 : 1))))
                .lookup("product", "product(sku)"));

        assertThat(report.counts()).isEqualTo(new Counts(40_000, 39_990, 0, 0, 10));
        assertThat(db.value("SELECT count(*) FROM t WHERE product = id % 5000 + 1"))
                .isEqualTo("39990");
    }

    @Test
    void aJobLoadsTheParentFirstAndAKeyMayHaveTypedParts() {
        sql(
                "CREATE TABLE rate (id AUTO PRIMARY KEY, code int NOT NULL UNIQUE, cur char(3), valid date); CREATE TABLE t (id int PRIMARY KEY, rate int, FOREIGN KEY (rate) REFERENCES rate (code))");
        sql("CREATE TABLE u (id int PRIMARY KEY, t int)");
        loader.run(Job.of(
                LoadSpec.from(file("u.csv", "id,n\n1,007\n2,x\n"))
                        .lookup("t", "t(id=n)")
                        .build(),
                csv("t", "id;Cur;Day\n7;EUR;31.01.2024\n")
                        .lookup("rate", "rate(cur, valid=Day)")
                        .check("rate > 0")
                        .build(),
                LoadSpec.from(file("rate.csv", "code,cur,valid\n50,EUR,2024-01-30\n60,EUR,2024-01-31\n"))
                        .build()));

        assertThat(db.rows("SELECT * FROM t, u")).containsExactly("7|60|1|7");
        assertThat(rejects()).containsExactly("3|foreign_key");
    }

    @Test
    void aLookupInTheLoadsOwnTableSeesTheRowsBefore() {
        sql("CREATE TABLE t (id int PRIMARY KEY, name varchar(9), boss int)");
        load(csv("t", "id,name,boss\n1,ann,\n2,bob,ann\n3,cat,dan\n4,dan,bob\n").lookup("boss", "t(name=boss)"));
        loader.replay(RejectQuery.all());
        assertThat(table("t")).containsExactly("1|ann|~", "2|bob|1", "3|cat|4", "4|dan|2");
    }

    @Test
    void mistakesAreNamed() {
        shop("varchar(9)");
        assertRefused(csv("t", "id,SKU\n1,a\n").lookup("product", "produkt(sku)"), "no table \"produkt\"", "--lookup");
        assertRefused(csv("t", "id,SKU\n1,a\n").lookup("product", "product(code=SKU)"), "has no column \"code\"");
        assertRefused(csv("t", "id,SKU\n1,a\n").lookup("product", "product(sku=nope)"), "no field \"nope\"");
        assertThatThrownBy(() -> csv("t", "").lookup("product", "product")).hasMessageContaining("TABLE(KEY=FIELD)");
    }
}
