package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.row.Reject;
import dev.tableload.spec.Mode;
import dev.tableload.spec.WriteMethod;
import dev.tableload.testing.Vendor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** PostgreSQL gets rows by binary COPY, text COPY, a staging table or batches. No result may show which it was. */
class WritePathsTest extends OnDatabase {
    @Override
    Vendor vendor() {
        return Vendor.POSTGRESQL;
    }

    private void afterEachRow(String statement) {
        db.run(
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN " + statement
                        + "; RETURN NULL; END $$",
                "CREATE TRIGGER f AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()");
    }

    @ParameterizedTest
    @CsvSource({"COPY,2,false", "INSERT,2,false", "COPY,2,true", "COPY,200,true"})
    void aTypesModifierDecidesHowItsTextIsRead(WriteMethod method, int rows, boolean trigger) {
        sql("CREATE TABLE t (id int PRIMARY KEY, d interval day, hs interval hour[], m interval minute to second)");
        if (trigger) {
            afterEachRow("NULL");
        }
        load(csv("t", lines("id,d,hs,m", rows, i -> i + ",3,{4},5:06")).method(method));
        assertThat(db.rows("SELECT DISTINCT d, hs, m FROM t")).containsExactly("3 days|{04:00:00}|00:05:06");
        load(csv("t", lines("id,d,hs,m", rows, i -> i + ",7,{8},"))
                .method(method)
                .mode(Mode.UPSERT));
        assertThat(db.rows("SELECT DISTINCT d, hs, m FROM t")).containsExactly("7 days|{08:00:00}|~");
    }

    @Test
    void keysAndChangesAreJudgedByTheValueThatWouldBeStored() {
        sql("CREATE TABLE t (d interval day PRIMARY KEY CHECK (d > '0'), flags bit(3))");
        load(csv("t", "d,flags\n1,101\n1,\n2,101\n"));
        load(csv("t", "d,flags\n1,1010\n2,111\n").mode(Mode.UPSERT));
        assertThat(table("t")).containsExactly("1 day|101", "2 days|111");
        assertThat(rejects()).containsExactly("3|duplicate", "2|invalid");
    }

    @ParameterizedTest
    @CsvSource({"COPY,int", "COPY,point", "INSERT,int"})
    void theFirstAndLastHoursOfTheCalendarLoadInAnyZone(WriteMethod method, String other) {
        sql("CREATE TABLE t (at timestamptz, other " + other + ")");
        load(csv("t", "at,other\n9999-12-31 23:59:59-05,\n0001-01-01 00:00:00+01,\n")
                .method(method));
        assertThat(db.rows("SELECT at::text FROM t ORDER BY t.at"))
                .containsExactly("0001-12-31 23:00:00+00 BC", "10000-01-01 04:59:59+00");
    }

    @ParameterizedTest
    @EnumSource(
            value = Mode.class,
            names = {"APPEND", "UPSERT"})
    void locksDoNotPileUpBatchByBatch(Mode mode) {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        afterEachRow("NULL");
        if (mode == Mode.UPSERT) {
            sql("DROP TRIGGER f ON t; INSERT INTO t SELECT generate_series(1, 4000)");
        }
        List<Integer> locks = new ArrayList<>();
        loader.load(
                csv("t", lines("id,v", 4000, i -> i + ",new"))
                        .mode(mode)
                        .batchRows(100)
                        .build(),
                afterEachBatch(
                        () -> locks.add(
                                Integer.valueOf(
                                        db.value(
                                                "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database()")))));
        assertThat(db.value("SELECT count(*) FROM t WHERE v = 'new'")).isEqualTo("4000");
        assertThat(locks.get(39)).isLessThan(locks.get(2) + 20);
    }

    @Test
    void anyColumnNameCanBeStaged() {
        sql("CREATE TABLE t (a int, b int, c text); CREATE VIEW v AS SELECT a xmin, b \"#\", c label FROM t");
        load(csv("v", lines("xmin,#,label", 200, i -> "1,2,x")));
        assertThat(db.rows("SELECT *, count(*) FROM t GROUP BY a, b, c")).containsExactly("1|2|x|200");
    }

