package dev.tableload.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exactly once, in a table without a key, whatever dies. A trigger stops one part at one of its rows until the test lets it go on. */
class ClusterIT {
    private static Cluster cluster;

    @TempDir
    Path folder;

    private TestDatabase db;
    private Connection gate;

    @BeforeEach
    void closeTheGate() throws Exception {
        Optional<TestDatabase> fresh = Vendor.POSTGRESQL.freshDatabase();
        assumeTrue(fresh.isPresent());
        cluster = cluster != null ? cluster : new Cluster();
        db = fresh.get();
        db.run(
                "CREATE TABLE t (id int)",
                "CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END'",
                "CREATE TRIGGER gate BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.id = 190000) EXECUTE FUNCTION gate()");
        gate = db.connect();
        try (Statement statement = gate.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(1)");
        }
    }

    @AfterEach
    void openTheGate() throws SQLException {
        if (gate != null) {
            gate.close();
        }
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(cluster).ifPresent(Cluster::close);
    }

    private void awaitTheGate() {
        cluster.await(
                "part at the gate",
                () -> db.value(
                                "SELECT (SELECT count(*) FROM t), count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 1 AND NOT granted")
                        .equals("149850|1"));
    }

    private void assertEachRowLandsOnce() {
        cluster.awaitWrite();
        assertThat(db.value("SELECT count(*), count(DISTINCT id) FROM t")).isEqualTo("199800|199800");
        assertThat(db.value("SELECT count(*), count(DISTINCT (source, line)) FROM tableload.rejects"))
                .isEqualTo("200|200");
        assertThat(
                        db.rows(
                                "SELECT status, sum(rows_read), sum(rows_loaded), sum(rows_rejected) FROM tableload.loads GROUP BY 1"))
                .containsExactly("succeeded|200000|199800|200");
    }

    @Test
    void executorsAreKilledInMidPart() throws Exception {
        cluster.submit(db.url());
        awaitTheGate();
        cluster.killExecutors();
        openTheGate();
        assertEachRowLandsOnce();
        assertThat(cluster.log("driver")).contains("ExecutorLostFailure");
    }

    @Test
    void aSpeculativeTaskMeetsItsOriginal() throws Exception {
        cluster.submit(db.url());
        awaitTheGate();
        cluster.await(
                "second attempt",
                () -> db.value("SELECT count(*) FROM pg_locks WHERE locktype = 'transactionid' AND NOT granted")
                        .equals("1"));
        openTheGate();
        assertEachRowLandsOnce();
    }

    @Test
    void theDriverIsKilledAndRunAgain() throws Exception {
        killAndRepeat(db.url());
    }

    @Test
    void aStreamIsKilledInAnEpochAndRestarted() throws Exception {
        Path in = Files.createDirectory(folder.resolve("in"));
        for (int file = 0; file < 4; file++) {
            Path written = Files.write(
                    in.resolve(file + ".csv"),
                    IntStream.range(file * 50_000, (file + 1) * 50_000)
                            .mapToObj(id -> id % 1000 == 1 ? "x" : "" + id)
                            .toList());
            Files.setLastModifiedTime(written, FileTime.from(Instant.now().minusSeconds(60L - file)));
        }
        killAndRepeat(db.url() + " " + folder);
        assertThat(db.value("SELECT count(*) FROM tableload.loads")).isEqualTo("2");
    }

    private void killAndRepeat(String write) throws Exception {
        cluster.submit(write);
        awaitTheGate();
        cluster.killDriver();
        cluster.submit(write);
        // The part at the gate has outlived its driver, and may yet commit.
        openTheGate();
        assertEachRowLandsOnce();
    }
}
