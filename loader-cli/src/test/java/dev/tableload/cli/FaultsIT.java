package dev.tableload.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.testing.PostgresCluster;
import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kills real loads, and their server, at random moments. {@code -Dkills=200} is the long run. */
class FaultsIT extends Processes {
    private static final int KILLS = Integer.getInteger("kills", 10);
    private static PostgresCluster cluster;

    enum Fault {
        KILL,
        TERMINATE_BACKEND,
        RESTART_SERVER
    }

    private TestDatabase postgres() {
        needs("initdb", PostgresCluster.programs());
        cluster = cluster == null ? new PostgresCluster("") : cluster;
        return new TestDatabase(Vendor.POSTGRESQL, cluster.url());
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private void prepare(TestDatabase db) {
        environment.put("TABLELOAD_DB", db.url());
        if (db.vendor() != Vendor.FIREBIRD) {
            db.run("DROP TABLE IF EXISTS log");
        }
        db.run((db.vendor() == Vendor.FIREBIRD ? "RECREATE" : "CREATE") + " TABLE log (n int, v int CHECK (v > 0))");
        if (db.hasTable("rejects")) {
            db.run(
                    "DELETE FROM tableload.rejects",
                    "DELETE FROM tableload.loads",
                    "DELETE FROM tableload.load_sources");
        }
    }

    private static void assertWhole(TestDatabase db, int rows) {
        assertThat(db.value("SELECT count(*), count(DISTINCT n) FROM log"))
                .isEqualTo(rows / 100 * 99 + "|" + rows / 100 * 99);
        assertThat(
                        db.value(
                                "SELECT count(*), count(DISTINCT line) FROM tableload.rejects r JOIN tableload.loads l ON l.id = r.load_id WHERE l.status = 'succeeded'"))
                .isEqualTo(rows / 100 + "|" + rows / 100);
        assertThat(db.rows("SELECT rows_read FROM tableload.loads WHERE status = 'succeeded'"))
                .containsExactly(String.valueOf(rows));
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL,KILL,",
        "POSTGRESQL,KILL,--resumable",
        "POSTGRESQL,KILL,--resumable --writers 2",
        "POSTGRESQL,TERMINATE_BACKEND,",
        "POSTGRESQL,TERMINATE_BACKEND,--resumable --writers 2",
        "POSTGRESQL,RESTART_SERVER,",
        "POSTGRESQL,RESTART_SERVER,--resumable",
        "POSTGRESQL,TERMINATE_BACKEND,--resumable",
        "H2,KILL,",
        "H2,KILL,--resumable",
        "MARIADB,KILL,--resumable",
        "MYSQL,KILL,--resumable",
        "SQLITE,KILL,",
        "SQLITE,KILL,--resumable",
        "HSQLDB,KILL,--resumable",
        "FIREBIRD,KILL,--resumable"
    })
    void afterAFaultTheTableIsUntouchedOrEachRowLandsOnce(Vendor vendor, Fault fault, String options) throws Exception {
        Optional<TestDatabase> found = vendor == Vendor.POSTGRESQL ? Optional.of(postgres()) : reachable(vendor);
        assumeTrue(found.isPresent());
        TestDatabase db = found.get();
        int rows = vendor == Vendor.POSTGRESQL || vendor == Vendor.SQLITE
                ? 150_000
                : vendor == Vendor.FIREBIRD ? 12_000 : 60_000;
        writeLog(rows);
        String[] load = ("load log.csv --batch-rows 3000 --max-rejects 2% " + requireNonNullElse(options, ""))
                .strip()
                .split(" ", -1);
        Random random = new Random(Objects.hash(vendor.name(), fault.name(), options));
        Files.writeString(folder.resolve("first.csv"), "n\n1\n");
        prepare(db);
        tableload("load", "first.csv", "--table", "log");
        long millis = 900;
        for (int hits = 0; hits < KILLS / 10; ) {
            prepare(db);
            Running running = startTableload(load);
            // An embedded database cannot be watched while the load has it open.
            if (List.of(Vendor.H2, Vendor.SQLITE, Vendor.HSQLDB).contains(vendor)) {
                Thread.sleep(500);
            } else {
                Programs.await(
                        "the load",
                        () -> !running.process().isAlive()
                                || !db.rows("SELECT 1 FROM tableload.loads").isEmpty());
            }
            boolean hit = !running.process().waitFor(random.nextLong(millis), TimeUnit.MILLISECONDS);
            inflict(fault, running, db);
            Ended ended = running.await();
            hits += hit ? 1 : 0;
            millis = hit ? millis + 50 : millis * 3 / 4;
            if (options == null) {
                assertThat(db.value("SELECT count(*) FROM log"))
                        .as(ended.output())
                        .isIn("0", String.valueOf(rows / 100 * 99));
            } else if (fault != Fault.KILL) {
                assertThat(ended.exit()).as(ended.output()).isZero();
            }
            assertThat(tableload(load)).returns(0, Ended::exit);
            assertWhole(db, rows);
            if (vendor == Vendor.POSTGRESQL) {
                assertThat(db.rows("SELECT id FROM tableload.loads WHERE status = 'running'"))
                        .isEmpty();
            }
        }
    }

