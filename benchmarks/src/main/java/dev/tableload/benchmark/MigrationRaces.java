package dev.tableload.benchmark;

import static dev.tableload.benchmark.Track.race;

import dev.tableload.Loader;
import dev.tableload.benchmark.Track.Data;
import dev.tableload.benchmark.Track.Goal;
import dev.tableload.report.Verification;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import dev.tableload.testing.MySqlServer;
import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The races that copy a database of orders into PostgreSQL. */
record MigrationRaces(Track track) {
    private static final String[] KEYS = {
        "CREATE UNIQUE INDEX by_reference ON orders (reference)", "CREATE INDEX by_customer ON orders (customer_id)",
                "CREATE INDEX by_day ON orders (ordered_on)",
        "CREATE INDEX by_email ON orders (email)", "CREATE TABLE customers (id integer PRIMARY KEY)",
                "INSERT INTO customers SELECT DISTINCT customer_id FROM orders",
        "ALTER TABLE orders ADD FOREIGN KEY (customer_id) REFERENCES customers (id)"
    };

    void addTo(Map<String, Callable<Race>> races) {
        Programs.find("pgloader").ifPresent(pgloader -> {
            MySqlServer.program(Vendor.MARIADB)
                    .ifPresent(server -> races.put("migrate from MariaDB", () -> fromMariaDb(pgloader)));
            races.put("migrate from SQLite", () -> fromSqlite(pgloader));
        });
        races.put("migrate from PostgreSQL", this::fromPostgres);
        races.put("verify", this::verify);
    }

    private Goal goal() {
        return track.goal("orders", List.of(), Orders.SUMS);
    }

    /** Every peer knows these types. */
    private TestDatabase filled(TestDatabase source, Data data, String... afterwards) {
        source.run(Orders.table("orders").get(0).replace("uuid", "char(36)").replace("timestamp", "STAMP"));
        try (Loader loader = Loader.connect(source.url())) {
            loader.load(LoadSpec.from(data.file())
                    .into("orders")
                    .ledger(false)
                    .rejectsFile(track.folder.resolve("none.csv"))
                    .build());
        }
        source.run(afterwards);
        return source;
    }

    private List<Race.Contender> ours(TestDatabase source, Data data) {
        return List.of(
                track.peer(
                        Track.CLI,
                        goal(),
                        data,
                        () -> track.tableload(track.postgres, List.of("migrate", "--from", source.url())),
                        false),
                track.peer(
                        Track.API,
                        goal(),
                        data,
                        () -> {
                            try (Loader loader = Loader.connect(track.postgres.url())) {
                                loader.migrate(Migration.from(source.url()));
                            }
                        },
                        false));
    }

    private Race.Contender pgloader(Path program, String from, Goal goal, Data data) {
        return track.peer(
                "pgloader",
                goal,
                data,
                () -> Programs.run(
                        track.folder,
                        List.of(
                                program.toString(),
                                "--quiet",
                                "--root-dir",
                                track.folder.resolve("pgloader").toString(),
                                from,
                                "postgresql://postgres@127.0.0.1:" + track.cluster.port() + "/postgres")),
                false);
    }

    /** pgloader puts the tables into a schema that is named after their database. */
    private Race fromMariaDb(Path pgloader) {
        TestDatabase source = filled(new DatabaseRaces(track).shop(Vendor.MARIADB), track.clean(), KEYS);
        Goal theirs = track.goal("shop.orders", List.of("DROP SCHEMA IF EXISTS shop CASCADE"), Orders.SUMS);
        return race(
                2.5,
                ours(source, track.clean()),
                pgloader(
                        pgloader,
                        source.url().replaceFirst("jdbc:mariadb://(.*)\\?.*", "mysql://root@$1"),
                        theirs,
                        track.clean()));
    }

    private Race fromSqlite(Path pgloader) {
        Data data = track.data(Orders.clean(track.rows / 4), Spelled.CSV);
        Path file = track.folder.resolve("source.db");
        return race(
                2,
                ours(filled(new TestDatabase(Vendor.SQLITE, "jdbc:sqlite:" + file), data), data),
                pgloader(pgloader, "sqlite://" + file, goal(), data));
    }

    private TestDatabase postgresSource() {
        track.postgres.run("DROP DATABASE IF EXISTS source", "CREATE DATABASE source");
        return filled(
                new TestDatabase(Vendor.POSTGRESQL, track.postgres.url().replace("/postgres?", "/source?")),
                track.clean(),
                Stream.concat(Stream.of(KEYS), Stream.of("VACUUM ANALYZE")).toArray(String[]::new));
    }

    private Race fromPostgres() {
        TestDatabase source = postgresSource();
        List<String> pipe = List.of(
                "sh",
                "-c",
                "\"$1\" \"$2\" | \"$3\" -Xq \"$4\"",
                "sh",
                track.cluster.program("pg_dump"),
                source.url().replace("jdbc:", ""),
                track.cluster.program("psql"),
                track.postgres.url().replace("jdbc:", ""));
        return race(
                1.2,
                ours(source, track.clean()),
                track.peer("pg_dump and psql", goal(), track.clean(), () -> Programs.run(track.folder, pipe), false));
    }

    private Race verify() throws Exception {
        TestDatabase source = postgresSource();
        Race.Contender migration = ours(source, track.clean()).get(0);
        migration.before().run();
        migration.timed().run();
        return race(
                1,
                List.of(
                        new Race.Contender(
                                Track.CLI,
                                () -> {},
                                () -> track.tableload(track.postgres, List.of("verify", "--from", source.url())),
                                () -> {},
                                false),
                        new Race.Contender(
                                Track.API,
                                () -> {},
                                () -> {
                                    try (Loader loader = Loader.connect(track.postgres.url())) {
                                        Track.expect(
                                                loader.verify(Migration.from(source.url()))
                                                        .outcome()
                                                        .name(),
                                                Verification.Outcome.EQUAL.name());
                                    }
                                },
                                () -> {},
                                false)),
                new Race.Contender("the migration", migration.before(), migration.timed(), migration.check(), false));
    }
}
