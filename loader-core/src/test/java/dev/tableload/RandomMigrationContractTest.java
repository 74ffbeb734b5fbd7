package dev.tableload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.internal.jdbc.Session;
import dev.tableload.spec.Migration;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random tables from each database into each other, compared through the drivers alone, and then by verify. */
class RandomMigrationContractTest extends Contract {
    private static final List<String> PIECES = List.of(
            "a", "Z", " ", "\t", "\n", "\r", "\\", "\\N", "'", "\"", ",", "é", "大", "😀", "NULL", "007", "%", "{", "?");

    /** A type, its values, and how a driver gives them back alike in every database. */
    private record Kind(String sql, Function<Random, Object> value, Session.Reader<Object> read) {}

    private static List<Kind> kinds(Vendor source) {
        return List.of(
                new Kind("smallint", random -> (short) random.nextInt(), row -> row.getLong(1)),
                new Kind("bigint", Random::nextLong, row -> row.getLong(1)),
                new Kind("boolean", Random::nextBoolean, row -> row.getBoolean(1)),
                new Kind(
                        "numeric(14,4)",
                        random -> BigDecimal.valueOf(random.nextLong() % 100_000_000_000_000L, 4),
                        row -> new BigDecimal(row.getObject(1).toString()).stripTrailingZeros()),
                new Kind(
                        "double precision",
                        random -> random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30),
                        row -> row.getDouble(1)),
                new Kind(
                        "varchar(40)",
                        random -> random.ints(random.nextInt(6), 0, PIECES.size())
                                .mapToObj(PIECES::get)
                                .collect(joining()),
                        row -> row.getString(1)),
                new Kind(
                        "date",
                        random -> LocalDate.of(1600, 1, 1)
                                .plusDays(random.nextInt(3_000_000))
                                .toString(),
                        row -> row.getString(1)),
                new Kind(
                        "STAMP",
                        random -> LocalDate.ofEpochDay(random.nextInt(30_000)) + " 02:30:1" + random.nextInt(10) + "."
                                + random.nextInt(1000),
                        row -> LocalDateTime.parse(row.getString(1).replace(' ', 'T'))),
                new Kind(
                        source == Vendor.POSTGRESQL ? "bytea" : source == Vendor.HSQLDB ? "varbinary(99)" : "blob",
                        random -> BigInteger.valueOf(random.nextLong()).toByteArray(),
                        row -> HexFormat.of().formatHex(row.getBytes(1))));
    }

    private static List<Object> column(TestDatabase database, int place, Kind kind) throws SQLException {
        List<Object> values = new ArrayList<>();
        try (Connection connection = database.connect();
                ResultSet row = connection.createStatement().executeQuery("SELECT c" + place + " FROM t ORDER BY id")) {
            while (row.next()) {
                values.add(row.getObject(1) == null ? null : kind.read.read(row));
            }
        }
        return values;
    }

    @ParameterizedTest
    @EnumSource
    void everyValueArrivesAndVerifySeesAChangeToAny(Vendor kind) throws SQLException {
        Optional<TestDatabase> found = kind.freshDatabase("tableload_source");
        assumeTrue(found.isPresent());
        TestDatabase source = found.get();
        Random random = new Random(Objects.hash(kind.name(), vendor.name(), Integer.getInteger("seeds", 0)));
        List<Kind> columns = new ArrayList<>(kinds(kind));
        random.ints(random.nextInt(4), 0, columns.size()).forEach(place -> columns.add(columns.get(place)));
        Collections.shuffle(columns, random);
        source.run(IntStream.range(0, columns.size())
                .mapToObj(i -> ", c" + i + " " + columns.get(i).sql)
                .collect(joining("", "CREATE TABLE t (id int" + (random.nextBoolean() ? " PRIMARY KEY" : ""), ")")));
        try (Connection connection = DriverManager.getConnection(
                        source.url() + (kind == Vendor.POSTGRESQL ? "&stringtype=unspecified" : ""));
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO t VALUES (?" + ", ?".repeat(columns.size()) + ")")) {
            for (int id = 0; id < 60; id++) {
                insert.setInt(1, id);
                for (int i = 0; i < columns.size(); i++) {
                    insert.setObject(
                            i + 2,
                            id > 1 && random.nextInt(6) == 0
                                    ? null
                                    : columns.get(i).value.apply(random));
                }
                insert.execute();
            }
        }
        Migration migration = Migration.from(source.url());
        assertThat(loader.migrate(migration).tables().get(0).examples()).isEmpty();
        for (int i = 0; i < columns.size(); i++) {
            assertThat(column(db, i, columns.get(i)))
                    .as(columns.get(i).sql)
                    .isEqualTo(column(source, i, columns.get(i)));
        }
        assertThat(loader.verify(migration).tables().get(0).differences()).isEmpty();

        // What a faulty converter would leave: another value of the same type.
        int changed = random.nextInt(columns.size());
        List<Object> before = column(db, changed, columns.get(changed));
        int other = IntStream.range(1, 60)
                .filter(id -> before.get(id) != null && !before.get(id).equals(before.get(0)))
                .findFirst()
                .orElseThrow();
        db.run("UPDATE t SET c" + changed + " = (SELECT v FROM (SELECT c" + changed + " AS v FROM t WHERE id = " + other
                + (vendor.isMySql() ? " LIMIT 1" : "") + ") x) WHERE id = 0");
        assertThat(loader.verify(migration).tables().get(0).differences())
                .isNotEmpty()
                .allMatch(finding -> finding.contains("id = \"0\""));
    }
}
