package dev.tableload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.Verification;
import dev.tableload.schema.DataType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import dev.tableload.spec.Mode;
import dev.tableload.spec.WriteMethod;
import dev.tableload.testing.Relay;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The tables, roles and faults that only PostgreSQL has. */
class PostgresTest extends OnDatabase {
    @Override
    Vendor vendor() {
        return Vendor.POSTGRESQL;
    }

    private Loader as(String role, String grants) {
        db.run(
                "DROP ROLE IF EXISTS " + role,
                "CREATE ROLE " + role + " LOGIN PASSWORD 'pw'",
                "CREATE SCHEMA tableload AUTHORIZATION " + role,
                grants);
        return Loader.connect(db.as(role, "pw").url(), Map.of());
    }

    @ParameterizedTest
    @EnumSource(WriteMethod.class)
    void itsOwnTypesLoadInBinaryAndAsText(WriteMethod method) {
        sql(
                "CREATE TYPE mood AS ENUM ('ok', 'sad'); CREATE DOMAIN code AS varchar(2) NOT NULL DEFAULT 'zz' CHECK (VALUE <> 'no'); CREATE DOMAIN codes AS code[]");
        String columns =
                "m mood, c code, cs codes, ms mood[], j jsonb, js jsonb[], grid int[], words text[], until date, at timestamptz(0), hundreds numeric(3,-2), twice int GENERATED ALWAYS AS (2 * cardinality(grid)) STORED";
        sql("CREATE TABLE binary_only (" + columns + "); CREATE TABLE with_text (" + columns + ", span interval)");
        String good =
                "ok,,\"{a,b}\",{sad},\"{\"\"k\"\": \"\"\\\\\"\"}\",\"[{\"\"a\"\":1}]\",\"[[1,2],[3,null]]\",\"{\"\"a\\\"\"b\"\", NULL,\"\"NULL\"\",\"\"\"\"}\",infinity,2024-07-01 12:00:00,1200";
        String stored =
                "ok|zz|{a,b}|{sad}|{\"k\": \"\\\\\"}|{\"{\\\"a\\\": 1}\"}|{{1,2},{3,NULL}}|{\"a\\\"b\",NULL,\"NULL\",\"\"}|infinity|2024-07-01 10:00:00+00|1200|8";
        String header = "m,c,cs,ms,j,js,grid,words,until,at,hundreds";
        load(csv(
                        "binary_only",
                        header + "\n" + good
                                + "\nglad,,,,,,,,,,\n,no,,,,,,,,,\n,,{abc},,,,,,,,\n,,,,\"\"\"\\u0000\"\"\",,,,,,\n,,,,,,\"{{1},{2,3}}\",,,,\n,,,,,,,,,,1250\n")
                .method(method)
                .zone(ZoneId.of("Europe/Berlin")));
        assertThat(table("binary_only")).containsExactly(stored);
        assertThat(rejects())
                .containsExactly("3|invalid", "4|check", "5|too_long", "6|invalid", "7|invalid", "8|inexact");
        LoadReport report = load(csv("with_text", header + ",span\n" + good + ",25:10:00\n" + good + ",soon\n")
                .method(method)
                .zone(ZoneId.of("+02:00")));
        assertThat(table("with_text")).containsExactly(stored + "|25:10:00");
        assertThat(report.examples()).singleElement().asString().contains("interval", "soon");
    }

    @ParameterizedTest
    @CsvSource({"APPEND,150", "UPSERT,150", "APPEND,1000"})
    void aLoadGoesOnAsTextFromAValueThatOnlyTheServerReads(Mode mode, int batchRows) {
        sql(
                "CREATE EXTENSION IF NOT EXISTS citext; CREATE DOMAIN host AS inet; CREATE TABLE t (id int PRIMARY KEY, h host, span interval, name citext); CREATE TABLE same (LIKE t)");
        if (mode == Mode.UPSERT) {
            sql("INSERT INTO t SELECT generate_series(1, 600)");
        }
        IntFunction<String> span = i -> i == 320 ? "P1W" : i + " days";
        String text = lines(
                "id,h,span,name",
                600,
                i -> i + "," + (i == 500 ? "10.0.0.256" : "::" + i) + "," + span.apply(i) + ",Ré" + i);
        assertThat(load(csv("t", text).mode(mode).batchRows(batchRows)).counts())
                .isEqualTo(new Counts(600, 599, 0, 0, 1));
        sql(
                "INSERT INTO same SELECT i, ('::' || i)::inet, CASE i WHEN 320 THEN 7 ELSE i END * interval '1 day', 'Ré' || i FROM generate_series(1, 600) i; DELETE FROM same WHERE id = 500; DELETE FROM t WHERE h IS NULL");
        assertThat(table("t")).isEqualTo(table("same"));
        assertThat(rejects()).containsExactly("501|invalid");
    }

