package dev.tableload.benchmark;

import static dev.tableload.benchmark.Track.race;

import dev.tableload.benchmark.Orders.Fault;
import dev.tableload.benchmark.Track.Data;
import dev.tableload.benchmark.Track.Goal;
import dev.tableload.testing.MySqlServer;
import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The races into MariaDB, MySQL and SQLite, each against its own bulk command. */
record DatabaseRaces(Track track) {
    void addTo(Map<String, Callable<Race>> races) {
        Orders clean = Orders.clean(track.rows);
        Map.of(Vendor.MARIADB, "MariaDB", Vendor.MYSQL, "MySQL").entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .filter(named -> MySqlServer.program(named.getKey()).isPresent())
                .forEach(named -> {
                    races.put(named.getValue() + ", clean", () -> loadData(0.95, named.getKey(), clean));
                    races.put(
                            named.getValue() + ", constraints",
                            () -> loadData(0.65, named.getKey(), clean.with(0.01, Fault.DUPLICATE, Fault.CHECK)));
                });
        Programs.find("sqlite3").ifPresent(program -> races.put("SQLite", () -> sqlite(program)));
    }

    /** The empty database {@code shop} on a new server. */
    TestDatabase shop(Vendor vendor) {
        MySqlServer server = track.own(new MySqlServer(
                vendor,
                "--innodb-buffer-pool-size=2G",
                "--local-infile=1",
                vendor == Vendor.MARIADB ? "--innodb-log-file-size=1G" : "--innodb-redo-log-capacity=1G"));
        new TestDatabase(vendor, server.url("mysql")).run("CREATE DATABASE shop");
        return new TestDatabase(vendor, server.url("shop"));
    }

    private Race loadData(double target, Vendor vendor, Orders orders) {
        Data data = track.data(orders, Spelled.CSV);
        TestDatabase shop = shop(vendor);
        Goal goal = new Goal(
                shop,
                "orders",
                () -> {
                    shop.run("DROP TABLE IF EXISTS orders", "DROP DATABASE IF EXISTS tableload");
                    new OrderRaces(track).withLedger(shop);
                },
                Orders.SUMS);
        String load = "LOAD DATA LOCAL INFILE '" + data.file()
                + "' INTO TABLE orders CHARACTER SET utf8mb4 FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' IGNORE 1 LINES "
                + "(id, customer_id, reference, status, quantity, price, @weight, @gift, ordered_on, updated_at, email, @note) SET weight = NULLIF(@weight, ''), gift = @gift = 'true', note = NULLIF(@note, '')";
        return race(
                target,
                track.ours(goal, data),
                track.peer(
                        "LOAD DATA",
                        goal,
                        data,
                        () -> new TestDatabase(vendor, shop.url() + "&allowLocalInfile=true").run(load),
                        false));
    }

    private Race sqlite(Path program) {
        Data data = track.data(Orders.clean(track.rows), Spelled.CSV);
        Path file = track.folder.resolve("shop.db");
        TestDatabase shop = new TestDatabase(Vendor.SQLITE, "jdbc:sqlite:" + file);
        Goal goal = new Goal(
                shop,
                "orders",
                () -> {
                    Files.deleteIfExists(file);
                    new OrderRaces(track).withLedger(shop);
                },
                Orders.SUMS);
        return race(
                1,
                track.ours(goal, data),
                track.peer(
                        "sqlite3 .import",
                        goal,
                        data,
                        () -> Programs.run(
                                track.folder,
                                List.of(
                                        program.toString(),
                                        file.toString(),
                                        ".import --csv --skip 1 " + data.file() + " orders")),
                        false));
    }
}
