package dev.tableload;

import static java.util.stream.Collectors.joining;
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
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A snapshot becomes the table, and nothing else is removed. */
class SyncContractTest extends Contract {
    private LoadSpec.Builder sync(String text) {
        return csv("t", text).mode(Mode.SYNC);
    }

    private void fill(int rows) {
        sql("CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n >= 0))");
        load(csv("t", lines("id,n", rows, i -> i + "," + i)));
    }

    @Test
    void rejectedAndFilteredRowsStayAndAReplayRemovesNothing() {
        fill(6);
        LoadReport report =
                load(sync("id,n\n1,1\n2,20\n4,lots\n5,-1\n6,99\n7,7\n").filter("n != 99"));

        assertThat(List.of(report.inserted(), report.updated(), report.unchanged(), report.deleted()))
                .containsExactly(1L, 1L, 1L, 1L);
        assertThat(table("t")).containsExactly("1|1", "2|20", "4|4", "5|5", "6|6", "7|7");
        assertThat(db.rows("SELECT rows_removed FROM tableload.loads WHERE mode = 'sync'"))
                .containsExactly("1");
        loader.ledger().fix(RejectQuery.open().withKind(Reject.Kind.REJECTED), Map.of("n", "0"));
        loader.replay(RejectQuery.all());
        assertThat(table("t")).containsExactly("1|1", "2|20", "4|0", "5|0", "6|6", "7|7");
    }

    @Test
    void whatCouldRemoveTooMuchRemovesNothing() {
        fill(100);
        assertRefused(sync("id,n\n"), "has no record");
        assertRefused(
                sync(lines("id,n", 79, i -> i + ",0")), "lacks 21 rows of the 100", "id 80, 81", "--max-removed 21");
        assertRefused(sync(lines("id,n", 99, i -> i + ",0")).maxRemoved(0), "allows 0");
        assertRefused(sync(lines("id,n", 100, i -> (i == 50 ? "5O" : i) + ",0")), "in.csv:51", "key cannot be read");
        assertRefused(sync(lines("id,n", 100, i -> i + (i == 50 ? ",0,0" : ",0"))), "in.csv:51", "key cannot be read");
        assertRefused(sync(lines("id,n", 100, i -> (i == 50 ? "" : i) + ",0")), "in.csv:51", "key cannot be read");
        assertRefused(sync("id,n\n1,1\n").filter("n > 1").set("id", "id + 1"), "put that step first");
        assertThatThrownBy(() -> loader.run(Job.of(
                        sync("id,n\n1,1\n").build(),
                        csv("t", "id,n\n1,1\n").mode(Mode.UPSERT).build())))
                .hasMessageContaining("other load");
        LoadReport dry = load(sync(lines("id,n", 80, i -> i + ",0")).dryRun(true));

        assertThat(dry.deleted()).isEqualTo(20);
        assertThat(dry.notes()).contains("not in the source: id 81, 82, 83, 84, 85 and 15 others");
        assertThat(db.value("SELECT count(*), sum(n) FROM t")).isEqualTo("100|5050");
    }

    @Test
    void nothingCascadesButAJobRemovesChildrenFirst() {
        fill(2);
        sql(
                "CREATE TABLE c (id int PRIMARY KEY, t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE); INSERT INTO c VALUES (1, 1), (2, 2)");
        assertRefused(sync("id,n\n1,1\n"), "id 2", "c refer to it", "--retire");
        assertThat(table("c")).hasSize(2);

        loader.run(Job.of(
                sync("id,n\n1,1\n").build(),
                LoadSpec.from(file("c.csv", "id,t\n1,1\n")).mode(Mode.SYNC).build()));
        assertThat(db.rows("SELECT * FROM t, c")).containsExactly("1|1|1|1");
    }

