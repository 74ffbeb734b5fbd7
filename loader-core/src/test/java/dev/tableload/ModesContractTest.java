package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.testing.Vendor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's table of modes: what each does, what a failure leaves, and what a second run does. */
class ModesContractTest extends Contract {
    private static final String FILE = "id,v\n1,new\n2,two\n2,again\n";

    @BeforeEach
    void table() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v varchar(9)); INSERT INTO t VALUES (1, 'old'), (9, 'other')");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "APPEND;1|old 2|two 9|other;1;0;2;ALREADY_LOADED;0",
                "SKIP;1|old 2|two 9|other;1;2;0;SUCCEEDED;0",
                "UPSERT;1|new 2|again 9|other;3;0;0;SUCCEEDED;3",
                "REPLACE;1|new 2|two;2;0;1;SUCCEEDED;2"
            })
    void aFailureChangesNothingAndASecondRunChangesNothingMore(
            Mode mode, String rows, int loaded, int skipped, int rejected, LoadReport.Outcome second, int loadedAgain) {
        assertRefused(
                csv("t", "id,v\n3,fine\n1,new\nx,bad\n")
                        .mode(mode)
                        .maxRejects(0)
                        .batchRows(1),
                "Nothing was written");
        assertThat(table("t")).containsExactly("1|old", "9|other");
        assertThat(load(csv("t", FILE).mode(mode).maxRejects(5)).counts())
                .isEqualTo(new Counts(3, loaded, skipped, 0, rejected));
        assertThat(table("t")).containsExactly(rows.split(" ", -1));
        LoadReport again = load(csv("t", FILE).mode(mode).maxRejects(5));
        assertThat(again.outcome()).isEqualTo(second);
        assertThat(again.counts().loaded()).isEqualTo(loadedAgain);
        assertThat(table("t")).containsExactly(rows.split(" ", -1));
    }

    @ParameterizedTest
    @EnumSource(
            value = Mode.class,
            names = {"APPEND", "SKIP", "UPSERT"})
    void aResumableLoadKeepsItsPartsAndGoesOnWithItsStepsState(Mode mode) {
        Supplier<LoadSpec.Builder> spec = () -> csv("t", "id,v\n10,a\nx,b\n12,\n13,\ny,\n15,\n")
                .mode(mode)
                .carry("v")
                .resumable(true)
                .batchRows(2);
        assertRefused(spec.get().maxRejects(1), "The first 4 records are committed", "run the same command");
        assertThat(table("t")).hasSize(5);
        assertRefused(csv("t", "id,v\n10,a\n16,changed\n").mode(mode).carry("v").resumable(true), "has changed since");
        assertThat(load(spec.get()).counts()).isEqualTo(new Counts(6, 4, 0, 0, 2));
        assertThat(table("t")).containsExactly("1|old", "9|other", "10|a", "12|b", "13|b", "15|b");
        assertThat(rejects()).containsExactly("3|invalid", "6|invalid");
        assertThat(db.rows("SELECT status, rows_read FROM tableload.loads ORDER BY id"))
                .containsExactly("succeeded|6", "failed|0");
    }

    @Test
    void anUpsertChangesOnlyWhatTheFileSuppliesAndDefaultsOnlyNewRows() {
        sql(
                "CREATE TABLE u (id int PRIMARY KEY, opt varchar(9), needed varchar(9) NOT NULL, preset int DEFAULT 7 NOT NULL, kept int)");
        load(csv("u", lines("id,opt,needed,preset,kept", 300, i -> i + ",o,n,1,5")));
        LoadReport report = load(csv(
                        "u",
                        lines("id,opt,needed,preset", 300, i -> i + (i == 1 ? ",,," : i == 2 ? ",O,n,1" : ",o,n,1"))
                                + "301,,x,\n302,,,\n")
                .mode(Mode.UPSERT)
                .schema(schema("entities: {u: {fields: {opt: {default: d}}}}")));
        assertThat(db.rows("SELECT * FROM u WHERE id NOT BETWEEN 4 AND 300 ORDER BY id"))
                .containsExactly("1|~|n|1|5", "2|O|n|1|5", "3|o|n|1|5", "301|d|x|7|~");
        assertThat(List.of(report.inserted(), report.updated(), report.unchanged()))
                .containsExactly(1L, 2L, 298L);
        assertThat(report.changes())
                .containsExactlyInAnyOrder(
                        new ColumnChanges("opt", 1, 0, 0, 0, 0), new ColumnChanges("preset", 1, 0, 0, 0, 0));
        assertThat(rejects()).containsExactly("303|missing");
    }

    @Test
    void aDefaultStepInAnUpsertLeavesExistingRowsAlone() {
        load(csv("t", "id\n1\n2\n").mode(Mode.UPSERT).defaultValue("v", "'filled'"));
        assertThat(table("t")).containsExactly("1|old", "2|filled", "9|other");
    }

    @Test
    void aResumeCountsOnlyTheFilesThatItBeganWithAndIsSupersededByALaterLoad() {
        sql("CREATE TABLE log (n int, v int UNIQUE)");
        file("a.txt", "n,v\n1,\n2,\n");
        Supplier<LoadSpec.Builder> spec = () -> LoadSpec.from(folder.resolve("*.txt"))
                .into("log")
                .resumable(true)
                .batchRows(1);
        load(spec.get());
        file("b.txt", "n,v\n11,\nx,\n13,\n");
        assertRefused(spec.get().maxRejects(0), "The first 1 record");
        load(spec.get());
        assertThat(db.rows("SELECT n FROM log ORDER BY n")).containsExactly("1", "2", "11", "13");
        assertRefused(csv("log", "n,v\n1,\n2,\n3,\n"), "mostly the same rows");
        assertRefused(
                csv("log", "n,v\n21,\nx,\n23,\n").resumable(true).batchRows(1).maxRejects(0), "committed");
        load(csv("log", "n,v\n21,\nx,\n23,\n").again(true));
        assertThat(load(csv("log", "n,v\n21,\nx,\n23,\n").resumable(true)).outcome())
                .isEqualTo(LoadReport.Outcome.ALREADY_LOADED);
        file("c.txt", "n,v\n31,\n");
        file("d.txt", "n,v\n31,\n");
        assertRefused(spec.get(), "d.txt has the same bytes as");
    }

    @Test
    void aKeyMustBeUniqueAndSupplied() {
        sql(
                "CREATE TABLE u (id AUTO PRIMARY KEY, code varchar(9) UNIQUE, n int); INSERT INTO u (code, n) VALUES ('a', 1)");
        assertRefused(csv("u", "code,n\na,2\n").mode(Mode.UPSERT), "no field for id", "--key");
        assertRefused(csv("u", "code,n\na,2\n").mode(Mode.UPSERT).key(List.of("n")), "no unique key on n");
        load(csv("u", "code,n\na,2\nb,3\n").mode(Mode.UPSERT).key(List.of("code")));
        assertThat(db.rows("SELECT code, n FROM u ORDER BY id")).containsExactly("a|2", "b|3");
    }

    @Test
    void aReplaceNeverCascadesNeverEmptiesAndAllowsNoRejectUnlessTold() {
        assertRefused(csv("t", "id,v\n2,a\nx,b\n").mode(Mode.REPLACE), "allows none unless --max-rejects");
        assertRefused(csv("t", "id,v\n").mode(Mode.REPLACE), "no row would be loaded");
        sql("CREATE TABLE kid (id int, t int REFERENCES t (id) ON DELETE CASCADE); INSERT INTO kid VALUES (1, 9)");
        assertRefused(csv("t", "id,v\n9,a\n").mode(Mode.REPLACE), "kid refer to it");
        assertThat(table("kid")).containsExactly("1|9");
        assertThat(table("t")).containsExactly("1|old", "9|other");
    }

    @Test
    void readersSeeTheOldRowsUntilAReplaceCommits() {
        List<List<String>> seen = new ArrayList<>();
        loader.load(
                csv("t", "id,v\n5,a\nx,b\n").mode(Mode.REPLACE).maxRejects(1).build(), reject -> seen.add(table("t")));
        assertThat(seen).containsExactly(List.of("1|old", "9|other"));
    }

    @Test
    void aTableWithoutAKeyIsGuardedAgainstTheSameAGrownAndACorrectedFile() {
        sql("CREATE TABLE log (v varchar(9), n int)");
        long first = load(csv("log", "v,n\na,1\nb,x\n")).id();
        assertThat(load(csv("log", "v,n\na,1\nb,x\n")))
                .returns(first, LoadReport::id)
                .returns(1L, report -> report.counts().rejected());
        assertRefused(csv("log", "v,n\na,1\nb,x\n").nullMarker("x"), "with other options", "--again");
        assertRefused(
                csv("log", "v,n\na,1\nb,2\n"), "mostly the same rows", "--mode replace", "rejects replay", "--again");
        assertThat(table("log")).containsExactly("a|1");
        load(csv("log", "v,n\na,1\nb,2\n").again(true));
        sql("DELETE FROM log");
        load(csv("log", "v,n\nc,3\n"));
        load(csv("log", "v,n\na,1\nb,2\n"));
        assertThat(table("log")).containsExactly("a|1", "b|2", "c|3");
    }

    @Test
    void aLargeFileIsToldFromOthersByAllItsBytes() throws Exception {
        sql("CREATE TABLE log (v varchar(9), n int)");
        String padding = " ".repeat(1 << 20);
        LoadSpec spec =
                csv("log", lines("v,n", 17, i -> "a" + padding + "," + i)).build();
        assertThat(atOnce(3, () -> loader.load(spec).outcome()))
                .containsExactlyInAnyOrder(
                        LoadReport.Outcome.SUCCEEDED,
                        LoadReport.Outcome.ALREADY_LOADED,
                        LoadReport.Outcome.ALREADY_LOADED);
        load(csv("log", lines("v,n", 17, i -> "b" + padding + "," + i)));
        assertThat(db.value("SELECT count(*) FROM log")).isEqualTo("34");
        assertThat(db.rows("SELECT DISTINCT fingerprint FROM tableload.loads"))
                .hasSize(2)
                .allMatch(text -> text.matches("\\d+-\\w{16}"));
    }

    @Test
    void ofSeveralFilesOnlyTheNewOnesAreLoaded() {
        sql("CREATE TABLE log (v varchar(9), n int)");
        file("day1.txt", "v,n\na,1\n");
        load(LoadSpec.from(folder.resolve("day*.txt")).into("log"));
        file("day2.txt", "v,n\nb,2\n");
        assertThat(load(LoadSpec.from(folder.resolve("day*.txt")).into("log")).notes())
                .singleElement()
                .asString()
                .contains("day1.txt is already loaded");
        assertThat(table("log")).containsExactly("a|1", "b|2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void runsAtOnceWriteOnceEvenAsTheFirstToNeedTheLedger(boolean resumable) throws Exception {
        sql("CREATE TABLE log (n int, v int)");
        LoadSpec spec = csv("log", lines("n,v", 3000, i -> i + ",1"))
                .resumable(resumable)
                .batchRows(500)
                .build();
        atOnce(3, () -> {
            try {
                return loader.load(spec);
            } catch (LoadException e) {
                return assertThat(e)
                        .hasMessageContaining(
                                vendor == Vendor.FIREBIRD && e.getMessage().contains("conflicts")
                                        ? "Nothing was written"
                                        : "another run has taken over");
            }
        });
        assertThat(db.value("SELECT count(*), count(DISTINCT n) FROM log")).isEqualTo("3000|3000");
        assertThat(db.rows("SELECT status FROM tableload.loads")).containsExactly("succeeded");
    }

    @Test
    void aDryRunFindsWhatALoadWouldAndStoresNothing() {
        LoadReport report = load(csv("t", FILE).dryRun(true));
        assertThat(report.examples()).extracting(Reject::line).containsExactly(2L, 4L);
        load(csv("made", FILE).create(true).dryRun(true));
        assertThat(table("t")).containsExactly("1|old", "9|other");
        assertThat(db.hasTable("made") || db.hasTable("rejects")).isFalse();
    }

    @Test
    void aLiveLoadShowsAsRunningAndCanBeStoppedButADeadOneShowsAsFailed() {
        List<LoadRecord.Status> seen = new ArrayList<>();
        assertThatThrownBy(() -> loader.load(csv("t", "id,v\n5,a\n").build(), new LoadListener() {
                    @Override
                    public void setAside(Reject reject) {}

                    @Override
                    public boolean cancelled() {
                        return seen.add(loader.ledger().loads("t", 1).get(0).status());
                    }
                }))
                .hasMessageContaining("stopped")
                .hasMessageContaining("Nothing was written");
        assertThat(seen).startsWith(LoadRecord.Status.RUNNING);
        sql("UPDATE tableload.loads SET status = 'running', error = NULL");
        assertThat(loader.ledger().loads(null, 1).get(0))
                .returns(LoadRecord.Status.FAILED, LoadRecord::status)
                .extracting(LoadRecord::error)
                .asString()
                .contains("killed");
    }

    @Test
    void aMessageNamesItsOptionsForJavaAndJobFilesToo() {
        sql("CREATE TABLE u (id int, n int)");
        assertThatThrownBy(() -> load(csv("u", "id,n\n1,x\n").maxRejects(0)))
                .isInstanceOfSatisfying(LoadException.class, e -> {
                    assertThat(e.finding()).contains("--max-rejects").doesNotContain("maxRejects");
                    assertThat(e.getMessage())
                            .isEqualTo(e.finding()
                                    + "\nIn a job file and in Java, --max-rejects is maxRejects and maxRejects().");
                });
    }

    @Test
    void aResumedLoadFindsItsFileAtAnotherPath() {
        sql("CREATE TABLE u (id int, n int)");
        String text = "id,n\n1,x\n2,2\n3,y\n4,z\n5,5\n";
        assertThatThrownBy(() -> loader.load(
                        LoadSpec.from(file("a.csv", text))
                                .into("u")
                                .resumable(true)
                                .batchRows(2)
                                .build(),
                        reject -> {
                            throw new IllegalStateException("stop");
                        }))
                .hasMessageContaining("The first 2 records are committed");
        load(LoadSpec.from(file("b.csv", text)).into("u").resumable(true).batchRows(2));
        loader.ledger().fix(RejectQuery.open(), Map.of("n", "0"));
        loader.replay(RejectQuery.all());
        assertThat(table("u")).containsExactly("1|0", "2|2", "3|0", "4|0", "5|5");
        assertRefused(csv("u", "id,n\n5,5\n2,2\n"), "mostly the same rows");
    }
}
