package dev.tableload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.LoadFailedException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.WriteMethod;
import dev.tableload.testing.Relay;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The second promise: for random tables, files and batch sizes, the result is that of plain inserts, one at a time. */
class RowByRowContractTest extends Contract {
    private static final List<String> COLUMNS = List.of("id", "a", "b", "word", "parent");

    @Test
    void appendEqualsInsertingEachRow() throws SQLException {
        sql("CREATE TABLE parents (id int PRIMARY KEY); INSERT INTO parents VALUES (0), (1), (2), (3), (4), (5)");
        for (int seed = 0; seed < Integer.getInteger("seeds", 25); seed++) {
            compare(seed, Mode.APPEND);
        }
    }

    @Test
    void skipAndUpsertEqualLookingUpEachRow() throws SQLException {
        sql("CREATE TABLE parents (id int PRIMARY KEY); INSERT INTO parents VALUES (0), (1), (2), (3), (4), (5)");
        for (int seed = 0; seed < Integer.getInteger("seeds", 20); seed++) {
            compare(seed, seed % 4 == 0 ? Mode.SKIP : Mode.UPSERT);
        }
    }

    @Test
    void syncEqualsUpsertingEachRowAndDeletingTheRestWhileOthersWrite() throws SQLException {
        sql("CREATE TABLE parents (id int PRIMARY KEY); INSERT INTO parents VALUES (0), (1), (2), (3), (4), (5)");
        for (int seed = 0; seed < Integer.getInteger("seeds", 12); seed++) {
            compare(seed, Mode.SYNC);
        }
    }

    /** Inserts rows outside a sync's scope until it is told to stop, and gives the statements that went through. */
    private CompletableFuture<List<String>> otherWriter(String table, AtomicBoolean goesOn) {
        return CompletableFuture.supplyAsync(() -> {
            List<String> done = new ArrayList<>();
            for (int id = 1_000_000; goesOn.get() && done.size() < 40; id++) {
                String statement = "INSERT INTO %s (id, area) VALUES (" + id + ", 2)";
                try {
                    db.run(statement.formatted(table));
                    done.add(statement);
                } catch (IllegalStateException e) {
                    assertThat(vendor)
                            .as("only a database with one writer may turn it away: %s", e)
                            .isEqualTo(Vendor.SQLITE);
                }
            }
            return done;
        });
    }

    /** The oracle tries all the rows again for as long as any more of them land. */
    @Test
    void rowsThatReferToEachOtherEqualInsertingUntilNoMoreFit() throws SQLException {
        for (int seed = 0; seed < Integer.getInteger("seeds", 4); seed++) {
            Random random = new Random(seed);
            // A parent has a lower id, so there is no circle; some have none that is in the file.
            List<List<Object>> rows = new ArrayList<>(IntStream.range(0, 150)
                    .filter(id -> id % 41 != 40)
                    .mapToObj(id -> Arrays.<Object>asList(
                            id, random.nextInt(25), null, null, id < 30 ? null : random.nextInt(id)))
                    .toList());
            Collections.shuffle(rows, random);
            for (String table : List.of("ours" + seed, "theirs" + seed)) {
                sql(
                        "CREATE TABLE %s (id int PRIMARY KEY, a int CHECK (a <> 3), b int, word varchar(9), parent int, FOREIGN KEY (parent) REFERENCES %1$s (id))"
                                .formatted(table));
            }
            List<String> first = oneAtATime("theirs" + seed, rows, Mode.SKIP);
            List<String> last = first;
            for (List<String> before = List.of();
                    !last.equals(before);
                    last = oneAtATime("theirs" + seed, rows, Mode.SKIP)) {
                before = last;
            }
            List<String> found = new ArrayList<>();
            loader.load(
                    csv("ours" + seed, text(rows))
                            .batchRows(seed % 2 == 0 ? 7 : 5000)
                            .resumable(seed % 4 == 2)
                            .build(),
                    reject -> found.add(reject.line() + " "));
            assertThat(table("ours" + seed)).containsExactlyInAnyOrderElementsOf(table("theirs" + seed));
            assertThat(found)
                    .isEqualTo(last.stream()
                            .map(failure -> failure.replaceAll("\\D+$", " "))
                            .toList());
            assertThat(last)
                    .as("rows had to wait, and some in vain")
                    .hasSizeLessThan(first.size())
                    .anyMatch(failure -> failure.endsWith("foreign_key"));
        }
    }