    private static void inflict(Fault fault, Running running, TestDatabase db) {
        switch (fault) {
            case KILL -> running.process().destroyForcibly();
            case TERMINATE_BACKEND ->
                db.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'tableload'");
            case RESTART_SERVER -> {
                cluster.crash();
                cluster.start();
            }
        }
    }

    /** A table whose load stops at a row for as long as the connection that this gives stays open. */
    private Connection gate(TestDatabase db, int row) throws SQLException {
        db.run("ALTER TABLE log ADD CHECK (n <> " + row + " OR pg_advisory_xact_lock_shared(1) IS NOT NULL)");
        Connection holder = db.connect();
        holder.createStatement().execute("SELECT pg_advisory_lock(1)");
        return holder;
    }

    private static void awaitGate(TestDatabase db) {
        Programs.await(
                "the gate",
                () -> !db.rows("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
                        .isEmpty());
    }

    @Test
    void ctrlCStopsCleanlyAndSaysWhatIsInTheTable() throws Exception {
        TestDatabase db = postgres();
        prepare(db);
        writeLog(10_000);
        Running running;
        try (Connection held = gate(db, 2501)) {
            running = startTableload("load", "log.csv", "--resumable", "--batch-rows", "1000");
            awaitGate(db);
            // A build's children may ignore SIGINT; the JVM treats SIGTERM the same.
            running.process().destroy();
            Thread.sleep(300);
        }
        assertThat(running.await())
                .returns(1, Ended::exit)
                .extracting(Ended::output)
                .asString()
                .contains("stopped", "The first 3,000 records are committed, with 2,970 rows in log");
        assertThat(db.value("SELECT count(*) FROM log")).isEqualTo("2970");
    }

    @Test
    void aKilledReplayLandsEachRowOnce() throws Exception {
        TestDatabase db = postgres();
        prepare(db);
        writeLog(10_000);
        tableload("load", "log.csv");
        String[] replay = {"rejects", "replay", "--table", "log", "--null", "x", "--set", "v=1", "--batch-rows", "10"};
        try (Connection held = gate(db, 5000)) {
            Running running = startTableload(replay);
            awaitGate(db);
            running.process().destroyForcibly().waitFor();
        }
        assertThat(tableload(replay).exit()).isZero();
        assertThat(db.value("SELECT count(*), count(DISTINCT n) FROM log")).isEqualTo("10000|10000");
    }

    @Test
    void anExclusiveLoadLeavesTheSchemaAsItWasAlsoAfterAFailureAndAKill() throws Exception {
        TestDatabase db = postgres();
        prepare(db);
        writeLog(10_000);
        db.run(
                "DROP TABLE IF EXISTS kinds",
                "CREATE TABLE kinds (v int PRIMARY KEY)",
                "INSERT INTO kinds VALUES (1)",
                "ALTER TABLE log DROP CONSTRAINT log_v_check, ADD CONSTRAINT one UNIQUE (n), ADD CONSTRAINT kind FOREIGN KEY (v) REFERENCES kinds ON DELETE CASCADE",
                "CREATE INDEX plain ON log (v DESC, (n + 1)) WITH (fillfactor = 70) WHERE n > 5",
                "CREATE INDEX noted ON log (v)",
                "COMMENT ON INDEX noted IS 'keep'",
                "CREATE INDEX sorted ON log (n, v)",
                "ALTER TABLE log CLUSTER ON sorted",
                "CREATE INDEX counted ON log ((n * 2))",
                "ALTER INDEX counted ALTER COLUMN 1 SET STATISTICS 7",
                "ALTER TABLE log ADD CONSTRAINT lax FOREIGN KEY (v) REFERENCES kinds NOT VALID");
        Callable<String> dump = () -> start(List.of(
                        cluster.program("pg_dump"),
                        "--schema-only",
                        "--schema=public",
                        db.url().replace("jdbc:", "")))
                .await()
                .output()
                .replaceAll("\\\\(un)?restrict .*", "");
        String before;
        try (Connection held = gate(db, 5001)) {
            before = dump.call();
            Running running = startTableload("load", "log.csv", "--exclusive");
            awaitGate(db);
            running.process().destroyForcibly().waitFor();
        }
        assertThat(dump.call()).contains("CREATE INDEX plain").isEqualTo(before);
        assertThat(tableload("load", "log.csv", "--exclusive", "--max-rejects", "70")
                        .exit())
                .isEqualTo(1);
        assertThat(dump.call()).isEqualTo(before);
        assertThat(tableload("load", "log.csv", "--exclusive").output())
                .contains("built after the rows: one, kind, plain\n", "has no parent in kinds");
        assertThat(dump.call()).isEqualTo(before);
        assertWhole(db, 10_000);
    }

    @Test
    void aLoadWorksThroughPgBouncerInTransactionMode() throws Exception {
        Path program = needs("pgbouncer", Programs.find("pgbouncer", "/usr/sbin"));
        TestDatabase db = postgres();
        prepare(db);
        db.run("DROP SCHEMA IF EXISTS tableload CASCADE", "ALTER TABLE log ADD PRIMARY KEY (n)");
        writeLog(20_000);
        int port = Programs.freePort();
        Path home = Programs.serverFolder("pgbouncer-");
        Path settings = Files.writeString(
                home.resolve("pgbouncer.ini"),
                "[databases]\npostgres = host=127.0.0.1 port=" + cluster.port()
                        + " user=postgres\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = " + port
                        + "\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\nmin_pool_size = 4\nserver_round_robin = 1\nignore_startup_parameters = extra_float_digits\n");
        Running bouncer = start(Programs.unprivileged(List.of(program.toString(), settings.toString())));
        try {
            TestDatabase pooled =
                    new TestDatabase(Vendor.POSTGRESQL, db.url().replace(":" + cluster.port(), ":" + port));
            Programs.await("PgBouncer", pooled::answers);
            environment.put("TABLELOAD_DB", pooled.url());
            assertThat(tableload("load", "log.csv", "--resumable", "--batch-rows", "1000"))
                    .returns(3, Ended::exit);
            for (int client = 0; client < 8; client++) {
                assertThat(pooled.value("SELECT current_setting('search_path') || ' ' || current_setting('role')"))
                        .isEqualTo("\"$user\", public none");
            }
            assertWhole(db, 20_000);
            assertThat(tableload("load", "log.csv", "--mode", "upsert", "--set", "v=2")
                            .output())
                    .contains("100 inserted, 19,800 updated");
        } finally {
            bouncer.process().destroyForcibly().waitFor();
            FileUtils.deleteQuietly(home.toFile());
        }
    }

    @Test
    void aPasswordComesFromTheUrlTheEnvironmentOrPgpassAndIsNeverKept() throws Exception {
        TestDatabase db = postgres();
        prepare(db);
        writeLog(100);
        db.run("CREATE ROLE secret SUPERUSER LOGIN PASSWORD 'p@ss word'");
        String place = "@127.0.0.1:" + cluster.port() + "/postgres";
        assertThat(tableload("load", "log.csv", "--db", "postgresql://secret:wrong-one" + place))
                .returns(1, Ended::exit)
                .extracting(Ended::output)
                .asString()
                .contains("password authentication failed")
                .doesNotContain("wrong-one")
                .hasLineCount(1);
        assertThat(tableload("load", "log.csv", "--db", "postgresql://secret:p%40ss%20word" + place))
                .returns(3, Ended::exit)
                .extracting(Ended::output)
                .asString()
                .doesNotContain("word");
        assertThat(db.value("SELECT l::text FROM tableload.loads l")).doesNotContain("word");
        assertThat(shell("PGPASSWORD='p@ss word' tableload loads --db postgresql://secret" + place)
                        .exit())
                .isZero();
        assertThat(shell(
                                "echo '*:*:*:secret:p@ss word' > pgpass; PGPASSFILE=pgpass tableload loads --db postgresql://secret"
                                        + place)
                        .exit())
                .isZero();
    }
}