    @Test
    void aRoleThatMayNotNameAColumnsTypeStillLoads() {
        sql("CREATE SCHEMA hidden; CREATE TYPE hidden.mood AS ENUM ('ok'); CREATE TABLE t (id int, m hidden.mood); "
                + "DROP ROLE IF EXISTS stager; CREATE ROLE stager LOGIN PASSWORD 'pw'; "
                + "CREATE SCHEMA tableload AUTHORIZATION stager; GRANT ALL ON t TO stager");
        afterEachRow("NULL");
        try (Loader limited = Loader.connect(db.as("stager", "pw").url(), Map.of())) {
            limited.load(csv("t", lines("id,m", 200, i -> i + ",ok")).build());
        }
        assertThat(db.value("SELECT count(*) FROM t")).isEqualTo("200");
    }

    @Test
    void slowTriggersAreSpreadOverShortStatements() {
        sql("CREATE TABLE t (id int); CREATE TABLE seen (id int, n serial, statement timestamptz)");
        afterEachRow("PERFORM pg_sleep(0.004); INSERT INTO seen VALUES (NEW.id, DEFAULT, statement_timestamp())");
        assertThat(load(csv("t", lines("id", 200, String::valueOf))).counts()).isEqualTo(new Counts(200, 200, 0, 0, 0));
        assertThat(db.value("SELECT count(*) FILTER (WHERE id = n), count(DISTINCT statement) > 2 FROM seen"))
                .isEqualTo("200|true");
    }

