package dev.tableload.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.Loader;
import dev.tableload.report.LoadListener;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.DateOrder;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The sink in one process, on each database. */
class SinkIT {
    private static final String LOADS =
            "SELECT status, rows_read, rows_loaded, rows_skipped, rows_rejected FROM tableload.loads ORDER BY id";
    private static SparkSession spark;

    @TempDir
    Path folder;

    private TestDatabase db;

    @BeforeAll
    static void start() {
        spark = SparkSession.builder()
                .master("local[4]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.sql.session.timeZone", "Europe/Berlin")
                .getOrCreate();
    }

    @AfterAll
    static void stop() {
        spark.stop();
    }

    private void on(Vendor vendor, String... statements) {
        Optional<TestDatabase> fresh = vendor.freshDatabase();
        assumeTrue(fresh.isPresent());
        db = fresh.get();
        db.run(statements);
    }

    private static Dataset<Row> rows(int count, int partitions, String... columns) {
        return spark.range(0, count, 1, partitions).selectExpr(columns);
    }

    private DataFrameWriter<Row> write(Dataset<Row> rows) {
        return rows.write()
                .format("tableload")
                .option("url", db.url())
                .option("table", "t")
                .mode("append");
    }

    private static void assertRefused(DataFrameWriter<Row> write, String... words) {
        assertThat(ExceptionUtils.getThrowableList(catchThrowable(write::save)).toString())
                .contains(words);
    }

    @Test
    void theManualsExampleRuns() {
        on(Vendor.POSTGRESQL, "CREATE TABLE orders (id int PRIMARY KEY, total numeric(8,2) CHECK (total > 0))");
        Dataset<Row> orders = rows(100, 4, "id", "id * 1.5 AS total");
        String url = db.url();
        orders.write()
                .format("tableload")
                .option("url", url)
                .option("table", "orders")
                .option("name", "2027-01-02")
                .mode("append")
                .save();
        assertThat(db.rows(LOADS)).containsExactly("succeeded|100|99|0|1");
        assertThat(db.rows("SELECT source, line, code FROM tableload.rejects"))
                .containsExactly("2027-01-02/part-0|1|check");
    }

