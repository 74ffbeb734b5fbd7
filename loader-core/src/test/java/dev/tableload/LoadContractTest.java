package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spec.Source;
import dev.tableload.spec.WriteMethod;
import dev.tableload.testing.Vendor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class LoadContractTest extends Contract {
    @Test
    void goodRowsLandAndEachBadOneIsKeptWithItsLine() {
        sql(
                "CREATE TABLE shelf (id int PRIMARY KEY); INSERT INTO shelf VALUES (1); CREATE TABLE pot (id int PRIMARY KEY, shelf int REFERENCES shelf (id), size int, CONSTRAINT roomy CHECK (size > 0))");
        LoadReport report = load(csv("pot", "id,shelf,size\n1,1,4\n2,1,big\n1,1,5\n3,8,5\n4,1,0\n4,1,6\n"));
        assertThat(table("pot")).containsExactly("1|1|4", "4|1|6");
        assertThat(rejects()).containsExactly("3|invalid", "4|duplicate", "5|foreign_key", "6|check");
        assertThat(report.counts()).isEqualTo(new Counts(6, 2, 0, 0, 4));
        assertThat(db.rows("SELECT status, rows_read, rows_loaded, rows_rejected FROM tableload.loads"))
                .containsExactly("succeeded|6|2|4");
        assertThat(report.examples())
                .extracting(reject -> reject.problem().toString())
                .satisfiesExactly(
                        text -> assertThat(text).isEqualTo("size: \"big\" is not a number"),
                                text -> assertThat(text).startsWith("id: \"1\" is a duplicate in "),
                        text -> assertThat(text).startsWith("shelf: \"8\" has no parent in shelf"),
                                text -> assertThat(text)
                                        .matches(
                                                vendor.isOther()
                                                        ? "(?is).*check.*roomy.*"
                                                        : "size: \"0\" fails the check roomy.*"));
    }

    @Test
    void aRejectKeepsTheRecordAsWrittenWithAllItsProblems() {
        sql("CREATE TABLE t (id int, a int, b int NOT NULL, c varchar(9))");
        load(csv("t", "Id;A;B;C\n1; \"a \"\"few\"\"\" ;;\"\"\n2;3;4;x\n"));
        Reject reject = firstReject();
        assertThat(reject.raw()).isEqualTo("1; \"a \"\"few\"\"\" ;;\"\"");
        assertThat(reject.fields())
                .containsEntry("A", "a \"few\"")
                .containsEntry("B", null)
                .containsEntry("C", "");
        assertThat(reject.problems()).extracting(Problem::code).containsExactly(Code.INVALID, Code.MISSING);
        assertThat(db.rows("SELECT column_name, bad_value FROM tableload.rejects"))
                .containsExactly("a|a \"few\"");
    }

    @Test
    void brokenRecordsCostOnlyTheirOwnLines() {
        sql("CREATE TABLE t (id int, v varchar(20))");
        load(csv("t", "id,v\n1,\"two\nlines\"\n2,\"b\"x\n3\n4,d,e\n5,n\0l\n6,\"open\n7,ok\n")
                .batchRows(2));
        assertThat(table("t")).containsExactly("1|two\nlines", "7|ok");
        assertThat(rejects())
                .containsExactly("4|malformed", "5|field_count", "6|field_count", "7|invalid", "8|malformed");
        assertThat(db.rows("SELECT raw_bytes FROM tableload.rejects WHERE line = 7"))
                .containsExactly("352c6e006c");
    }

    @Test
    void headersMatchByNameAndMistakesStopTheLoadBeforeAnythingIsWritten() {
        sql("CREATE TABLE t (id AUTO PRIMARY KEY, unit_price int NOT NULL, email varchar(40))");
        assertRefused(
                csv("t", "unit_price,emial\n1,a\n"),
                "header \"emial\" matches no column",
                "did you mean \"email\"? Use --map email=emial or --ignore emial");
        assertRefused(csv("t", "email\na\n"), "no field for unit_price");
        assertRefused(csv("t", "Unit Price,UnitPrice\n1,2\n"), "fields 1 and 2", "--ignore");
        assertRefused(csv("tt", "id\n1\n"), "there is no table \"tt\"", "--create");
        assertRefused(LoadSpec.from(folder.resolve("gone.csv")).into("t"), "gone.csv: no such file");
        assertThat(db.hasTable("rejects")).isFalse();
        load(csv("t", "\uFEFFMail,Unit Price,Junk\r\na@b,7,x\r\n")
                .map("email", "mail")
                .ignore("junk"));
        assertThat(table("t")).containsExactly("1|7|a@b");
        assertThat(load(csv("t", "id,unit_price,email,extra\n5,1,c,x\n")).warnings())
                .singleElement()
                .asString()
                .contains("\"extra\" matches no column");
    }

    @Test
    void missingValuesTakeTheFirstDefaultThatApplies() {
        sql(
                "CREATE TABLE t (id int, a int DEFAULT 1 NOT NULL, b int DEFAULT 2 NOT NULL, c int DEFAULT 3, d int NOT NULL, tag uuid DEFAULT NEW_UUID NOT NULL, e int DEFAULT 5)");
        LoadReport report = load(csv("t", "id,a,b,c,d,tag,e\n1,,,,,,\n2,,,,\n3,x,,,,,\n")
                .schema(schema("entities: {t: {fields: {a: {default: 9}}}}"))
                .fillRequired(true));
        assertThat(db.rows("SELECT id, a, b, c, d, e FROM t ORDER BY id"))
                .containsExactly("1|9|2|~|0|~", "2|9|2|~|0|5");
        assertThat(db.value("SELECT count(DISTINCT tag) FROM t")).isEqualTo(vendor.isOther() ? "1" : "2");
        assertThat(rejects()).containsExactly("4|invalid");
        assertThat(report.changes())
                .contains(
                        new ColumnChanges("a", 2, 0, 0, 0, 0),
                        new ColumnChanges("tag", 2, 0, 0, 0, 0),
                        new ColumnChanges("e", 1, 0, 0, 0, 0));
    }

    @Test
    void generatedIdsRiseInFileOrderAndTheSequenceMovesPastLoadedOnes() {
        sql("CREATE TABLE t (id AUTO PRIMARY KEY, v int CHECK (v > 0))");
        load(csv("t", "id,v\n,1\n,0\n,2\n,3\n"));
        assertThat(db.rows("SELECT v FROM t ORDER BY id")).containsExactly("1", "2", "3");
        load(csv("t", "id,v\n500,4\n0,5\n"));
        load(csv("t", "id,v\n400,6\n"));
        sql("INSERT INTO t (v) VALUES (7)");
        assertThat(db.rows("SELECT id FROM t WHERE v IN (5, 7) ORDER BY v"))
                .containsExactly("0", vendor == Vendor.FIREBIRD ? "502" : "501");
    }

    @Test
    void nothingIsRoundedOrCutUnlessAsked() {
        sql("CREATE TABLE t (n bigint, d date, m numeric(8,2), c varchar(3))");
        String text =
                "n,d,m,c\n1.2e1,2024-01-01,1.50,äöü\n2.6,2024-01-02,1,a\n4,2024-01-03 17:30:00,1,a\n5,2024-01-04,1.005, a\n6,2024-01-05,1,abcd\n7,2024-01-06,1000000,a\n";
        load(csv("t", text));
        assertThat(table("t")).containsExactly("12|2024-01-01|1.50|äöü");
        assertThat(rejects()).containsExactly("3|inexact", "4|inexact", "5|inexact", "6|too_long", "7|out_of_range");
        sql("DELETE FROM t");
        assertThat(load(csv("t", text).round(true)).changes())
                .containsExactlyInAnyOrder(
                        new ColumnChanges("n", 0, 0, 1, 0, 0),
                        new ColumnChanges("d", 0, 0, 1, 0, 0),
                        new ColumnChanges("m", 0, 0, 1, 0, 0),
                        new ColumnChanges("c", 0, 1, 0, 0, 0));
        assertThat(table("t"))
                .containsExactly(
                        "3|2024-01-02|1.00|a", "4|2024-01-03|1.00|a", "5|2024-01-04|1.01|a", "12|2024-01-01|1.50|äöü");
    }

    @Test
    void everyTypeIsStoredAsWrittenByBothMethodsInAnyZone() {
        SchemaDef types = schema("""
    entities:
      t:
        fields: {id: byte, flag: boolean, small: short, big: long, single: float, wide: double, exact: 'decimal(40,20)', huge: big_integer,
          word: text, letter: char, born: date, wakes: time, seen: datetime, tag: uuid, content: bytes, doc: json,
          mood: {type: enum, allowed: [calm, "it's"]}}
    """);
        String text =
                types.entities().get(0).fields().stream().map(FieldDef::name).collect(joining(",", "", "\n"))
                        + "1,yes,-32768,9223372036854775807,0.5,0.1,-12345678901234567890.00000000000000000001,70000000000000000003,\"a\\b\t'😀'\",é,1000-01-01,1:05:17.25,2024-03-10 02:30:00,A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11,0x00ff,[1],it's\n2,,,,,,,,,,,,,,,,\n";
        // Firebird 3 has no decimal of over 18 digits.
        assumeTrue(vendor != Vendor.FIREBIRD);
        TimeZone usual = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
        try {
            for (WriteMethod method : WriteMethod.values()) {
                assertThat(load(csv("t_" + method, text)
                                        .schema(types)
                                        .create(true)
                                        .method(method))
                                .examples())
                        .isEmpty();
            }
        } finally {
            TimeZone.setDefault(usual);
        }
        assertThat(table("t_copy")).isEqualTo(table("t_insert"));
        assertThat(table("t_copy").get(0).replaceAll("\\.250+", ".25").replace("|1:05", "|01:05"))
                .isEqualToIgnoringCase(
                        "1|true|-32768|9223372036854775807|0.5|0.1|-12345678901234567890.00000000000000000001|70000000000000000003|a\\b\t'😀'|é|1000-01-01|01:05:17.25|2024-03-10 02:30:00|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|00ff|[1]|it's");
        assertThat(table("t_copy").get(1)).isEqualTo("2" + "|~".repeat(16));
    }

    @Test
    void awkwardNamesStayNames() {
        String quote = vendor.isMySql() ? "`" : "\"";
        db.run("CREATE TABLE 'Order' ('select' int PRIMARY KEY, 'a? :b; <c> --' varchar(30))".replace("'", quote));
        load(csv("Order", "select,a? :b; <c> --\n1,x'); drop table y\n1,z\n"));
        load(csv("Order", "select,a? :b; <c> --\n2,?\n2,:b\n").mode(Mode.UPSERT));
        assertThat(table(quote + "Order" + quote)).containsExactly("1|x'); drop table y", "2|:b");
    }

    @Test
    void overTheLimitNothingLandsAndTheLedgerShowsWhy() {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
        assertRefused(
                csv("t", "id,n\n1,1\n2,x\n1,3\n4,y\n").maxRejects(1),
                "2 rejects by",
                "in.csv:4",
                "Nothing was written");
        assertThat(table("t")).isEmpty();
        assertThat(rejects()).containsExactly("3|invalid", "4|duplicate");
        assertThat(db.rows("SELECT status, rows_loaded FROM tableload.loads")).containsExactly("failed|0");
        assertRefused(csv("t", "id,n\n1,1\n2,x\n3,3\n").maxRejects(RejectLimit.parse("33%")), "--max-rejects 33%");
        assertRefused(csv("t", "id,n\nx,1\n"), "every record was rejected");
        assertThat(load(csv("t", "id,n\n1,1\n2,x\n3,3\n").maxRejects(RejectLimit.parse("34%")))
                        .counts()
                        .loaded())
                .isEqualTo(2);
    }

    @Test
    void aFailedLoadLeavesNoTableThatItCreated() {
        assertRefused(csv("made", "id\n1\n2\n").create(true).check("id < 2").maxRejects(0), "--max-rejects");
        assertThat(db.hasTable("made")).isFalse();
    }

    @Test
    void aCreatedTableWithAKeyStillRejectsDuplicatesOnceEach() {
        List<Long> heard = new ArrayList<>();
        loader.load(
                csv("t", "id,v\n1,a\nx,b\n1,c\n")
                        .schema(schema("entities: {t: {key: id, fields: {id: int, v: text}}}"))
                        .create(true)
                        .build(),
                reject -> heard.add(reject.line()));
        assertThat(table("t")).containsExactly("1|a");
        assertThat(heard).containsExactly(3L, 4L);
        assertThat(db.rows("SELECT status FROM tableload.loads")).containsExactly("succeeded");
        assertThatThrownBy(() -> sql("INSERT INTO t VALUES (1, 'z')")).hasCauseInstanceOf(SQLException.class);
    }

    @Test
    void aTableIsCreatedFromAFileAndTakesTheNextSuchFile() {
        load(csv("z", "Zip Code,Ref,Amount,,Amount\n00417,70000000000000000003,0.10,a,x\n90210,1,12.25,b,y\n")
                .create(true));
        load(csv("z", "Zip Code,Ref,Amount,,Amount\n99999,2,1,c,z\n").create(true));
        assertThat(db.rows("SELECT zip_code, ref, amount, column_4, amount_5 FROM z ORDER BY 1"))
                .containsExactly("00417|70000000000000000003|0.10|a|x", "90210|1|12.25|b|y", "99999|2|1.00|c|z");
        assertRefused(
                csv("y", "n\n1\n2\n3\nTotal\n").create(true),
                "n would be int",
                "\"Total\" on line 5",
                "--skip-footer 1",
                "--skip-footer");
    }

    @Test
    void aParentMayComeFurtherDownWhateverTheBatchSize() {
        for (int rows : List.of(1, 3, 100)) {
            sql("CREATE TABLE e" + rows + " (id int PRIMARY KEY, boss int REFERENCES e" + rows
                    + " (id), name varchar(9))");
            List<String> heard = new ArrayList<>();
            loader.load(
                    csv(
                                    "e" + rows,
                                    "id,boss,name\n1,5,first\n2,9,orphan\n1,,second\nx,,bad\n5,6,mid\n4,2,child\n6,,top\n2,6,heir\n7,7,self\n")
                            .batchRows(rows)
                            .build(),
                    reject -> heard.add(reject.line() + " " + reject.problem().code()));
            assertThat(table("e" + rows))
                    .containsExactly("1|5|first", "2|6|heir", "4|2|child", "5|6|mid", "6|~|top", "7|7|self");
            assertThat(heard).containsExactly("3 foreign_key", "4 duplicate", "5 invalid");
        }
    }

    @Test
    void aLongChainInReverseOrderLands() {
        sql("CREATE TABLE e (id int PRIMARY KEY, boss int REFERENCES e (id))");
        assertThat(load(csv("e", lines("id,boss", 12_000, i -> i + "," + (i == 12_000 ? "" : i + 1))))
                        .counts())
                .isEqualTo(new Counts(12_000, 12_000, 0, 0, 0));
    }

    @Test
    void severalFilesAndAStreamLandTogetherOrNotAtAll() throws IOException {
        sql("CREATE TABLE t (id int PRIMARY KEY, v varchar(9))");
        Files.createDirectory(folder.resolve("in"));
        file("in/a.csv", "id,v\n1,a\n");
        file("in/b.csv", "V;ID\nb;2\nc;1\n");
        file("in/.hidden", "junk");
        assertRefused(LoadSpec.from(folder.resolve("in")).into("t").maxRejects(0), "b.csv:3");
        assertThat(table("t")).isEmpty();
        load(LoadSpec.from(List.of(
                        Source.of(folder.resolve("in/*.csv")),
                        Source.of("-", new ByteArrayInputStream("id,v\n3,s\n".getBytes(UTF_8)))))
                .into("t"));
        assertThat(table("t")).containsExactly("1|a", "2|b", "3|s");
    }

    @Test
    void aCallersDataSourceIsUsedAndLeftOpen() {
        sql("CREATE TABLE t (id int, v int)");
        try (var pool = new HikariDataSource()) {
            pool.setJdbcUrl(db.url());
            pool.setAutoCommit(false);
            pool.setMaximumPoolSize(2);
            try (Loader own = Loader.on(pool)) {
                own.load(csv("t", "id,v\n1,2\n").build());
            }
            assertThat(pool.isClosed()).isFalse();
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
        assertThat(table("t")).containsExactly("1|2");
    }
}