    @Test
    void triggersThatLeaveTheirTableAloneAreServedByCopy() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); "
                        + "CREATE TABLE t (id int PRIMARY KEY, p int REFERENCES p); CREATE TABLE seen (id int CHECK (id <> 450), n serial, query text)");
        afterEachRow("INSERT INTO seen VALUES (NEW.id, DEFAULT, left(current_query(), 4))");
        load(csv("t", lines("id,p", 1000, i -> i + (i == 650 ? ",2" : ",1"))).batchRows(200));
        assertThat(rejects()).containsExactly("451|check", "651|foreign_key");
        assertThat(db.rows("SELECT id FROM seen ORDER BY n")).isEqualTo(db.rows("SELECT id FROM t ORDER BY id"));
        assertThat(db.rows("SELECT DISTINCT query FROM seen WHERE id > 800")).containsExactly("COPY");
    }

    /** Each would give another result under COPY; those that look do so only once COPY is in use. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
    IF NEW.id = 450 THEN INSERT INTO seen SELECT count(*) FROM t; END IF #
    IF NEW.id = 450 THEN INSERT INTO seen SELECT count(*) FROM t WHERE id = 451; END IF #
    IF NEW.id = 450 THEN UPDATE t SET v = 1 WHERE id > 400; END IF #
    IF NEW.id = 450 THEN INSERT INTO t VALUES (451, 7) ON CONFLICT DO NOTHING; END IF #
    IF NEW.id = 450 THEN BEGIN INSERT INTO t VALUES (451, 7); EXCEPTION WHEN others THEN END; END IF #
    IF NEW.id = 450 AND EXISTS (SELECT FROM t WHERE id = 451) THEN RAISE USING ERRCODE = 'disk_full'; END IF #
    INSERT INTO seen VALUES (currval('numbers')) # CREATE SEQUENCE numbers; ALTER TABLE t ALTER v SET DEFAULT nextval('numbers')
    INSERT INTO seen VALUES (NEW.v) # ALTER TABLE t ALTER v SET DEFAULT so_far()
    INSERT INTO seen VALUES (NEW.id) # ALTER TABLE t ADD CHECK (so_far() < 450)
    INSERT INTO seen VALUES (NEW.v) # CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION stamp()
    """)
    void triggersThatCouldTellSeeSingleInserts(String trigger, String more) {
        List<List<String>> results = new ArrayList<>();
        for (WriteMethod method : WriteMethod.values()) {
            db.run(
                    "DROP SCHEMA public CASCADE; CREATE SCHEMA public",
                    "CREATE TABLE t (id int PRIMARY KEY, v int); CREATE TABLE seen (n bigint)",
                    "CREATE FUNCTION so_far() RETURNS int LANGUAGE sql AS 'SELECT count(*) FROM seen'",
                    "CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.v := so_far(); RETURN NEW; END'",
                    more == null ? "" : more);
            afterEachRow(trigger);
            load(csv("t", lines("id", 600, String::valueOf)).batchRows(200).method(method));
            results.add(db.rows("SELECT * FROM t UNION ALL SELECT 0, n FROM seen ORDER BY 1, 2"));
        }
        assertThat(results.get(0)).hasSizeGreaterThan(400).isEqualTo(results.get(1));
    }

    @Test
    void triggersOfPartitionsRunInFileOrder() {
        sql("CREATE TABLE t (id int) PARTITION BY HASH (id); CREATE TABLE seen (id int, n serial); "
                + "CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0); "
                + "CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1)");
        afterEachRow("INSERT INTO seen VALUES (NEW.id)");
        load(csv("t", lines("id", 600, String::valueOf)).batchRows(200));
        assertThat(db.value("SELECT count(*) FROM seen WHERE id = n")).isEqualTo("600");
    }

    @ParameterizedTest
    @EnumSource(
            value = Mode.class,
            names = {"SKIP", "UPSERT"})
    void aKeyThatAnEarlierRowsTriggerHasDeletedIsNew(Mode mode) {
        sql("CREATE TABLE t (id int PRIMARY KEY, replaces int, v text); INSERT INTO t VALUES (1, NULL, 'old')");
        afterEachRow("DELETE FROM t WHERE id = NEW.replaces");
        assertThat(load(csv("t", "id,replaces,v\n2,1,x\n1,,new\n").mode(mode)).counts())
                .isEqualTo(new Counts(2, 2, 0, 0, 0));
        assertThat(table("t")).containsExactly("1|~|new", "2|1|x");
    }

    @ParameterizedTest
    @EnumSource(WriteMethod.class)
    void aTriggerGetsItsOwnRowsNumberFromTheSequence(WriteMethod method) {
        sql("CREATE TABLE t (id serial, v int); CREATE TABLE seen (id int, v int)");
        afterEachRow("INSERT INTO seen VALUES (currval('t_id_seq'), NEW.v)");
        load(csv("t", "id,v\n,7\n,8\n").method(method));
        assertThat(table("seen")).containsExactly("1|7", "2|8");
    }

    @ParameterizedTest
    @CsvSource({"2", "200"})
    void anUpsertSeesEveryChange(int rows) {
        sql("CREATE EXTENSION citext; CREATE DOMAIN code AS varchar(3); CREATE TYPE mood AS ENUM ('ok', ' ok'); "
                + "CREATE TABLE t (id int PRIMARY KEY, codes code[], padded bpchar, folded citext, m mood)");
        List<String> values = new ArrayList<>(List.of("{a}", "a ", "a", "ok"));
        for (String change : List.of("0{a}", "0{b}", "1a", "2A", "2 A", "3 ok")) {
            values.set(change.charAt(0) - '0', change.substring(1));
            load(csv("t", lines("id,codes,padded,folded,m", rows, i -> i + ",\"" + String.join("\",\"", values) + "\""))
                    .mode(Mode.UPSERT));
            assertThat(db.rows("SELECT DISTINCT codes, padded, folded, m FROM t"))
                    .containsExactly(String.join("|", values));
        }
    }

    @ParameterizedTest
    @EnumSource(WriteMethod.class)
    void aValueThatItsTypeCallsASyntaxErrorIsOnlyRejected(WriteMethod method) {
        sql("CREATE EXTENSION hstore; CREATE TABLE t (path jsonpath, words tsquery, relation regclass, pairs hstore)");
        load(csv("t", "path,words,relation,pairs\n$.[,,,\n,a &,,\n,,nowhere,\n,,,a=\n$.a,a,t,a=>1\n")
                .method(method));
        assertThat(rejects()).containsExactly("2|invalid", "3|invalid", "4|invalid", "5|invalid");
        afterEachRow("PERFORM FROM nowhere");
        assertRefused(csv("t", "words,path\nb,\n").method(method), "nowhere", "Nothing was written");
    }

    @Test
    void aKeyThatAnotherSessionHasDeletedIsFree() {
        sql("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (400)");
        loader.load(
                csv("t", lines("id", 500, String::valueOf)).batchRows(100).build(),
                afterEachBatch(() -> sql("DELETE FROM t WHERE id = 400")));
        assertThat(rejects()).containsExactly("2|duplicate");
    }

    private static LoadListener afterEachBatch(Runnable action) {
        return new LoadListener() {
            @Override
            public void setAside(Reject reject) {}

            @Override
            public void progress(String table, Counts counts, double done) {
                action.run();
            }
        };
    }
}