    @Test
    void aColumnThatIsEmptyInWholeBatchesGetsADefaultForEachRow() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, tag uuid NOT NULL DEFAULT gen_random_uuid(), at timestamptz NOT NULL DEFAULT clock_timestamp())");
        String tag = "00000000-0000-0000-0000-000000000007";
        LoadReport report = load(csv(
                        "t",
                        lines(
                                "id,tag,at",
                                50,
                                i -> (i == 15 ? 14 : i) + "," + (i == 25 ? tag : "") + ","
                                        + (i > 40 ? "2001-01-01" : "")))
                .batchRows(10));
        assertThat(db.value(
                        "SELECT count(DISTINCT tag), count(*) FILTER (WHERE at < '2002-01-01'), sum(id) FILTER (WHERE tag = '"
                                + tag + "') FROM t"))
                .isEqualTo("49|10|25");
        assertThat(report.changes())
                .containsExactly(new ColumnChanges("tag", 48, 0, 0, 0, 0), new ColumnChanges("at", 39, 0, 0, 0, 0));
        assertThat(rejects()).containsExactly("16|duplicate");
    }

    @Test
    void triggersRepairRefuseAndDropRows() {
        db.run(
                "CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0))",
                """
    CREATE FUNCTION mend() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      RAISE NOTICE 'row %', NEW.id;
      IF NEW.n = 13 THEN RAISE 'not %', NEW.n; ELSIF NEW.n = 7 THEN RETURN NULL; ELSIF NEW.n = 99 THEN RAISE USING ERRCODE = 'disk_full'; END IF;
      NEW.n := abs(NEW.n); RETURN NEW; END $$""",
                "CREATE TRIGGER mend BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION mend()");
        assertThat(load(csv("t", "id,n\n1,13\n2,-4\n3,7\n4,0\n3,5\n")).counts()).isEqualTo(new Counts(5, 2, 1, 0, 2));
        assertThat(load(csv("t", "id,n\n8,7\n8,1\n").mode(Mode.UPSERT)).counts())
                .isEqualTo(new Counts(2, 1, 1, 0, 0));
        assertThat(rejects()).containsExactly("2|database", "5|check");
        assertRefused(csv("t", "id,n\n10,1\n11,99\n"), "disk_full", "Nothing was written");
        assertThat(table("t")).containsExactly("2|4", "3|5", "8|1");
    }

    @Test
    void deferredPartitionedAndExclusionConstraintsRejectOnlyTheirRows() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY) PARTITION BY HASH (id); CREATE TABLE p0 PARTITION OF p FOR VALUES WITH (MODULUS 1, REMAINDER 0); INSERT INTO p VALUES (1); "
                        + "CREATE TABLE t (id int, p int REFERENCES p DEFERRABLE INITIALLY DEFERRED, span int4range, UNIQUE (id) DEFERRABLE INITIALLY DEFERRED) PARTITION BY RANGE (id); "
                        + "CREATE TABLE t0 PARTITION OF t FOR VALUES FROM (0) TO (10); ALTER TABLE t0 ADD EXCLUDE USING gist (span WITH &&)");
        load(csv("t", "id,p,span\n1,1,\"[1,5)\"\n2,1,\"[4,6)\"\n2,1,\n1,1,\n3,2,\n50,1,\n"));
        assertThat(db.rows("SELECT id, span FROM t ORDER BY id")).containsExactly("1|[1,5)", "2|~");
        assertThat(rejects()).containsExactly("3|database", "5|duplicate", "6|foreign_key", "7|check");
    }

    @Test
    void aCheckThatFailsOnAValueAndAKeyTooLargeForItsIndexRejectTheirRows() {
        sql("CREATE TABLE t (n int CHECK (10 / n > 0), v text UNIQUE, j jsonb CHECK (j ? 'k'))");
        String huge =
                new Random(1).ints(9000, 'a', 'z').mapToObj(Character::toString).collect(joining());
        load(csv("t", "n,v,j\n0,a,\n1," + huge + ",\n2,a,\n3,b,{}\n"));
        assertThat(table("t")).containsExactly("2|a|~");
        assertThat(rejects()).containsExactly("2|invalid", "3|database", "5|check");
    }

    @ParameterizedTest
    @EnumSource(WriteMethod.class)
    void rowsThatNameEachOtherLandTogether(WriteMethod method) {
        sql("CREATE TABLE t (id int PRIMARY KEY, mate int REFERENCES t)");
        load(csv("t", "id,mate\n1,2\n3,4\n2,1\n1,2\n4,9\n").method(method).batchRows(1));
        assertThat(table("t")).containsExactly("1|2", "2|1");
        assertThat(rejects()).containsExactly("3|foreign_key", "5|duplicate", "6|foreign_key");
    }

    @Test
    void viewsAndRulesAreObeyed() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, n int DEFAULT 4 NOT NULL); CREATE VIEW small AS SELECT * FROM t WHERE id < 10 WITH CHECK OPTION; CREATE TABLE door (id int); CREATE RULE pass AS ON INSERT TO door DO INSTEAD INSERT INTO t VALUES (NEW.id)");
        load(csv("small", "id\n1\n10\n1\n"));
        load(csv("door", "id\n20\n"));
        assertThat(table("t")).containsExactly("1|4", "20|4");
        assertThat(rejects()).containsExactly("3|check", "4|duplicate");
    }

    @Test
    void aRoleThatMayOnlyInsertLoadsUnderRowSecurity() {
        sql(
                "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, n int UNIQUE); CREATE TABLE guarded (id int PRIMARY KEY, n int); ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE POLICY low ON guarded WITH CHECK (n < 5); CREATE TABLE closed (id int)");
        try (Loader clerk = as("tableload_clerk", "GRANT INSERT ON t, guarded TO tableload_clerk")) {
            assertThat(clerk.load(csv("t", "id,n\n,1\n,1\n70,2\n").build()).warnings())
                    .singleElement()
                    .asString()
                    .contains("not moved past 70");
            clerk.load(csv("guarded", "id,n\n1,1\n2,9\n").build());
            assertThatThrownBy(() -> clerk.load(csv("closed", "id\n1\n").build()))
                    .hasMessageContaining("no INSERT privilege on closed");
            assertThatThrownBy(() ->
                            clerk.load(csv("t", "n\n1\n").mode(Mode.REPLACE).build()))
                    .hasMessageContaining("no DELETE privilege");
            assertThatThrownBy(() -> clerk.withLedgerSchema("elsewhere")
                            .load(csv("t", "n\n8\n").build()))
                    .hasMessageContainingAll("cannot create the ledger", "permission denied");
        }
        assertThat(db.rows("SELECT n FROM t ORDER BY id")).containsExactly("1", "2");
        assertThat(table("guarded")).containsExactly("1|1");
        assertThat(rejects()).containsExactly("3|duplicate", "3|check");
    }

    @Test
    void keysThatDifferOnlyInHighBitsAreNoDuplicates() {
        sql("CREATE TABLE t (id bigint PRIMARY KEY, n int)");
        load(csv(
                        "t",
                        "id\n0\n0\n" + (1L << 26) + "\n5\n" + ((1L << 26) + 5) + "\n" + Long.MAX_VALUE + "\n"
                                + Long.MIN_VALUE + "\n-1\n5\n")
                .batchRows(1));
        assertThat(rejects()).containsExactly("3|duplicate", "10|duplicate");
    }

    @Test
    void aFileOfDuplicatesLeavesFewDeadRows() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, v int CHECK (v > 0)) WITH (autovacuum_enabled = false); CREATE TABLE same (LIKE t)");
        assertThat(load(csv("t", lines("id,v", 100_000, i -> i / 2 + "," + i % 10)))
                        .counts()
                        .loaded())
                .isEqualTo(50_000);
        sql("INSERT INTO same SELECT * FROM t");
        assertThat(Double.parseDouble(db.value("SELECT pg_relation_size('t')::float / pg_relation_size('same')")))
                .isLessThan(1.3);
    }

    @Test
    void anUpsertLeavesUnchangedRowsUnwritten() {
        sql(
                "CREATE TABLE t (id int PRIMARY KEY, doc json, n numeric); INSERT INTO t SELECT i, '{}', 1.0 FROM generate_series(1, 200) i");
        String before = db.value("SELECT xmin FROM t");
        load(csv("t", lines("id,doc,n", 200, i -> i + ",{}," + (i == 7 ? "1.00" : "1.0")))
                .mode(Mode.UPSERT));
        assertThat(db.rows("SELECT id, n FROM t WHERE xmin::text <> '" + before + "'"))
                .containsExactly("7|1.00");
    }

    @Test
    void aReconnectLeavesOutTheFilesThatWereLoadedBefore() {
        db.run(
                "CREATE SEQUENCE once",
                "CREATE TABLE t (n int CHECK (CASE WHEN n <> 13 THEN true WHEN nextval('once') = 1 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END), v int)");
        file("a.txt", "n\n1\n2\n3\n");
        load(LoadSpec.from(folder.resolve("*.txt")).into("t"));
        file("b.txt", "n\n11\n12\n13\n14\n");
        assertThat(load(LoadSpec.from(folder.resolve("*.txt"))
                                .into("t")
                                .resumable(true)
                                .batchRows(1))
                        .notes())
                .contains("went on after record 2");
        assertThat(db.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "2", "3", "11", "12", "13", "14");
    }

    @Test
    void aReconnectBeforeTheFirstCommitCountsAndKeepsEachRejectOnce() {
        db.run(
                "CREATE SEQUENCE once",
                "CREATE TABLE t (n int, v int)",
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF nextval('once') = 1 THEN PERFORM pg_terminate_backend(pg_backend_pid()); END IF; RETURN NEW; END $$");
        load(csv("t", "n\n0\n"));
        db.run("CREATE TRIGGER f BEFORE INSERT ON tableload.rejects FOR EACH ROW EXECUTE FUNCTION f()");
        assertThat(load(csv("t", "n\n1\nx\n3\n").resumable(true)).counts()).isEqualTo(new Counts(3, 2, 0, 0, 1));
        assertThat(rejects()).containsExactly("3|invalid");
    }

    @Test
    void aReplaceReachesNoOtherTableThroughPartitionsViewsOrInheritance() {
        sql(
                "CREATE TABLE whole (id int PRIMARY KEY) PARTITION BY HASH (id); CREATE TABLE part PARTITION OF whole FOR VALUES WITH (MODULUS 1, REMAINDER 0); CREATE TABLE kid (id int REFERENCES part ON DELETE CASCADE); "
                        + "INSERT INTO whole VALUES (1); INSERT INTO kid VALUES (1); CREATE VIEW seen AS SELECT * FROM part; CREATE TABLE base (id int); CREATE TABLE heir () INHERITS (base)");
        assertRefused(csv("whole", "id\n2\n").mode(Mode.REPLACE), "kid refer to it");
        assertRefused(csv("seen", "id\n2\n").mode(Mode.REPLACE), "other tables");
        assertRefused(csv("base", "id\n2\n").mode(Mode.REPLACE), "other tables");
        assertThat(db.rows("SELECT * FROM kid")).containsExactly("1");
    }

    @Test
    void anUpsertCountsTrulyWhenTriggersChangeKeysOrDropUpdates() {
        db.run(
                "CREATE TABLE t (k text PRIMARY KEY, v float8)",
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF NEW.v = 9 THEN RETURN NULL; END IF; NEW.k := lower(NEW.k); RETURN NEW; END $$",
                "CREATE TRIGGER f BEFORE INSERT OR UPDATE ON t FOR EACH ROW EXECUTE FUNCTION f()");
        assertThat(load(csv("t", "k,v\nA,0\nA,2\na,9\na,0\na,-0\n").mode(Mode.UPSERT)))
                .returns(new Counts(5, 3, 1, 0, 1), LoadReport::counts)
                .returns(1L, LoadReport::unchanged);
        assertThat(table("t")).containsExactly("a|-0");
    }

    @Test
    void aPartitionsKeyToItsOwnRootIsASelfReference() {
        sql(
                "CREATE TABLE whole (id int PRIMARY KEY, boss int REFERENCES whole) PARTITION BY HASH (id); CREATE TABLE part PARTITION OF whole FOR VALUES WITH (MODULUS 1, REMAINDER 0)");
        load(csv("part", "id,boss\n1,\n2,1\n3,4\n1,\n4,2\n"));
        assertThat(rejects()).containsExactly("5|duplicate");
    }

    @ParameterizedTest
    @CsvSource({"COPY,1", "COPY,99", "INSERT,1", "INSERT,99"})
    void idsAndAfterTriggersDoNotDependOnMethodOrBatch(WriteMethod method, int rows) {
        db.run(
                "CREATE TABLE t (id serial PRIMARY KEY, v text)",
                "CREATE TABLE counted (id int, v int)",
                "CREATE TABLE seen (n bigint)",
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO seen SELECT count(*) FROM counted; RETURN NULL; END $$",
                "CREATE TRIGGER f AFTER INSERT ON counted FOR EACH ROW EXECUTE FUNCTION f()");
        file("a.txt", "id,v\n1,a\n,b\n3,c\n,d\n");
        file("b.txt", "v\ne\n");
        load(LoadSpec.from(folder.resolve("*.txt")).into("t").method(method).batchRows(rows));
        load(csv("counted", "id\n1\n2\n").method(method).batchRows(rows));
        assertThat(table("t")).containsExactly("1|a", "2|d", "3|c", "4|e");
        assertThat(db.rows("SELECT n FROM seen ORDER BY n")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @EnumSource(WriteMethod.class)
    void manyRowsPassThroughAViewAndItsTriggersOneAtATime(WriteMethod method) {
        db.run(
                "CREATE DOMAIN small AS int CHECK (VALUE <> 700)",
                "CREATE TABLE t (id small PRIMARY KEY, \"it's $$ 100%s\" text, seen bigint)",
                "CREATE VIEW v AS SELECT id, \"it's $$ 100%s\" FROM t",
                "CREATE FUNCTION sift() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN CASE WHEN NEW.id <> 7 THEN NEW END; END $$",
                "CREATE TRIGGER sift BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION sift()",
                "CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE t SET seen = (SELECT count(*) FROM t) WHERE id = NEW.id; RETURN NULL; END $$",
                "CREATE TRIGGER tally AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION tally()");
        LoadReport report = load(csv("v", lines("id,it's $$ 100%s", 900, i -> (i == 400 ? 3 : i) + ",'" + i))
                .method(method));
        assertThat(report.counts()).isEqualTo(new Counts(900, 897, 1, 0, 2));
        assertThat(rejects()).containsExactly("401|duplicate", "701|check");
        assertThat(
                        db.rows(
                                "SELECT * FROM (SELECT *, row_number() OVER (ORDER BY id) n FROM t) r WHERE seen <> n OR id = 900"))
                .containsExactly("900|'900|897|897");
    }

    @Test
    void anExclusiveLoadStillOnlyRejectsARowThatACheckCannotEvaluate() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (p int REFERENCES p, n int CHECK (1 / n >= 0))");
        load(csv("t", "p,n\n1,1\n1,0\n2,1\n").exclusive(true));
        assertThat(rejects()).containsExactly("3|invalid", "4|foreign_key");
    }

    @Test
    void aLoadThatWaitedLongForATableWithIndexesMentionsExclusive() {
        sql("CREATE TABLE t (id int PRIMARY KEY, pause int UNIQUE CHECK (pg_sleep(pause) IS NOT NULL))");
        assertThat(load(csv("t", "id,pause\n1,0\n")).notes()).isEmpty();
        assertThat(load(csv("t", "id,pause\n2,5\n")).notes())
                .singleElement()
                .asString()
                .contains("--exclusive builds them afterwards");
    }

    @Test
    void aTimeOutFailsTheLoadAndRejectsNothing() {
        db.run("CREATE TABLE t (id int CHECK (id <> 2 OR pg_sleep(5) IS NOT NULL), n int)");
        load(csv("t", "id\n0\n"));
        try (Loader hasty = Loader.connect(db.url() + "&options=-c%20statement_timeout=300", Map.of())) {
            assertThatThrownBy(() -> hasty.load(csv("t", "id\n1\n2\n").build()))
                    .hasMessageContainingAll("timeout", "Nothing was written");
        }
        assertThat(rejects()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false,1", "true,1", "true,3", "true,5"})
    void aLostAnswerToACommitLandsEachRowOnce(boolean resumable, int lost) throws IOException {

        sql("CREATE TABLE t (n int, v int)");
        load(csv("t", "n,v\n0,0\n"));

        AtomicInteger saves = new AtomicInteger();
        try (Relay relay = relay(Duration.ZERO);
                Loader far = through(relay)) {
            relay.cutAfter(request -> request.contains("records_committed = $")
                    ? saves.incrementAndGet() < 0
                    : request.contains("COMMIT\0") && saves.compareAndSet(lost, 100));
            assertThat(far.load(csv("t", lines("n,v", 8, i -> i + "," + (i == 3 ? "x" : "1")))
                                    .resumable(resumable)
                                    .batchRows(2)
                                    .build())
                            .counts())
                    .isEqualTo(new Counts(8, 7, 0, 0, 1));
        }
        assertThat(saves.get()).isGreaterThanOrEqualTo(100);
        assertThat(db.value("SELECT count(*), count(DISTINCT n) FROM t")).isEqualTo("8|8");
        assertThat(rejects()).containsExactly("4|invalid");
    }

    @Test
    @Timeout(120)
    void severalWritersGiveTheSameTableAsOneWhenKeysCollideAcrossParts() {
        for (int seed = 0; seed < Integer.getInteger("seeds", 6); seed++) {
            Random random = new Random(seed);
            int collideEvery = List.of(15, 90, 400).get(seed % 3);
            String text = lines(
                    "id,other,line",
                    1200,
                    i -> (random.nextInt(collideEvery) == 0 ? i + random.nextInt(120) - 60 : i) + ","
                            + (random.nextInt(collideEvery) == 0 ? i + 45 : i) + "," + i);
            List<List<String>> results = new ArrayList<>();
            for (int writers : List.of(1, 2 + seed % 3)) {
                String name = "t" + seed + "_" + writers;
                sql("CREATE TABLE " + name + " (id int PRIMARY KEY, other int UNIQUE, line int)");
                assertThat(load(csv(name, text).resumable(true).writers(writers).batchRows(40))
                                .notes())
                        .isEmpty();
                results.add(table(name));
            }
            assertThat(results.get(1)).isEqualTo(results.get(0));
        }
    }

    /** PostgreSQL's own parser is the oracle for each spelling that both accept. */
    @Test
    void convertersAgreeWithTheServersParsing() {
        Random random = new Random(5);
        Supplier<String> digits = () -> random.ints(1 + random.nextInt(random.nextBoolean() ? 6 : 24), 0, 10)
                .mapToObj(String::valueOf)
                .collect(joining());
        Supplier<String> decimal = () -> (random.nextBoolean() ? "-" : "")
                + digits.get()
                + (random.nextBoolean() ? "." + digits.get() : "")
                + (random.nextInt(4) == 0 ? "e" + (random.nextInt(24) - 12) : "");
        Supplier<String> day = () -> LocalDate.ofEpochDay(
                        random.nextBoolean() ? random.nextInt(30_000) : random.nextInt(3_600_000) - 700_000)
                .toString();
        Supplier<String> time =
                () -> "%d:%02d:%02d".formatted(random.nextInt(24), random.nextInt(60), random.nextInt(60))
                        + (random.nextBoolean() ? "." + random.nextInt(1_000_000) : "");
        Map<String, Supplier<String>> types = new TreeMap<>(Map.of(
                "numeric",
                decimal,
                "numeric(70,36)",
                () -> decimal.get().replaceFirst("e\\d+", ""),
                "float8",
                decimal,
                "float4",
                decimal,
                "int8",
                () -> String.valueOf(random.nextLong() >> random.nextInt(64)),
                "date",
                day,
                "time",
                time,
                "timestamp",
                () -> day.get() + "T" + time.get(),
                "timestamptz",
                () -> day.get() + " " + time.get()
                        + List.of("Z", "+05:30", "-08", "").get(random.nextInt(4)),
                "numeric[]",
                () -> "{" + decimal.get() + ", NULL,\"" + decimal.get() + "\"}"));
        types.put(
                "numeric(18,3)",
                () -> BigDecimal.valueOf(random.nextLong() % 1_000_000_000_000_000_000L >> random.nextInt(60), 3)
                        .toPlainString());
        types.put(
                "numeric(18,17)",
                () -> BigDecimal.valueOf(random.nextLong() % 1_000_000_000_000_000_000L, 17)
                        .toPlainString());
        types.forEach((type, spelling) -> {
            // A column that only the server reads makes the others go as text.
            for (String other : List.of("int", "point")) {
                sql("DROP TABLE IF EXISTS t; CREATE TABLE t (written text, parsed " + type + ", other " + other + ")");
                LoadReport report =
                        load(csv("t", lines("written|parsed|other", 2000, i -> "%1$s|%1$s|".formatted(spelling.get())))
                                .decimal('.'));
                assertThat(report.examples()).as(type).isEmpty();
                assertThat(db.rows("SELECT * FROM t WHERE parsed::text IS DISTINCT FROM CAST(written AS " + type
                                + ")::text"))
                        .as(type)
                        .isEmpty();
            }
        });
    }

    @Test
    void anIndexOnAnExpressionIsNoKeyAndTheMessageSaysWhy() {
        sql("CREATE TABLE t (email text, n int); CREATE UNIQUE INDEX by_email ON t (lower(email))");
        assertRefused(csv("t", "email,n\na,5\n").mode(Mode.UPSERT).key(List.of("email")), "by_email", "expression");
    }

    @Test
    void aMigrationKeepsItsOwnTypesAndFindsFreeNames() {
        TestDatabase source =
                Vendor.POSTGRESQL.freshDatabase("tableload_source").orElseThrow();
        source.run(
                "CREATE TYPE mood AS ENUM ('low', 'high')",
                "CREATE DOMAIN year AS int CHECK (VALUE > 1900)",
                "CREATE TYPE span AS RANGE (SUBTYPE = float8)",
                "CREATE TABLE \"Odd\" (id serial PRIMARY KEY, m mood[], y year, s span, j json, tv tsvector, tags text[], at timestamptz, clock time, cost money)",
                "CREATE INDEX by_tag ON \"Odd\" (lower(tags[1])) WHERE y > 2000",
                "INSERT INTO \"Odd\" VALUES (1, '{high}', 2001, '[1,2)', ' {\"a\":1,\"a\":2}', '', '[0:1]={a,NULL}', '0044-03-15 12:00+00 BC', '24:00', 1.5)");
        sql(
                "CREATE TABLE \"Odd\" (id serial PRIMARY KEY); CREATE INDEX by_tag ON \"Odd\" (id); ALTER TABLE \"Odd\" RENAME TO earlier");
        assertThat(loader.migrate(Migration.from(source.url())).notes())
                .anyMatch(note -> note.contains("by_tag is named Odd_by_tag"));
        assertThat(db.rows("SELECT o::text FROM \"Odd\" o")).isEqualTo(source.rows("SELECT o::text FROM \"Odd\" o"));
        assertThat(db.rows("SELECT nspname FROM pg_namespace WHERE nspname LIKE 'tableload_new%'"))
                .isEmpty();
        assertThat(loader.verify(Migration.from(source.url())).outcome()).isEqualTo(Verification.Outcome.EQUAL);
    }

    @Test
    void aLargeMigratedTableWithEqualKeysKeepsTheFirst() {
        TestDatabase source =
                Vendor.POSTGRESQL.freshDatabase("tableload_source").orElseThrow();
        source.run(
                "CREATE TABLE t (id text PRIMARY KEY, v text)",
                "INSERT INTO t SELECT i, repeat('a', 500) FROM generate_series(1, 10000) i",
                "INSERT INTO t VALUES ('01', 'b')");
        Migration migration = Migration.from(source.url())
                .with("t", new Migration.TableSettings(null, Map.of("id", DataType.parse("int")), load -> {}));
        assertThat(loader.migrate(migration).total()).isEqualTo(new Counts(10_001, 10_000, 0, 0, 1));
        assertThat(rejects()).containsExactly("10001|duplicate");
    }
}