    @Test
    void aChildThatIsAddedMeanwhileIsNotLost() throws Exception {
        assumeTrue(vendor == Vendor.POSTGRESQL || vendor.isMySql(), "elsewhere a new child does not lock its parent");
        fill(2);
        sql("CREATE TABLE c (t int, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)");
        try (Connection other = db.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("INSERT INTO c VALUES (2)");
            CompletableFuture<LoadReport> sync = CompletableFuture.supplyAsync(() -> load(sync("id,n\n1,1\n")));
            assertThatThrownBy(() -> sync.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            other.commit();
            assertThatThrownBy(sync::join).hasMessageContaining("refer to it");
        }
        assertThat(db.rows("SELECT * FROM c")).containsExactly("2");
    }

    @Test
    void aBranchOfATreeGoesLeavesFirst() {
        sql("CREATE TABLE t (id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE)");
        load(csv("t", "id,up\n1,\n2,1\n3,2\n4,3\n"));
        assertRefused(sync("id,up\n1,\n4,3\n"), "refer to it");
        assertThat(load(sync("id,up\n1,\n")).deleted()).isEqualTo(3);
    }

    @Test
    void retiredRowsCountOnceAndReturnWithTheirDefault() {
        sql(
                "CREATE TABLE t (sku varchar(9) PRIMARY KEY, vendor int NOT NULL, state varchar(9) DEFAULT 'on' NOT NULL, gone STAMP)");
        sql("INSERT INTO t (sku, vendor, state) VALUES ('a', 1, 'draft'), ('b', 1, 'on'), ('c', 2, 'on')");
        Function<String, LoadReport> sync = text ->
                load(sync(text).within("vendor", "1").retire("state", "'off'").retire("gone", "now()"));
        String state = "SELECT sku, vendor, state, CASE WHEN gone IS NULL THEN 0 ELSE 1 END FROM t ORDER BY 1";

        assertThat(sync.apply("sku\na\nd\n").retired()).isEqualTo(1);
        assertThat(sync.apply("sku\na\nd\n").retired()).isZero();
        assertThat(db.rows(state)).containsExactly("a|1|draft|0", "b|1|off|1", "c|2|on|0", "d|1|on|0");
        LoadReport back = sync.apply("sku,vendor\na,1\nb,1\nb,1\nc,1\nd,1\ne,2\n");
        assertThat(List.of(back.updated(), back.unchanged())).containsExactly(1L, 3L);
        assertThat(rejects()).containsExactly("5|duplicate", "7|rule");
        assertThat(db.rows(state)).containsExactly("a|1|draft|0", "b|1|on|0", "c|2|on|0", "d|1|on|0");
    }

    @Test
    void aRowThatWasRetiredAtSomeTimeKeepsThatTime() {
        sql("CREATE TABLE t (id int PRIMARY KEY, gone_in bigint); INSERT INTO t (id) VALUES (1), (2)");
        long first = load(sync("id\n1\n").retire("gone_in", "loadId()")).id();
        assertThat(load(sync("id\n1\n").retire("gone_in", "loadId()")).retired())
                .isZero();
        assertThat(table("t")).containsExactly("1|~", "2|" + first);
    }

    @Test
    void aKeyInAnotherLetterCaseIsTheSameRowWhereTheDatabaseSaysSo() {
        sql("CREATE TABLE t (code " + LookupContractTest.caseBlind(vendor, db)
                + " PRIMARY KEY, n int); INSERT INTO t VALUES ('abc', 1), ('def', 2)");
        assertThat(load(sync("code,n\nABC,5\nabc,1\n")).deleted()).isEqualTo(1);
        assertThat(table("t")).containsExactly("abc|1");
    }

    /** Each type must be hashed alike from the file and from the table, and differently for the least change. */
    @ParameterizedTest
    @EnumSource(names = {"UPSERT", "SYNC"})
    void theLeastChangeInAnyTypeIsSent(Mode mode) {
        int rows = vendor.isOther() ? 300 : 30_000;
        sql(
                "CREATE TABLE t (id bigint PRIMARY KEY, m numeric(14,3), f double precision, b boolean, d date, s STAMP, v varchar(30), u uuid )");
        String[] usual = {
            "-12.500",
            "0.1",
            "true",
            "1999-12-31",
            "2024-02-29 10:00:00.001",
            "eight by",
            "00000000-0000-4000-8000-000000000001"
        };
        String[] changed = {
            "-12.501",
            "0.10000000000000002",
            "",
            "2000-01-01",
            "2024-02-29 10:00:00.002",
            "\"eight by \"",
            "00000000-0000-4000-8000-000000000002"
        };
        IntFunction<String> line = i -> i + ","
                + IntStream.range(0, 7)
                        .mapToObj(column -> (i == rows - column ? changed : usual)[column])
                        .collect(joining(","));
        load(csv("t", lines("id,m,f,b,d,s,v,u", rows, i -> i + "," + String.join(",", usual))));

        LoadReport report = load(csv("t", lines("id,m,f,b,d,s,v,u", rows, line) + "1,0,,,,,,\n" + line.apply(1))
                .mode(mode));
        assertThat(List.of(report.updated(), report.unchanged())).containsExactly(9L, rows - 7L);
        assertThat(load(csv("t", lines("id,m,f,b,d,s,v,u", rows, line))
                                .mode(Mode.UPSERT)
                                .batchRows(1000))
                        .updated())
                .isZero();
    }

    @Test
    void anOlderRowIsSkippedAlsoWithinOneFile() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, n int, changed date); INSERT INTO t VALUES (1, 0, '2024-02-01'), (2, 0, '2024-02-01'), (3, 0, NULL), (4, 0, '2024-02-01')");
        LoadReport report = load(
                sync("id,n,changed\n1,1,2024-01-01\n2,1,2024-04-01\n2,2,2024-03-01\n3,1,2020-01-01\n4,1,\n5,1,2024-02-01\n5,2,2024-01-01\n5,3,2024-02-01\n")
                        .newer("changed"));