    /** Here the oracle is a loop in the server, since it takes this many rows for the load to read some of them again. */
    @Test
    void manyRowsWithLateFaultsEqualInsertingEachRow() throws IOException {
        assumeTrue(vendor == Vendor.POSTGRESQL);
        sql(
                "CREATE TABLE ours (id int PRIMARY KEY, a int CHECK (a <> 3)); CREATE TABLE theirs (LIKE ours INCLUDING ALL); CREATE TABLE given (line serial, id int, a int)");
        Random random = new Random(1);
        String text = lines(
                "id,a",
                150_000,
                i -> i > 120_000 && random.nextInt(50) == 0
                        ? random.nextInt(160_000) + "," + random.nextInt(5)
                        : i + ",0");
        load(csv("given", text));
        db.run(
                "DO $$ DECLARE r record; BEGIN FOR r IN SELECT * FROM given ORDER BY line LOOP BEGIN INSERT INTO theirs VALUES (r.id, r.a); EXCEPTION WHEN integrity_constraint_violation THEN END; END LOOP; END $$");
        Shares shares = new Shares();
        long rejected;
        try (Relay relay = relay(Duration.ofMillis(20));
                Loader far = through(relay)) {
            rejected = far.load(csv("ours", text).build(), shares).counts().rejected();
        }
        assertThat(db.rows("(TABLE ours EXCEPT TABLE theirs) UNION ALL (TABLE theirs EXCEPT TABLE ours)"))
                .isEmpty();
        assertThat(shares.wentBack()).as("it rewound").isTrue();
        assertThat(Long.parseLong(db.value("SELECT count(DISTINCT xmin::text) FROM ours")))
                .as("it screened: bisection takes a savepoint for each reject")
                .isLessThan(rejected / 10);
    }

    private static String text(List<List<Object>> rows) {
        return lines(
                String.join(",", COLUMNS),
                rows.size(),
                i -> rows.get(i - 1).stream()
                        .map(value -> Objects.toString(value, ""))
                        .collect(joining(",")));
    }

    private void compare(int seed, Mode mode) throws SQLException {
        Random random = new Random(seed * 7919L);
        List<String> definition = definition(random, mode);
        String ours = "ours" + seed;
        String theirs = "theirs" + seed;
        int range = seed % 20 == 19 ? 3000 : List.of(12, 60, 400).get(random.nextInt(3));
        List<List<Object>> before = rows(random, random.nextBoolean() ? 0 : Math.min(range, 300), range);
        for (String table : List.of(ours, theirs)) {
            db.run(definition.stream()
                    .map(statement -> statement.replace("TBL", table))
                    .toArray(String[]::new));
            oneAtATime(table, before, Mode.APPEND);
        }
        List<List<Object>> rows = new ArrayList<>(rows(random, 20 + random.nextInt(range), range));
        // A feed has most of the table's rows as they are.
        before.stream()
                .filter(row -> mode == Mode.SYNC && random.nextInt(4) > 0)
                .forEach(row -> rows.add(random.nextInt(rows.size()), row));
        List<String> expected = oneAtATime(theirs, rows, mode);
        LoadSpec.Builder spec = csv(ours, text(rows))
                .mode(mode)
                .method(random.nextInt(4) == 0 ? WriteMethod.INSERT : WriteMethod.COPY)
                .batchRows(List.of(1, 7, 40, 5000, 5000).get(random.nextInt(5)));
        switch (random.nextInt(4)) {
            case 0 -> spec.resumable(mode != Mode.SYNC).writers(mode == Mode.SYNC ? 1 : 3);
            case 1 -> spec.exclusive(true);
            default -> {}
        }
        AtomicBoolean loading = new AtomicBoolean(mode == Mode.SYNC);
        CompletableFuture<List<String>> others = otherWriter(ours, loading);
        if (mode == Mode.SYNC) {
            spec.within("area", "1").maxRemoved(1_000_000).exclusive(false);
            db.run("DELETE FROM " + theirs + " WHERE id NOT IN ("
                    + rows.stream().map(row -> row.get(0).toString()).distinct().collect(joining(", ")) + ")");
        }
        List<String> found = new ArrayList<>();
        try {
            loader.load(
                    spec.build(),
                    reject -> found.add(reject.line() + " " + reject.problem().code()));
        } catch (LoadFailedException e) {
            assertThat(e).hasMessageContaining("every record was rejected");
        }
        loading.set(false);
        others.join().forEach(statement -> db.run(statement.formatted(theirs)));
        String all = "SELECT * FROM %s ORDER BY 1, 2, 3, 4, 5";
        assertThat(db.rows(all.formatted(ours)))
                .as("seed %d: %s", seed, definition)
                .isEqualTo(db.rows(all.formatted(theirs)));
        assertThat(found).as("seed %d: %s", seed, definition).isEqualTo(expected);
    }

