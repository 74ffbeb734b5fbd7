package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Reject;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Source;
import dev.tableload.testing.Vendor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No row lands twice, none is lost, and none gets another's id. */
class TwiceContractTest extends Contract {
    private static String rows(int from, int to) {
        return lines("a,b", to - from + 1, i -> (from + i - 1) + ",w" + (from + i - 1));
    }

    private static Source stream(String name, String text) {
        return Source.of(name, new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private long count(String table) {
        return Long.parseLong(db.value("SELECT count(*) FROM " + table));
    }

    @Test
    void aChangedCopyIsStoppedAndANewFileIsNot() {
        sql("CREATE TABLE t (a int, b varchar(9))");
        load(csv("t", rows(1, 5000)));
        for (String copy : List.of(
                rows(2, 5000),
                rows(1, 40_000),
                rows(2000, 2500),
                rows(1, 3),
                lines("a,b", 5000, i -> (5001 - i) + ",w" + (5001 - i)),
                lines("B;A", 5000, i -> "\"w" + i + "\"; 0" + i + "\r"))) {
            assertRefused(csv("t", copy), firstLoad(), "--again");
            assertRefused(csv("t", copy).resumable(true).batchRows(1000), firstLoad(), "--again");
        }
        assertThat(count("t")).isEqualTo(5000);
        assertThat(db.value("SELECT count(*) FROM tableload.loads WHERE status <> 'failed'"))
                .isEqualTo("1");
        load(csv("t", rows(1, 1) + rows(4000, 9000).substring(4)));
        load(csv("t", rows(2, 5000)).again(true));
        assertThat(count("t")).isEqualTo(5000 + 5002 + 4999);
    }

    @Test
    void aSmallFileIsFoundInTheLargeOneThatItGrewInto() {
        sql("CREATE TABLE t (a int, b varchar(9))");
        load(csv("t", rows(9998, 10_000)));
        assertRefused(csv("t", rows(1, 10_000)), "--again");
    }

    @Test
    void copiesInOneCommandAreStopped() {
        sql("CREATE TABLE t (a int, b varchar(9))");
        List<Source> copies = List.of(Source.of(file("a.csv", rows(1, 9))), Source.of(file("b.csv", rows(2, 10))));
        assertRefused(LoadSpec.from(copies).into("t"), "b.csv", "a.csv", "--again");
        assertRefused(LoadSpec.from(copies).into("t").resumable(true).batchRows(1), "--again");
        assertThatThrownBy(() -> loader.run(Job.of(copies.stream()
                        .map(copy -> LoadSpec.from(List.of(copy)).into("t").build())
                        .toArray(LoadSpec[]::new))))
                .hasMessageContaining("--again");
        assertThat(count("t")).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "SKIP", "UPSERT"})
    void aBlankIdIsNoKey(Mode mode) {
        sql("CREATE TABLE t (id AUTO PRIMARY KEY, v varchar(9)); CREATE TABLE u (id int UNIQUE, v varchar(9))");
        for (String table : List.of("t", "u")) {
            Function<String, LoadSpec.Builder> spec =
                    text -> csv(table, text).mode(mode).key(mode == Mode.APPEND ? List.of() : List.of("id"));
            load(spec.apply("id,v\n,a\n,b\n"));
            assertRefused(spec.apply("id,v\n,c\n,b\n,a\n"), "--again");
            load(spec.apply("id,v\n8,a\n9,b\n"));
            assertThat(count(table)).isEqualTo(4);
        }
    }

    @Test
    void streamsOfOneNameAreToldApart() {
        sql("CREATE TABLE t (a int PRIMARY KEY, b varchar(9))");
        load(LoadSpec.from(List.of(stream("up.csv", rows(1, 2)))).into("t"));
        LoadReport report =
                load(LoadSpec.from(List.of(stream("up.csv", rows(3, 4) + "x,y\n"), stream("up.csv", rows(1, 2))))
                        .into("t"));
        assertThat(report.counts()).isEqualTo(new Counts(3, 2, 0, 0, 1));
        assertThat(report.notes()).contains("up.csv#2 is already loaded, by " + firstLoad());
    }

    @Test
    void aLaterLoadOfTheFileSupersedesItsRejectsAndKeepsTheirFixes() {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
        String text = "id,n\n1,1\n2,x\n3,y\n4,4,4\n";
        load(csv("t", text).mode(Mode.UPSERT));
        loader.ledger().fix(RejectQuery.open().withValue("x"), Map.of("n", "2"));
        loader.ledger().fixRaw(firstReject().id() + 2, "4,4");
        LoadReport second = load(csv("t", text).mode(Mode.UPSERT));
        assertThat(second.notes())
                .anyMatch(note -> note.contains("3 open rejects of " + firstLoad()) && note.contains("2 fixes"));
        assertThat(db.rows("SELECT DISTINCT load_id FROM tableload.rejects WHERE status = 'open'"))
                .containsExactly(String.valueOf(second.id()));
        loader.replay(RejectQuery.all());
        assertThat(table("t")).containsExactly("1|1", "2|2", "4|4");
        load(csv("t", "id,n\n5,5\n6,z\n").mode(Mode.UPSERT));
        assertThat(rejects()).containsExactly("4|invalid", "3|invalid");
    }

    @Test
    void aRejectedIdIsNotGivenToANewcomerUnlessItIsWild() {
        sql("CREATE TABLE t (id AUTO PRIMARY KEY, n int)");
        String wild = vendor == Vendor.SQLITE ? "9000000000000000000" : "2000000000";
        LoadReport report = load(csv("t", "id,n\n1,1\n7,x\n" + wild + ",x\n"));

        assertThat(report.warnings()).singleElement().asString().contains(wild);
        sql("INSERT INTO t (n) VALUES (8)");
        load(csv("t", "id,n\n2,2\n11,too,many\n"));
        sql("INSERT INTO t (n) VALUES (12)");
        // Firebird 3 restarts one further on.
        assertThat(table("t"))
                .isEqualTo(
                        vendor == Vendor.FIREBIRD
                                ? List.of("1|1", "2|2", "9|8", "13|12")
                                : List.of("1|1", "2|2", "8|8", "12|12"));
    }

    @Test
    void retriesUseFewIds() {
        assumeTrue(vendor != Vendor.SQLITE, "a rollback gives its ids back");
        sql("CREATE TABLE t (id "
                + (vendor.isMySql() ? "smallint auto_increment" : "smallint GENERATED BY DEFAULT AS IDENTITY")
                + " PRIMARY KEY, n int, CHECK (1 / n >= 0))");
        load(csv("t", lines("n", 20_000, i -> String.valueOf(i % 500 == 0 ? 0 : i))));
        assertThat(count("t")).isEqualTo(19_960);
        assertThat(Long.parseLong(db.value("SELECT max(id) FROM t"))).isLessThan(22_000);
    }

    @Test
    void aSequenceThatOutgrowsItsColumnFailsTheLoad() {
        assumeTrue(List.of(Vendor.H2, Vendor.POSTGRESQL, Vendor.MARIADB).contains(vendor));
        sql("CREATE SEQUENCE s START WITH 32766; CREATE TABLE t (id smallint DEFAULT "
                + (vendor == Vendor.POSTGRESQL ? "nextval('s')" : "NEXT VALUE FOR s") + ", n int)");
        assertRefused(csv("t", "n\n1\n2\n3\n4\n"), "outgrown", "32767");
        assertThat(count("t")).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"SKIP", "UPSERT"})
    void aRowThatAnotherSessionIsDeletingIsWrittenAnew(Mode mode) throws Exception {
        // Without a lock for reading, skip sees the row as it was when the load began. Firebird fails the update.
        assumeTrue(!vendor.isOther() || (vendor == Vendor.HSQLDB && mode == Mode.UPSERT));
        sql("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 1), (2, 0)");
        load(csv("t", "id,n\n9,9\n"));
        try (Connection other = db.connect()) {
            other.setAutoCommit(false);
            other.createStatement().execute("DELETE FROM t");
            CompletableFuture<LoadReport> report = CompletableFuture.supplyAsync(
                    () -> load(csv("t", "id,n\n1,1\n2,2\n").mode(mode)));
            Thread.sleep(700);
            other.commit();
            assertThat(report.get().inserted()).isEqualTo(2);
        }
        assertThat(table("t")).containsExactly("1|1", "2|2");
    }

