package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.testing.Relay;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL's long statements, whose batches are let go before their fate is known. A slow line makes them longest. */
class StreamingTest extends OnDatabase {
    private static final int ROWS = 150_000;

    private final Shares shares = new Shares();

    @Override
    Vendor vendor() {
        return Vendor.POSTGRESQL;
    }

    private LoadReport loadFromAfar(LoadSpec.Builder spec) throws IOException {
        load(LoadSpec.from(file("other.csv", "id\n1\n")).create(true));
        try (Relay relay = relay(Duration.ofMillis(20));
                Loader far = through(relay)) {
            return far.load(spec.build(), shares);
        }
    }

    /** Three files, with a value to trim in each hundredth row, a bad value early on, and a duplicate far into the second. */
    private LoadSpec.Builder parts() {
        for (int part = 0; part < 3; part++) {
            int before = part * ROWS / 3;
            file(
                    part + ".txt",
                    lines(
                            "id,v",
                            ROWS / 3,
                            i -> (before + i == 9 ? "x" : before + i == 90_001 ? 5 : before + i)
                                    + (i % 100 == 0 ? ", a" : ",a")));
        }
        return LoadSpec.from(folder.resolve("*.txt")).into("t");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefusalFarIntoCleanRowsCostsOnlyItsRow(boolean resumable) throws IOException {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        LoadReport report = loadFromAfar(parts().resumable(resumable));
        assertThat(report.counts()).isEqualTo(new Counts(ROWS, ROWS - 2, 0, 0, 2));
        assertThat(report.changes()).containsExactly(new ColumnChanges("v", 0, ROWS / 100, 0, 0, 0));
        assertThat(db.value("SELECT count(*), sum(id) FROM t"))
                .isEqualTo(ROWS - 2 + "|" + (ROWS * (ROWS + 1L) / 2 - 9 - 90_001));
        assertThat(db.rows("SELECT right(source, 5), line, code FROM tableload.rejects ORDER BY id"))
                .containsExactly("0.txt|10|invalid", "1.txt|40002|duplicate");
        // A resumable load may happen to commit just before the duplicate.
        assertThat(shares.wentBack() || resumable).as("it rewound").isTrue();
    }

    @Test
    void theUsersCodeStillSeesEachRowOnce() throws IOException {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        AtomicInteger seen = new AtomicInteger();
        loadFromAfar(parts().check(row -> seen.incrementAndGet() > 0));
        assertThat(seen).hasValue(ROWS - 1);
        assertThat(shares.wentBack()).isFalse();
    }

    @Test
    void idsAndTrimsOfRowsThatWereLetGoStillCount() throws IOException {
        sql("CREATE TABLE t (id serial, v text)");
        LoadReport report = loadFromAfar(csv("t", lines("id,v", ROWS, i -> i + ", a")));
        assertThat(report.changes()).containsExactly(new ColumnChanges("v", 0, ROWS, 0, 0, 0));
        assertThat(db.value("SELECT nextval('t_id_seq')")).isEqualTo(String.valueOf(ROWS + 1));
    }

    @Test
    void aFileThatChangesWhileItIsReadFailsTheLoad() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        LoadSpec spec = csv("t", lines("id,v", 4 * ROWS, i -> i % (4 * ROWS - 1) + ",a"))
                .build();
        LoadListener replaces = new LoadListener() {
            @Override
            public void setAside(Reject reject) {}

            @Override
            public void progress(String table, Counts counts, double done) {
                file("in.csv", "id,v\n1,a\n");
            }
        };
        assertThatThrownBy(() -> loader.load(spec, replaces))
                .hasMessageContainingAll("in.csv changed while it was being read", "Nothing was written");
    }

    @Test
    void aStatementStaysShortAlthoughItsKeysAreCheckedOnlyAtItsEnd() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (id int, p int REFERENCES p)");
        load(csv("t", lines("id,p", 4 * ROWS, i -> i + ",1")));
        assertThat(db.value("SELECT max(n) < " + 3 * ROWS
                        + " FROM (SELECT count(*) n FROM t GROUP BY xmin::text) statements"))
                .isEqualTo("true");
    }

    @Test
    void manyFilesShareFewSavepoints() {
        sql("CREATE TABLE t (id int PRIMARY KEY, v text)");
        IntStream.range(0, 200).forEach(i -> file(i + ".txt", "id,v\n" + i + ",a\n"));
        load(LoadSpec.from(folder.resolve("*.txt")).into("t"));
        assertThat(db.value("SELECT count(*), count(DISTINCT xmin::text) < 64 FROM t"))
                .isEqualTo("200|true");
    }

    @Test
    void anExclusiveLoadFindsAnOrphanAmongRowsWhoseParentsAreKnown() {
        sql(
                "CREATE TABLE p (id bigint PRIMARY KEY); INSERT INTO p VALUES (1), (-4), (5000000000); CREATE TABLE t (id int PRIMARY KEY, p bigint REFERENCES p)");
        Map<Integer, String> odd = Map.of(70_000, "2", 80_000, "-4", 80_001, "-5", 120_000, "5000000000", 130_000, "");
        LoadReport report = load(csv("t", lines("id,p", ROWS, i -> i + "," + odd.getOrDefault(i, "1")))
                .exclusive(true));
        assertThat(report.notes()).contains("built after the rows: t_p_fkey");
        assertThat(rejects()).containsExactly("70001|foreign_key", "80002|foreign_key");
    }

    @Test
    void fetchedDefaultsMayHoldAnyText() {
        sql(
                "CREATE TABLE t (id int, mark text NOT NULL DEFAULT 'a' || chr(30) || floor(random()), blank text NOT NULL DEFAULT left(random()::text, 0), word text NOT NULL DEFAULT 'é' || floor(random()))");
        load(csv("t", "id,mark,blank,word\n1,,,\n2,x,y,z\n3,,,\n"));
        assertThat(table("t")).containsExactly("1|a\u001E0||é0", "2|x|y|z", "3|a\u001E0||é0");
    }
}