    private List<String> definition(Random random, Mode mode) {
        List<String> parts = new ArrayList<>(List.of(
                "id int" + (mode != Mode.APPEND || random.nextBoolean() ? " PRIMARY KEY" : ""),
                "a int",
                "b numeric(4,1)",
                "word varchar(9)",
                "parent int"));
        parts.addAll(mode == Mode.SYNC ? List.of("area int DEFAULT 1") : List.of());
        Stream.of(
                        "UNIQUE (a, b)",
                        "UNIQUE (word)",
                        "CHECK (a <> 3)",
                        "CHECK (a + b < 90)",
                        "FOREIGN KEY (parent) REFERENCES parents (id)")
                .filter(part -> random.nextInt(5) < 2)
                .forEach(parts::add);
        List<String> statements = new ArrayList<>(List.of("CREATE TABLE TBL (" + String.join(", ", parts) + ")"));
        if (vendor == Vendor.POSTGRESQL) {
            Stream.of(
                            "CREATE UNIQUE INDEX ON TBL (lower(word))",
                            "CREATE UNIQUE INDEX ON TBL (a) WHERE parent = 1",
                            "CREATE UNIQUE INDEX ON TBL ((id % 50), parent)",
                            "CREATE INDEX ON TBL (b)",
                            // With a rule, rows are inserted by a loop in the server.
                            "CREATE RULE idle AS ON DELETE TO TBL DO ALSO NOTIFY idle",
                            // A trigger turns screening off, so these tables are bisected.
                            "CREATE TRIGGER idle BEFORE UPDATE ON TBL FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()")
                    .filter(part -> random.nextInt(4) == 0)
                    .forEach(statements::add);
        }
        return statements;
    }

    private static List<List<Object>> rows(Random random, int count, int range) {
        UnaryOperator<Object> sometimes = value -> random.nextInt(8) == 0 ? null : value;
        return Stream.generate(() -> Arrays.asList(
                        random.nextInt(range),
                        sometimes.apply(random.nextInt(Math.min(range, 88))),
                        sometimes.apply(BigDecimal.valueOf(random.nextInt(3) * 35L, 1)),
                        sometimes.apply((random.nextBoolean() ? "w" : "W") + random.nextInt(range)),
                        sometimes.apply(random.nextInt(7))))
                .limit(count)
                .toList();
    }

    /** Gives the line and code of each row that fails. */
    private List<String> oneAtATime(String table, List<List<Object>> rows, Mode mode) throws SQLException {
        List<String> failures = new ArrayList<>();
        try (Connection connection = db.connect();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO " + table + " (a, b, word, parent, id) VALUES (?, ?, ?, ?, ?)");
                PreparedStatement update = connection.prepareStatement(
                        "UPDATE " + table + " SET a = ?, b = ?, word = ?, parent = ? WHERE id = ?");
                PreparedStatement find = connection.prepareStatement("SELECT 1 FROM " + table + " WHERE id = ?")) {
            for (int i = 0; i < rows.size(); i++) {
                find.setObject(1, rows.get(i).get(0));
                boolean exists = mode != Mode.APPEND && find.executeQuery().next();
                PreparedStatement statement = exists ? update : insert;
                for (int column = 1; column <= 5; column++) {
                    statement.setObject(column, rows.get(i).get(column % 5));
                }
                try {
                    if (!exists || mode.updates()) {
                        statement.executeUpdate();
                    }
                } catch (SQLException e) {
                    String message = e.getMessage().toLowerCase(Locale.ROOT);
                    failures.add((i + 2) + " "
                            + (message.contains("foreign key")
                                    ? "foreign_key"
                                    : message.contains("duplicate") || message.contains("unique")
                                            ? "duplicate"
                                            : "check"));
                }
            }
        }
        return failures;
    }
}
