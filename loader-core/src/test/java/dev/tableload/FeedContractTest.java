package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadFailedException;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Control totals, lineage, cleaning and headers that vary. */
class FeedContractTest extends Contract {
    @BeforeEach
    void table() {
        sql("CREATE TABLE t (id int PRIMARY KEY, n numeric(6,2), src varchar(200), place int, run bigint)");
    }

    private LoadSpec.Builder totalled(String text) {
        return csv("t", text)
                .skipFooter(1)
                .filter("id != 3")
                .expect("read == footer(2)")
                .expect("sum(n) == footer(3)");
    }

    @Test
    void totalsCountEveryRecordAndShowBothSides() {
        String records = "id;n\n1;1,50\n2;100000,255\n3;2\n4;many\n";
        assertRefused(
                totalled(records + "END;5;3,5\n"),
                "read is 4, and footer(2) is 5",
                "sum(n) is 100003.755, and footer(3) is 3,5",
                "leaves out 1 record");
        assertThat(table("t")).isEmpty();
        assertThat(load(totalled(records + "END;4;100.003,755\n").expect("loaded == 1 and rejected < 3"))
                        .counts())
                .isEqualTo(new Counts(4, 1, 0, 1, 2));
    }

    @Test
    void aMalformedExpectationIsRefusedBeforeTheFirstRow() {
        Map.of(
                        "red == 1",
                        "no count \"red\"",
                        "sum(m) > 0",
                        "no field \"m\"",
                        "footer(1) == 1",
                        "--skip-footer",
                        "read",
                        "expected true or false",
                        "line() > 1",
                        "about one row")
                .forEach((text, finding) -> assertThatThrownBy(
                                () -> load(csv("t", "id,n\n1,1\n").expect(text)))
                        .isNotInstanceOf(LoadFailedException.class)
                        .hasMessageContaining(finding));
        assertThatThrownBy(() -> csv("t", "").expect("read > 0").resumable(true).build())
                .hasMessageContaining("--resumable");
    }

    @Test
    void lineageChangesOnlyWithItsRow() {
        Function<Path, LoadReport> upsert = file -> load(LoadSpec.from(file)
                .into("t")
                .mode(Mode.UPSERT)
                .set("src", "file()")
                .set("place", "line()")
                .set("run", "loadId()"));
        long first =
                upsert.apply(file("mon.csv", lines("id,n", 300, i -> i + ",1"))).id();
        LoadReport second = upsert.apply(file(
                "tue.csv", lines("id,n", 300, i -> (301 - i) + (i == 299 ? ",2" : i == 298 ? ",x" : ",1"))));
        loader.ledger().fix(RejectQuery.open(), Map.of("n", "3"));
        long replay = loader.replay(RejectQuery.all()).get(0).id();

        assertThat(second.updated()).isEqualTo(1);
        assertThat(db.rows("SELECT src, place, run FROM t WHERE id < 4 ORDER BY id"))
                .containsExactly(
                        folder.resolve("mon.csv") + "|2|" + first,
                        folder.resolve("tue.csv") + "|300|" + second.id(),
                        folder.resolve("tue.csv") + "|299|" + replay);
    }

    @Test
    void cleaningIsCountedAndARejectKeepsItsOwnText() {
        LoadReport report = load(
                csv("t", "id;Qty\n1;#5,5\n2;#7\nx;##8\n4;\n").map("n", "Qty").clean("n", "substring(n, 1)"));
        assertThat(report.changes()).containsExactly(new ColumnChanges("n", 0, 0, 0, 2, 0));
        assertThat(firstReject().fields()).containsEntry("Qty", "##8");

        loader.ledger().fix(RejectQuery.open(), Map.of("id", "3", "Qty", "#18"));
        loader.replay(RejectQuery.all());
        assertThat(db.rows("SELECT n FROM t ORDER BY id")).containsExactly("5.50", "7.00", "18.00", "~");
    }

    @Test
    void aNewTablesTypesComeFromTheCleanedValues() {
        load(LoadSpec.from(
                        List.of(Source.of(file("a.csv", "Qty\n5 pcs\n")), Source.of(file("b.csv", "Count\n7 pcs\n"))))
                .into("fresh")
                .create(true)
                .map("n", "Qty")
                .map("n", "Count")
                .clean("n", "replace(n, ' pcs', '')"));
        assertThat(loader.describe(List.of("fresh")).entities().get(0).fields())
                .singleElement()
                .matches(field -> field.type().kind().isWhole());
        assertThat(db.value("SELECT sum(n) FROM fresh")).isEqualTo("12");
    }

    @Test
    void aRefusedLoadIsEnteredAsFailedButMakesNoLedger() {
        assertRefused(csv("t", "ident\n1\n"), "ident");
        assertThat(db.hasTable("rejects")).isFalse();
        load(csv("t", "id\n1\n"));
        assertRefused(csv("T", "ident\n1\n"), "ident");
        assertRefused(LoadSpec.from(folder.resolve("t.csv")), "no such file");
        assertRefused(csv("t", "ident\n1\n").dryRun(true), "ident");

        assertThat(loader.ledger().loads("t", 9))
                .extracting(LoadRecord::status)
                .containsExactly(LoadRecord.Status.FAILED, LoadRecord.Status.FAILED, LoadRecord.Status.SUCCEEDED);
        assertThat(loader.ledger().loads("t", 1).get(0).error()).contains("t.csv");
    }

    @Test
    void aJobsStepsReadFieldsAndNotTheEnvironment() {
        file("in.csv", "id,LANG\n1,de\n");
        Path job = file(
                "job.yaml", "loads: [{table: t, source: in.csv, steps: [{set: 'src=${LANG}'}], expect: read == 1}]");
        loader.run(Jobs.read(job, Map.of("LANG", "C.UTF-8"), load -> {}));
        assertThat(db.value("SELECT src FROM t")).isEqualTo("de");
    }

    @Test
    void aColumnThatHasDataBesideItsLineageIsCompared() {
        for (String n : List.of("1", "2")) {
            load(csv("t", "id,src\n1," + n + "\n").mode(Mode.UPSERT).set("src", "concat(src, '@', line())"));
        }
        assertThat(db.value("SELECT src FROM t")).isEqualTo("2@2");
    }
}