    @Test
    void anExportIsNoOrdinaryFileAndUndoesNoLaterFix() throws IOException {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int, v varchar(9))");
        load(csv("t", "id,n,v\n1,1,a\n2,x,b\n3,y,c\n"));
        StringWriter export = new StringWriter();
        loader.ledger().export(RejectQuery.open(), export);
        assertRefused(csv("t", export.toString()), "rejects fix --from");
        loader.ledger().fix(RejectQuery.open().withValue("x"), Map.of("n", "7"));
        assertThatThrownBy(() ->
                        loader.ledger().fixFrom(file("f.csv", export.toString().replace(",x,b", ",8,b"))))
                .hasMessageContainingAll("f.csv:2", "changed since");
        Path edited = file("f.csv", export.toString().replace(",y,c", ",9,c"));
        assertThat(loader.ledger().fixFrom(edited)).isOne();
        assertThat(loader.ledger().fixFrom(edited)).isZero();
        loader.replay(RejectQuery.all());
        assertThat(table("t")).containsExactly("1|1|a", "2|7|b", "3|9|c");
    }

    @Test
    void aFooterIsShownAndKept() {
        sql("CREATE TABLE t (a int, b varchar(9))");
        LoadReport report = load(csv("t", rows(1, 3)).skipFooter(1));
        assertThat(report.notes()).singleElement().asString().contains("line 4: 3,w3");
        assertThat(loader.ledger().findLoad(report.id()).orElseThrow().spec()).contains("3,w3");
    }

    @Test
    void aTableWhoseRowsMustHaveAParentInItCanBeReplaced() {
        sql("CREATE TABLE t (id int PRIMARY KEY, up int NOT NULL, FOREIGN KEY (up) REFERENCES t (id))");
        load(csv("t", "id,up\n1,1\n2,1\n3,2\n"));
        load(csv("t", "id,up\n5,4\n4,4\n").mode(Mode.REPLACE));
        assertThat(table("t")).containsExactly("4|4", "5|4");
    }

    @Test
    void aKeyWhoseNullsAreEqualFindsRowsWithNulls() {
        assumeTrue(vendor == Vendor.H2 || vendor == Vendor.POSTGRESQL);
        sql(
                "CREATE TABLE t (a int, b int, v varchar(9), UNIQUE NULLS NOT DISTINCT (a, b)); INSERT INTO t VALUES (1, NULL, 'old'), (NULL, NULL, 'old')");
        LoadReport report = load(csv("t", "a,b,v\n1,,new\n,,new\n2,,first\n2,,last\n")
                .mode(Mode.UPSERT)
                .key(List.of("a", "b")));
        assertThat(report.updated()).isEqualTo(3);
        assertThat(db.rows("SELECT v FROM t ORDER BY v")).containsExactly("last", "new", "new");
    }

    @Test
    void whatAJobAppendsToATableThatItReplacesIsLoadedEachTime() {
        sql("CREATE TABLE t (a int, b varchar(9))");
        Job job = Job.of(
                LoadSpec.from(file("a.csv", rows(1, 2)))
                        .into("t")
                        .mode(Mode.REPLACE)
                        .build(),
                LoadSpec.from(file("b.csv", rows(3, 4))).into("t").build());
        loader.run(job);
        loader.run(job);
        assertThat(count("t")).isEqualTo(4);
        assertRefused(csv("t", rows(2, 2)), "--again");
    }

    @Test
    void onlyARealFixCarriesOverAndOnlyToItsOwnRecord() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY, n int, FOREIGN KEY (id) REFERENCES p (id)); INSERT INTO p VALUES (1), (3), (4)");
        Supplier<LoadSpec.Builder> spec = () -> LoadSpec.from(file(
                        "t.json",
                        "[{\"id\":1,\"n\":1},{\"id\":2,\"n\":2},{\"id\":3,\"n\":\"x\"},{\"id\":4,\"n\":\"y\"}]"))
                .mode(Mode.SKIP);
        load(spec.get());
        loader.ledger().fix(RejectQuery.open().withValue("y"), Map.of("n", "4"));
        sql("INSERT INTO p VALUES (2)");
        assertRefused(spec.get().maxRejects(1), "--max-rejects");
        assertRefused(spec.get().maxRejects(1), "--max-rejects");
        assertThat(loader.ledger().rejects(RejectQuery.open())).hasSize(3 + 2);
        assertThat(load(spec.get()).notes())
                .containsExactly(
                        "superseded 3 open rejects of " + firstLoad() + "; 1 fix carried over, to be replayed");
        loader.replay(RejectQuery.all());
        assertThat(table("t")).containsExactly("1|1", "2|2", "4|4");
        assertThat(loader.ledger().rejects(RejectQuery.open()))
                .singleElement()
                .extracting(reject -> reject.fields().get("id"))
                .isEqualTo("3");
    }

    @Test
    void aRowThatIsFilteredOutNeitherCountsAsLoadedNorLosesItsReject() {
        sql("CREATE TABLE t (a int, b varchar(9)); CREATE TABLE k (a int PRIMARY KEY, b varchar(9) CHECK (b <> 'w2'))");
        load(csv("t", rows(1, 3)).filter("a = 1"));
        load(csv("t", rows(2, 3)));
        assertThat(count("t")).isEqualTo(3);
        load(csv("k", rows(1, 3)).mode(Mode.SKIP).filter("a < 3"));
        load(csv("k", rows(1, 3)).mode(Mode.SKIP).filter("a = 3"));
        assertThat(loader.ledger().rejects(RejectQuery.open().withKind(Reject.Kind.REJECTED)))
                .hasSize(1);
    }

    @Test
    void theRowsOfAnUnfinishedLoadAreGuardedToo() {
        sql("CREATE TABLE t (a int, b varchar(9))");
        Path file = file("a.csv", rows(1, 20) + "x,y\n" + rows(21, 90_000).substring(4));
        assertThatThrownBy(() -> loader.load(
                        LoadSpec.from(file)
                                .into("t")
                                .resumable(true)
                                .batchRows(10)
                                .build(),
                        reject -> {
                            throw new IllegalStateException("stop");
                        }))
                .hasMessageContaining("The first 30 records are committed");
        assertRefused(csv("t", lines("a,b", 90_000, i -> (90_001 - i) + ",w" + (90_001 - i))), "mostly the same rows");
        assertThatThrownBy(() -> loader.replay(RejectQuery.all())).hasMessageContaining("did not finish");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplayAndAFileOfCorrectionsDoNotBothLand(boolean replayFirst) {
        sql("CREATE TABLE t (a int, b varchar(9))");
        load(csv("t", "a,b\n1,a\nx,b\nx,c\n"));
        loader.ledger().fix(RejectQuery.open(), Map.of("a", "2"));
        Runnable replay = () -> loader.replay(RejectQuery.all());
        Runnable corrections = () -> load(csv("t", "a,b\n2,b\n2,c\n"));
        (replayFirst ? replay : corrections).run();
        assertThatThrownBy((replayFirst ? corrections : replay)::run)
                .hasMessageContainingAll("mostly the same rows", "--again");
        assertThat(count("t")).isEqualTo(3);
    }

    @Test
    void aLaterFileOfTheLoadGetsNoRejectedIdEither() {
        sql("CREATE TABLE t (id AUTO PRIMARY KEY, n int)");
        List<Source> files = List.of(Source.of(file("a.csv", "id,n\n1,1\n2,x\n")), Source.of(file("b.csv", "n\n3\n")));
        if (vendor == Vendor.POSTGRESQL || vendor == Vendor.SQLITE) {
            load(LoadSpec.from(files).into("t"));
        } else {
            assertRefused(LoadSpec.from(files).into("t"), "b.csv leaves id to the database", "a command of its own");
            files.forEach(file -> load(LoadSpec.from(List.of(file)).into("t")));
        }
        assertThat(table("t")).containsExactly("1|1", vendor == Vendor.FIREBIRD ? "4|3" : "3|3");
    }
}