        assertThat(report.counts()).isEqualTo(new Counts(8, 4, 3, 0, 1));
        assertThat(db.rows("SELECT id, n FROM t ORDER BY 1")).containsExactly("1|0", "2|1", "3|1", "4|0", "5|3");
    }

    @Test
    void aMendedRejectsFileRemovesNothing() throws IOException {
        fill(3);
        Path rejects = folder.resolve("bad.csv");
        load(sync("id,n\n1,1\n2,lots\n3,3\n").rejectsFile(rejects));
        Files.writeString(rejects, Files.readString(rejects).replaceFirst("lots", "20"));

        assertRefused(LoadSpec.from(rejects).into("t").mode(Mode.REPLACE), "only the rejects", "--mode append");
        load(LoadSpec.from(rejects).into("t").mode(Mode.SYNC));
        assertThat(table("t")).containsExactly("1|1", "2|20", "3|3");
    }

    @Test
    void aNewTableGetsTheKeyAndACarriedKeyOutlivesABadValue() {
        Function<String, LoadReport> sync =
                text -> load(sync(text).create(true).key(List.of("g", "k")).carry("g"));
        assertThat(sync.apply("g,k,v\n1,1,1\n,2,1\n2,1,1\n,2,1\n").inserted()).isEqualTo(4);
        assertThat(sync.apply("g,k,v\n1,1,1\n,2,1\n2,1,bad\n,2,7\n").deleted()).isZero();
        assertThat(table("t")).containsExactly("1|1|1", "1|2|1", "2|1|1", "2|2|7");
    }

    @Test
    void aKeyThatATriggerChangesStopsTheSync() {
        assumeTrue(vendor.isMySql());
        db.run(
                "CREATE TABLE t (k int PRIMARY KEY, v int)",
                "CREATE TRIGGER shift BEFORE INSERT ON t FOR EACH ROW SET NEW.k = NEW.k + 100");
        load(sync("k,v\n1,1\n"));
        assertRefused(sync("k,v\n1,1\n2,2\n"), "a trigger changes the record's key");
        assertThat(table("t")).containsExactly("101|1");
    }
}