    @ParameterizedTest
    @EnumSource
    void rowsLandOnceWithoutAKeyAndRejectsAreReplayed(Vendor vendor) {
        on(vendor, "CREATE TABLE t (id int, n int, born date)");
        String[] columns = {
            "id", "if(id % 250 = 7, 'x', string(id)) AS n", "if(id = 9, '01/02/2020', '13/02/2020') AS born"
        };
        write(rows(1000, 4, columns)).option("name", "a").save();
        write(rows(1000, 4, columns).sortWithinPartitions("n"))
                .option("name", "a")
                .save();
        assertRefused(write(rows(1000, 5, columns)).option("name", "a"), "had 4 partitions, and this run has 5");
        assertRefused(write(rows(1001, 4, columns)).option("name", "a"), "a/part-3", "other rows");
        assertRefused(write(rows(1000, 4, columns)).option("name", "a").option("round", true), "other options");
        assertThat(db.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("995|995");
        assertThat(db.rows(LOADS)).containsExactly("succeeded|1000|995|0|5");

        try (Loader loader = Loader.connect(db.url())) {
            assertThat(loader.ledger().fix(RejectQuery.open().withColumn("n"), Map.of("n", "-1")))
                    .isEqualTo(4);
            loader.replay(RejectQuery.open(), false, settings -> settings.dateOrder(DateOrder.MDY), LoadListener.NONE);
            loader.replay(RejectQuery.open(), false, settings -> settings.dateOrder(DateOrder.DMY), LoadListener.NONE);
        }
        assertThat(db.rows("SELECT id, n, born FROM t WHERE id IN (9, 757) ORDER BY id"))
                .containsExactly("9|9|2020-01-02", "757|-1|2020-02-13");

        db.run("DELETE FROM t");
        write(rows(1000, 4, columns)).option("name", "a").save();
        write(rows(10, 2, "id")).save();
        write(rows(10, 2, "id")).save();
        assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("1015");
    }

    @ParameterizedTest
    @EnumSource
    void tasksThatMeetOnKeysInOppositeOrdersAllFinish(Vendor vendor) {
        on(vendor, "CREATE TABLE t (k int PRIMARY KEY, v int)");
        Dataset<Row> rows = rows(8000, 4, "if(id div 2000 % 2 = 0, id % 2000, 1999 - id % 2000) AS k", "id AS v");
        for (String mode : List.of("append", "skip", "upsert")) {
            db.run("DELETE FROM t");
            write(rows).option("mode", mode).option("batchRows", 100).save();
            assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("2000");
        }
        assertThat(db.rows(LOADS))
                .containsExactly("succeeded|8000|2000|0|6000", "succeeded|8000|2000|6000|0", "succeeded|8000|8000|0|0");
    }

    @ParameterizedTest
    @EnumSource
    void theLimitOnRejectsCountsTheWholeLoadAndASecondRunGoesOn(Vendor vendor) {
        on(vendor, "CREATE TABLE t (id int, n int)");
        Dataset<Row> rows = rows(400, 4, "id", "if(id % 100 = 0, 'x', '1') AS n");
        assertRefused(write(rows).option("name", "a").option("maxRejects", 2), "3 rejects", "is not a number");
        assertThat(db.rows(LOADS)).containsExactly("failed|200|198|0|2");
        assertRefused(
                write(rows).option("name", "a").option("maxRejects", "0.5%"), "4 rejects", "with a higher maxRejects");
        write(rows).option("name", "a").option("maxRejects", "1%").save();
        assertThat(db.rows(LOADS)).containsExactly("succeeded|400|396|0|4");
        assertThat(db.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("396|396");
    }

    @Test
    void aLoadThatLoadedNothingCanBeRunAgainWithOtherOptions() {
        on(Vendor.POSTGRESQL, "CREATE TABLE t (n numeric)");
        Dataset<Row> rows = rows(4, 2, "'1,5' AS n");
        write(rows.limit(0)).option("name", "a").save();
        assertRefused(write(rows).option("name", "a"), "every record was rejected");
        write(rows.repartition(3)).option("name", "a").option("decimal", ",").save();
        assertThat(db.value("SELECT sum(n) FROM t")).isEqualTo("6.0");
        assertThat(db.rows("SELECT DISTINCT status FROM tableload.rejects")).containsExactly("dismissed");
    }

    @Test
    void aKilledLoadGoesOnThoughAnotherBeganBesideItInTheEmptyTable() {
        on(Vendor.POSTGRESQL, "CREATE TABLE t (id int)");
        write(rows(10, 2, "id")).option("name", "a").save();
        write(rows(5, 2, "id")).option("name", "b").save();
        db.run(
                "UPDATE tableload.loads SET status = 'running', finished_at = NULL WHERE source = 'a'",
                "UPDATE tableload.loads SET into_empty = true");
        write(rows(10, 2, "id")).option("name", "a").save();
        assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("15");
    }

    @Test
    void typedColumnsKeepTheirValues() {
        on(
                Vendor.POSTGRESQL,
                "CREATE TABLE t (a bool, b int, c real, d float8, e numeric, f text, g text, h bytea, i date, j timestamptz, k timestamp, l timestamp, m int[], n jsonb, o jsonb, p jsonb, q text[])");
        write(rows(
                        1,
                        1,
                        "true a",
                        "7Y b",
                        "0.1F c",
                        "double('NaN') d",
                        "12345678901234567890.0123456789BD e",
                        "'' f",
                        "' NULL ' g",
                        "X'00ff' h",
                        "date'1500-02-28' i",
                        "timestamp'1969-07-01 12:00:00.000001Z' j",
                        "timestamp_ntz'2020-03-29 02:30:00' k",
                        "timestamp'2020-07-01 10:00:00' l",
                        "array(1, null) m",
                        "named_struct('x', array(map(1, 1.50)), 'y', null) n",
                        "parse_json('[1, \"a\"]') o",
                        "map('k', date'2020-01-02') p",
                        "array('a,\"', '') q"))
                .option("decimal", ",")
                .option("maxRejects", 0)
                .save();
        assertThat(db.value("SELECT * FROM t"))
                .isEqualTo(
                        "true|7|0.1|NaN|12345678901234567890.0123456789|| NULL |00ff|1500-02-28|1969-07-01 12:00:00.000001+00|2020-03-29 02:30:00|2020-07-01 10:00:00|{1,NULL}|{\"x\": [{\"1\": 1.50}], \"y\": null}|[1, \"a\"]|{\"k\": \"2020-01-02\"}|{\"a,\\\"\",\"\"}");
    }

    @Test
    void stepsAndSchemasAreOptions() throws IOException {
        on(Vendor.POSTGRESQL, "CREATE TABLE t (id int, v text)");
        write(rows(4, 2, "id AS number", "id AS a", "id AS b"))
                .option("map", "{id: number}")
                .option("IGNORE", "a, b")
                .option("steps", "[{filter: 'id > 1'}, {default: v = 'x'}]")
                .save();
        assertThat(db.rows("SELECT * FROM t ORDER BY 1")).containsExactly("2|x", "3|x");
        Path schema = Files.writeString(
                folder.resolve("t.yaml"), "entities: {t: {fields: {id: {type: int, required: true}}}}");
        write(rows(2, 1, "nullif(id, 0) AS id"))
                .option("schema", schema.toString())
                .save();
        assertThat(db.rows(LOADS)).endsWith("succeeded|2|1|0|1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "table|nope|no table",
                "maxRejcts|1|maxRejects",
                "mode|replace|one transaction",
                "mode|sync|one transaction",
                "create|true|create",
                "steps|[{carry: v}]|one order",
                "expect|read > 0|expect",
                "writers|0|at least 1",
                "delimiter|;|do not apply",
                "map|{v: absent}|absent",
                "rejectsFile|a.csv|rejects export",
                "url|''|needs the option url"
            })
    void aMistakeIsFoundBeforeAnyTaskRuns(String option, String value, String words) {
        on(Vendor.H2, "CREATE TABLE t (id int PRIMARY KEY, v int)");
        assertRefused(
                write(rows(4, 2, "id", "int(raise_error('a task ran')) AS v").repartition(3))
                        .option(option, value),
                words);
        assertThat(db.hasTable("loads")).isFalse();
    }

    @Test
    void overwritingIsRefused() {
        on(Vendor.H2, "CREATE TABLE t (id int)");
        assertRefused(write(rows(4, 2, "id")).mode("overwrite"), "one transaction");
    }

    @Test
    void writersCapsTheConnectionsAndThePlanHasCountsButNoPassword() throws Exception {
        on(
                Vendor.POSTGRESQL,
                "CREATE TABLE t (id int CHECK (id > 0), busy int)",
                "DROP ROLE IF EXISTS sparker",
                "CREATE ROLE sparker SUPERUSER LOGIN PASSWORD 'hunter2'",
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.1); PERFORM pg_stat_clear_snapshot(); NEW.busy = (SELECT count(*) FROM pg_stat_activity WHERE usename = current_user); RETURN NEW; END'",
                "CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()");
        CompletableFuture<QueryExecution> ran = new CompletableFuture<>();
        spark.listenerManager().register(new QueryExecutionListener() {
            @Override
            public void onSuccess(String action, QueryExecution query, long nanos) {
                if (query.toString().contains("capped")) {
                    ran.complete(query);
                }
            }

            @Override
            public void onFailure(String action, QueryExecution query, Exception error) {}
        });
        write(rows(16, 8, "id"))
                .option("url", db.as("sparker", "hunter2").url())
                .option("password", "hunter2")
                .option("name", "capped")
                .option("writers", 2)
                .save();
        assertThat(db.value("SELECT max(busy) FROM t"))
                .as("two writers and the driver")
                .isEqualTo("3");
        QueryExecution query = ran.get(1, TimeUnit.MINUTES);
        assertThat(query + query.executedPlan().treeString(true, true, 99, true, true))
                .doesNotContain("hunter2");
        assertThat(Stream.of("read", "loaded", "rejected")
                        .map(name -> query.executedPlan().metrics().apply(name).value()))
                .containsExactly(16L, 15L, 1L);
    }

    @ParameterizedTest
    @EnumSource
    void anEpochThatSparkRepeatsLandsOnce(Vendor vendor) throws Exception {
        on(vendor, "CREATE TABLE t (id int)");
        Path in = Files.createDirectory(folder.resolve("in"));
        for (String text : List.of("1\n2\n", "x\n", "x\n", "3\n")) {
            Files.writeString(Files.createTempFile(in, "rows", ".csv"), text);
            stream(in);
        }
        // As if the driver had died between our commit and Spark's.
        Files.delete(folder.resolve("checkpoint/commits/3"));
        Files.delete(folder.resolve("checkpoint/commits/.3.crc"));
        stream(in);
        assertThat(db.rows("SELECT id FROM t ORDER BY 1")).containsExactly("1", "2", "3");
        assertThat(db.rows(LOADS))
                .containsExactly("succeeded|2|2|0|0", "succeeded|1|0|0|1", "succeeded|1|0|0|1", "succeeded|1|1|0|0");
        assertThat(db.rows("SELECT status FROM tableload.rejects")).containsExactly("open", "open");
    }

    @Test
    void aNamedStreamWithANewCheckpointLandsOnlyInATableThatWasEmptied() throws Exception {
        on(Vendor.POSTGRESQL, "CREATE TABLE t (id int)");
        Path in = Files.createDirectory(folder.resolve("in"));
        Files.writeString(in.resolve("a.csv"), "1\n2\n");
        for (int run = 0; run < 3; run++) {
            db.run("DELETE FROM t WHERE " + (run == 2));
            spark.readStream()
                    .schema("id int")
                    .csv(in.toString())
                    .writeStream()
                    .format("tableload")
                    .options(Map.of(
                            "url",
                            db.url(),
                            "table",
                            "t",
                            "name",
                            "s",
                            "checkpointLocation",
                            folder.resolve("run" + run).toString()))
                    .trigger(Trigger.AvailableNow())
                    .start()
                    .awaitTermination();
            assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("2");
        }
    }

    private void stream(Path in) throws Exception {
        Application.stream(spark, in, folder.resolve("checkpoint"), db.url());
    }
}
