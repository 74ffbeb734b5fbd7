package dev.tableload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.tableload.report.Counts;
import dev.tableload.report.Ledger;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Code;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerContractTest extends Contract {
    private static final RejectQuery ALL = RejectQuery.all().withTable("t");

    @BeforeEach
    void tables() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES p (id), n numeric(9,3), v varchar(40))");
    }

    @Test
    void rejectsAreListedNarrowedAndCounted() {
        assertThat(loader.ledger().rejects(ALL)).isEmpty();
        long id = load(csv(
                                "t",
                                lines(
                                        "id,p,n,v",
                                        500,
                                        i -> i + "," + (i % 100 == 0 ? 7 : 1) + "," + (i % 2 == 1 ? "x" + i % 4 : "1")
                                                + ","))
                        .filter("id != 2"))
                .id();
        Ledger ledger = loader.ledger();
        assertThat(ledger.rejects(id).map(Reject::line)).hasSize(256).isSorted();
        assertThat(ledger.rejects(ALL.withCode(Code.FOREIGN_KEY)).map(Reject::line))
                .containsExactly(101L, 201L, 301L, 401L, 501L);
        assertThat(ledger.rejects(ALL.withKind(Reject.Kind.FILTERED)))
                .singleElement()
                .asString()
                .endsWith("in.csv:3: fails the filter id != 2");
        assertThat(ledger.rejects(ALL.withColumn("n").withValue("x1"))).hasSize(125);
        assertThat(ledger.rejects(RejectQuery.all().withTable("p"))).isEmpty();
        assertThat(ledger.summary(ALL))
                .first()
                .isEqualTo(new Reason("n", Code.INVALID, "is not a number", 250, 0, List.of("x1", "x3")));
    }

    @Test
    void noIdsMeanNoRejectsAndAStatusMustBeAKnownOne() {
        load(csv("t", "id,n\n1,1\n2,x\n"));
        assertThat(loader.ledger().dismiss(RejectQuery.open().withIds(List.of())))
                .isZero();
        assertThat(loader.replay(RejectQuery.open().withIds(List.of()))).isEmpty();
        assertThatThrownBy(() -> db.run("UPDATE tableload.rejects SET status = 'fixed'"))
                .hasCauseInstanceOf(SQLException.class);
        assertThat(rejects()).containsExactly("3|invalid");
    }

    @Test
    void pagesOfRejectsLeaveNoneOutAndTakeNoOther() {
        load(csv("t", lines("id,p,n", 5001, i -> i + (i == 1 ? ",1,1" : i % 2 == 0 ? ",x,1" : ",1,x"))));
        assertThat(loader.ledger().fix(ALL.withColumn("p"), Map.of("p", "1"))).isEqualTo(2500);
        assertThat(loader.replay(ALL).get(0).counts()).isEqualTo(new Counts(5000, 2500, 0, 0, 2500));
        assertThat(loader.ledger().rejects(RejectQuery.open()).map(Reject::line))
                .containsExactlyElementsOf(
                        LongStream.rangeClosed(2, 2501).map(i -> 2 * i).boxed().toList());
    }

    @Test
    void aReplayLandsWhatIsFixedOnceAndKeepsTheRestOpenWithItsNewReason() {
        load(csv("t", "Id;Parent;N;V\n1;1;1,5;a\n2;1;two;\"\"\n3;8;3;c\n4;9;x;d\n5;1;1;e;f\n")
                .map("p", "Parent"));
        assertThat(loader.ledger()
                        .faultyFields(loader.ledger()
                                .rejects(ALL.withCode(Code.FOREIGN_KEY))
                                .findFirst()
                                .orElseThrow()))
                .containsExactly("Parent");
        assertThat(loader.ledger().fix(ALL.withColumn("n"), Map.of("n", "2,125")))
                .isEqualTo(2);
        sql("INSERT INTO p VALUES (8)");
        db.run("UPDATE tableload.rejects SET raw = '5;1;1;\"e;f\"' WHERE fields IS NULL");
        assertThat(loader.replay(ALL)).singleElement().returns(new Counts(4, 3, 0, 0, 1), LoadReport::counts);
        assertThat(loader.replay(ALL)).singleElement().returns(new Counts(1, 0, 0, 0, 1), LoadReport::counts);
        assertThat(table("t")).containsExactly("1|1|1.500|a", "2|1|2.125|", "3|8|3.000|c", "5|1|1.000|e;f");
        assertThat(db.rows("SELECT line, status, code FROM tableload.rejects ORDER BY id"))
                .containsExactly(
                        "3|replayed|invalid", "4|replayed|foreign_key", "5|open|foreign_key", "6|replayed|field_count");
    }

    @Test
    void replaysAtOnceLandEachRowOnce() throws Exception {
        sql("CREATE TABLE log (n int, v int)");
        load(csv("log", lines("n,v", 1500, i -> i + "," + (i == 1 ? "1" : "?"))));
        atOnce(
                3,
                () -> loader.replay(
                        RejectQuery.all().withTable("log"),
                        false,
                        settings -> settings.nullMarker("?"),
                        LoadListener.NONE));
        assertThat(db.value("SELECT count(*), count(DISTINCT n) FROM log")).isEqualTo("1500|1500");
        assertThat(rejects()).isEmpty();
    }

    @Test
    void aReplayGetsWhatWasCarriedInTheFileAndNotFromOtherRejects() {
        load(csv("t", "id,p,n,v\n1,1,1,first\n2,1,x,stray\n3,1,1,second\n4,1,x,\n")
                .carry("v"));
        loader.ledger().fix(ALL, Map.of("n", "0"));
        loader.replay(ALL);
        assertThat(db.rows("SELECT v FROM t ORDER BY id")).containsExactly("first", "stray", "second", "second");
    }

    @Test
    void aReplayNeverLoadsTheSignsThatStandForUnstorableBytes() throws IOException {
        Path file = Files.write(folder.resolve("in.csv"), "id,v\n1,a\n2,b\0\n3,c\u00ff\n".getBytes(ISO_8859_1));
        load(LoadSpec.from(file).into("t").encoding(UTF_8));
        loader.replay(ALL);
        assertThat(rejects()).containsExactly("3|invalid", "4|encoding");
        loader.ledger().fix(ALL.withCode(Code.INVALID), Map.of("v", "b"));
        loader.ledger()
                .fixRaw(
                        loader.ledger()
                                .rejects(ALL.withCode(Code.ENCODING))
                                .findFirst()
                                .orElseThrow()
                                .id(),
                        "3,cÿ");
        loader.replay(ALL);
        assertThat(db.rows("SELECT v FROM t ORDER BY id")).containsExactly("a", "b", "cÿ");
    }

    @Test
    void aReplayRefusesWhatWouldBeWrong() {
        assertRefused(csv("t", "id,n\n1,1\n2,x\n").maxRejects(0), "--max-rejects");
        assertThatThrownBy(() -> loader.replay(ALL)).hasMessageContaining("did not succeed");
        long id = load(csv("t", "id,n\n1,1\n2,x\n3,-1\n")
                        .mode(Mode.REPLACE)
                        .maxRejects(2)
                        .check(row -> row.getDecimal("n").signum() > 0))
                .id();
        assertThat(db.rows("SELECT status FROM tableload.rejects WHERE load_id < " + id))
                .containsExactly("dismissed");
        RejectQuery own = RejectQuery.all().withLoad(id);
        loader.ledger().fix(own.withCode(Code.INVALID), Map.of("n", "2"));
        assertThatThrownBy(() -> loader.replay(own)).hasMessageContaining("written in Java");
        load(csv("t", "id,n\n1,5\n").mode(Mode.UPSERT));
        assertThatThrownBy(() -> loader.replay(own)).hasMessageContaining("--force");
        loader.replay(
                own, true, settings -> settings.check(row -> row.getDecimal("n").signum() > 0), LoadListener.NONE);
        assertThat(db.rows("SELECT id, n FROM t ORDER BY id")).containsExactly("1|5.000", "2|2.000");
    }

    @Test
    void jsonAndFixedWidthRejectsReplayByTheirOwnRules() {
        load(LoadSpec.from(
                        file(
                                "in.jsonl",
                                "{\"id\":1,\"n\":\"1,5\"}\n{\"id\":2,\"p\":8,\"n\":1.234,\"v\":{\"k\":[1]}}\n{\"id\":3\n{\"id\":4,\"n\":1e999999,\"v\":[\"\\u0000\"]}\n"))
                .into("t"));
        load(LoadSpec.from(file("in.txt", "id p v\n5  1 é\n6  8 üb\n"))
                .into("t")
                .widths(List.of(3, 2, 4)));
        sql("INSERT INTO p VALUES (8)");
        loader.ledger()
                .fixRaw(
                        loader.ledger()
                                .rejects(ALL.withCode(Code.MALFORMED))
                                .findFirst()
                                .orElseThrow()
                                .id(),
                        "{\"id\":3}");
        assertThat(loader.replay(ALL)).hasSize(2);
        assertThat(table("t").stream().map(row -> row.replace(": ", ":")))
                .containsExactly("1|~|1.500|~", "2|8|1.234|{\"k\":[1]}", "3|~|~|~", "5|1|~|é", "6|8|~|üb");
        assertThat(rejects()).containsExactly("4|out_of_range");
    }

    @Test
    void anExportRunsNoFormulaAndComesBackExactly() {
        List<String> values = List.of(
                "=1+1", "+x", "-2", "-x", "@a", "'q", "", " pad ", "007", "a\"b,\r\nc", "\tx", "12345678901234567890");
        load(csv(
                "t",
                lines(
                                "id,n,v",
                                values.size(),
                                i -> i + ",x,\"" + values.get(i - 1).replace("\"", "\"\"") + "\"")
                        + "20,1,ok\n=21,1,a,b\n"));
        StringWriter out = new StringWriter();
        assertThat(loader.ledger().export(ALL, out)).isEqualTo(values.size() + 1);
        assertThat(CsvReader.builder().ofCsvRecord(out.toString()).stream()
                        .flatMap(record -> record.getFields().stream()))
                .noneMatch(cell -> cell.matches("(?s)([=+@\t]|-\\D).*"));
        assertThat(loader.ledger().fixFrom(file("same.csv", out.toString()))).isZero();
        assertThatThrownBy(() -> loader.ledger()
                        .fixFrom(file("bad.csv", out.toString().replace(",x,", ",1,") + "999,,,,,,,,,\r\n")))
                .hasMessageContaining("there is no reject 999");
        assertThat(firstReject().fields()).containsEntry("n", "x");
        assertThat(loader.ledger()
                        .fixFrom(file(
                                "edited.csv",
                                out.toString().replace(",x,", ",1,").replace("'=21,1,a,b", "21,1,a"))))
                .isEqualTo(values.size() + 1);
        loader.replay(ALL);
        assertThat(db.rows("SELECT v FROM t WHERE id <> 20 ORDER BY id"))
                .containsExactlyElementsOf(
                        Stream.concat(values.stream(), Stream.of("a")).toList());
    }

    @Test
    void purgingSparesOpenRejectsAndTheMemoryOfWhatWasLoaded() {
        load(csv("t", "id,n\n1,1\n2,x\n3,y\n"));
        Ledger ledger = loader.ledger();
        assertThat(ledger.dismiss(ALL.withValue("x"))).isEqualTo(1);
        assertThat(ledger.purge(ALL, Instant.now().minusSeconds(3600), true)).isZero();
        assertThat(ledger.purge(ALL, Instant.now(), false)).isEqualTo(1);
        assertThat(rejects()).containsExactly("4|invalid");
        assertThat(ledger.purge(ALL, Instant.now(), true)).isEqualTo(1);
        assertThat(load(csv("t", "id,n\n1,1\n2,x\n3,y\n")).outcome()).isEqualTo(LoadReport.Outcome.ALREADY_LOADED);
    }

    @Test
    void theReportKeepsValuesAsText() {
        StringWriter page = new StringWriter();
        loader.ledger()
                .writeReport(load(csv("t", "id,n\n1,1\n2,<script>x</script>\n")).id(), page);
        assertThat(page.toString())
                .contains("&lt;script&gt;x", "n is not a number", "lines 3 to 3: 1")
                .doesNotContain("<script>x");
    }

    @Test
    void aLedgerCanShareASchemaThatHasOtherTables() {
        assumeTrue(vendor != Vendor.SQLITE && !vendor.isOther());
        sql("DROP SCHEMA IF EXISTS books; CREATE SCHEMA books; CREATE TABLE books.other (id int)");
        loader.withLedgerSchema("books").load(csv("t", "id,n\n1,1\n2,x\n").build());
        assertThat(db.rows("SELECT line FROM books.rejects")).containsExactly("3");
    }
}
