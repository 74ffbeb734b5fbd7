package dev.tableload.benchmark;

import static dev.tableload.benchmark.Track.race;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.tableload.Loader;
import dev.tableload.benchmark.Orders.Fault;
import dev.tableload.benchmark.Track.Data;
import dev.tableload.benchmark.Track.Goal;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.jspecify.annotations.Nullable;

/** The races on files of orders, which have the targets. */
record OrderRaces(Track track) {
    void addTo(Map<String, Callable<Race>> races) {
        Orders clean = Orders.clean(track.rows);
        Orders constraints = clean.with(0.01, Fault.DUPLICATE, Fault.CHECK);
        races.put("clean, orders", this::cleanOrders);
        races.put("clean, orders_bare", () -> withLimit(againstCopy(1.8, "orders_bare"), "orders_bare"));
        races.put("two writers, orders", () -> againstCopy(1.8, "orders", "--resumable", "--writers", "2"));
        races.put("two writers, orders_bare", () -> againstCopy(2, "orders_bare", "--resumable", "--writers", "2"));
        races.put("clean, orders_linked", () -> againstCopy(1, "orders_linked"));
        races.put("exclusive, orders_linked", () -> againstCopy(4, "orders_linked", "--exclusive"));
        races.put("gaps", () -> againstPlain(1.2, clean.withGaps(), Spelled.CSV));
        races.put(
                "values, 1% bad",
                () -> againstPlain(
                        1.2, clean.with(0.01, Fault.NUMBER, Fault.DATE, Fault.LENGTH, Fault.MISSING), Spelled.CSV));
        races.put("constraints, 1% bad", () -> againstStaging(constraints, track.goal("orders")));
        races.put(
                "constraints, shuffled keys", () -> againstStaging(constraints.inRandomOrder(), track.goal("orders")));
        races.put(
                "constraints, filled table",
                () -> againstStaging(
                        constraints,
                        filled(
                                new Orders(track.rows / 2, List.of(), 0, false, false, -track.rows, 1, 2),
                                " WHERE id > 0")));
        Map.of("0.01", 0.0001, "10", 0.1, "50", 0.5).entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(share -> races.put(
                        "constraints, " + share.getKey() + "% bad",
                        () -> againstStaging(
                                clean.with(share.getValue(), Fault.DUPLICATE, Fault.CHECK), track.goal("orders"))));
        races.put(
                "links, exclusive",
                () -> againstStaging(
                        clean.with(0.01, Fault.DUPLICATE, Fault.CHECK, Fault.ORPHAN),
                        track.goal("orders_linked"),
                        "--exclusive"));
        races.put("upsert", this::upsert);
        races.put(
                "check, filter and carry",
                () -> againstPlain(
                        1.3,
                        clean,
                        Spelled.CSV,
                        "--check",
                        "price * quantity < 5000000",
                        "--filter",
                        "status != 'void'",
                        "--carry",
                        "weight:customer_id"));
        races.put(
                "fixed width",
                () -> againstPlain(
                        1.5,
                        clean,
                        Spelled.FIXED,
                        "--widths",
                        Spelled.WIDTHS.stream().map(String::valueOf).collect(joining(","))));
        races.put("JSON Lines", () -> againstPlain(1.5, clean, Spelled.JSON_LINES));
        races.put("JSON arrays", () -> againstPlain(1.5, clean, Spelled.JSON_ARRAYS));
        races.put("long separator", () -> againstPlain(1.5, clean, Spelled.TILDES));
        races.put("COPY text", () -> againstPlain(1.5, clean, Spelled.DUMP));
        races.put("XML", () -> againstPlain(0, clean, Spelled.XML));
        races.put("Parquet", () -> againstPlain(1.5, clean, Spelled.PARQUET));
        races.put("European export", () -> againstPlain(0, clean, Spelled.EUROPEAN));
        races.put("Java records", this::records);
        races.put("gzip", this::gzip);
        races.put("workbook", this::workbook);
        races.put(
                "create",
                () -> race(
                        0,
                        track.ours(track.goal("orders", List.of(), Orders.SUMS), track.clean(), "--create"),
                        track.plain(track.goal("orders_bare"), track.clean())));
        races.put("100 rows", this::small);
        races.put("H2", this::h2);
        new DatabaseRaces(track).addTo(races);
        new MigrationRaces(track).addTo(races);
    }

    /** A new server has yet to make its log files, which would count against whoever goes first. */
    void warmUp() throws Exception {
        againstCopy(0, "orders").run(1, 0);
    }

    private Race cleanOrders() {
        Goal goal = track.goal("orders");
        List<Race.Contender> all =
                new ArrayList<>(withLimit(againstCopy(0, "orders"), "orders").contenders());
        all.add(track.peer(
                "JDBC batches",
                goal,
                track.clean(),
                () -> batches(
                        track.postgres.url() + "&reWriteBatchedInserts=true&stringtype=unspecified",
                        track.clean().file()),
                true));
        all.addAll(pgloader(goal, track.clean(), true));
        return new Race(1.5, all);
    }

    private Race againstCopy(double target, String table, String... options) {
        return race(
                target,
                track.ours(track.goal(table), track.clean(), options),
                track.copy(track.goal(table), track.clean()));
    }

    private Race withLimit(Race race, String table) {
        return race(race.target(), race.contenders(), track.serverAlone(track.goal(table), track.clean()));
    }

    private Race againstPlain(double atMost, Orders orders, Spelled format, String... options) {
        return race(
                atMost == 0 ? 0 : 1 / atMost,
                track.ours(track.goal("orders"), track.data(orders, format), options),
                track.plain(track.goal("orders"), track.clean()));
    }

    /** What people write today: copy into a temporary table, set the offenders aside in SQL, and insert the rest. */
    private Race againstStaging(Orders orders, Goal goal, String... options) {
        Data data = track.data(orders, Spelled.CSV);
        String table = goal.table();
        String columns = String.join(", ", Orders.COLUMNS);
        List<String> script = List.of(
                "SET work_mem = '256MB'; SET temp_buffers = '1GB';",
                "CREATE TEMP TABLE stage (LIKE " + table + ", line bigserial);",
                Track.copy("stage (" + columns + ")", data.file(), ""),
                "ANALYZE stage;",
                "CREATE TABLE set_aside AS SELECT * FROM stage s WHERE quantity <= 0"
                        + (table.equals("orders_linked") ? " OR customer_id NOT IN (SELECT id FROM customers)" : "")
                        + ";",
                "INSERT INTO set_aside SELECT s.* FROM stage s JOIN (SELECT id, min(line) AS first FROM stage GROUP BY id HAVING count(*) > 1) d USING (id) WHERE s.line > d.first;",
                "INSERT INTO set_aside SELECT s.* FROM stage s JOIN " + table + " USING (id);",
                "ANALYZE set_aside;",
                "INSERT INTO " + table + " SELECT " + columns
                        + " FROM stage s WHERE NOT EXISTS (SELECT FROM set_aside a WHERE a.line = s.line);");
        return race(
                2,
                track.ours(goal, data, options),
                track.peer("staging SQL", goal, data, () -> track.psql(track.postgres, script), false));
    }

    private Goal filled(Orders before, String checked) {
        Goal empty = track.goal("orders");
        Path file = track.data(before, Spelled.CSV).file();
        return new Goal(
                track.postgres,
                "orders",
                () -> {
                    empty.reset().run();
                    track.psql(track.postgres, List.of(Track.copy("orders", file, "")));
                    track.postgres.run("VACUUM ANALYZE orders", "CHECKPOINT");
                },
                checked.isEmpty() ? Orders.SUMS : Orders.SUMS.replaceAll("\\)", ") FILTER (" + checked + ")"));
    }

    /** Every second key is in the table, with other values. */
    private Race upsert() {
        Goal goal = filled(new Orders(track.rows / 2, List.of(), 0, false, false, 1, 2, 2), "");
        String set = Orders.COLUMNS.stream()
                .skip(1)
                .map(column -> column + " = excluded." + column)
                .collect(joining(", "));
        List<String> script = List.of(
                "SET temp_buffers = '1GB';",
                "CREATE TEMP TABLE stage (LIKE orders);",
                Track.copy("stage", track.clean().file(), ""),
                "INSERT INTO orders SELECT * FROM stage ON CONFLICT (id) DO UPDATE SET " + set + ";");
        return race(
                1.5,
                track.ours(goal, track.clean(), "--mode", "upsert"),
                track.peer("ON CONFLICT", goal, track.clean(), () -> track.psql(track.postgres, script), false));
    }

    /** One of the orders, as an application would hold it. */
    record Order(
            long id,
            int customerId,
            java.util.UUID reference,
            String status,
            int quantity,
            BigDecimal price,
            @Nullable Double weight,
            boolean gift,
            LocalDate orderedOn,
            LocalDateTime updatedAt,
            String email,
            @Nullable String note) {}

    private Race records() {
        Orders orders = Orders.clean(track.rows / 2);
        Data data = track.data(orders, Spelled.CSV);
        Goal goal = track.goal("orders");
        List<Object> all = new ArrayList<>();
        orders.generate(row -> {
            try {
                all.add(Order.class.getDeclaredConstructors()[0].newInstance(row.toArray()));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        });
        Race.Action load = () -> {
            try (Loader loader = Loader.connect(goal.database().url())) {
                loader.load(LoadSpec.from(List.of(Source.of("orders", all))).build());
            }
        };
        return race(
                1,
                List.of(track.peer(Track.API, goal, data, load, false)),
                track.peer(
                        "the same as CSV",
                        goal,
                        data,
                        track.ours(goal, data).get(1).timed(),
                        false));
    }

    private Race gzip() {
        Data data = track.data(Orders.clean(track.rows), Spelled.GZIP);
        Goal goal = track.goal("orders");
        return race(
                0,
                track.ours(goal, data),
                track.peer(
                        "gzip and \\copy",
                        goal,
                        data,
                        () -> track.psql(
                                track.postgres,
                                List.of("\\copy orders FROM PROGRAM 'gzip -dc " + data.file()
                                        + "' (FORMAT csv, HEADER)")),
                        false));
    }

    private Race workbook() {
        int rows = Math.min(1_000_000, track.rows);
        Data data = track.data(Orders.clean(rows), Spelled.EXCEL);
        return race(
                0,
                track.ours(track.goal("orders"), data),
                new Race.Contender(
                        "fastexcel alone",
                        () -> {},
                        () -> {
                            try (var workbook = new ReadableWorkbook(data.file().toFile());
                                    var all = workbook.getFirstSheet().openStream()) {
                                Track.expect(String.valueOf(all.count()), String.valueOf(rows + 1));
                            }
                        },
                        () -> {},
                        false));
    }

    private Race small() {
        Data data = track.data(Orders.clean(100), Spelled.CSV);
        Goal goal = track.goal("orders");
        List<Race.Contender> peers = new ArrayList<>(pgloader(goal, data, false));
        peers.add(track.copy(goal, data));
        return race(peers.size() > 1 ? 1 : 0, track.ours(goal, data), peers.toArray(Race.Contender[]::new));
    }

    private List<Race.Contender> pgloader(Goal goal, Data data, boolean once) {
        return Programs.find("pgloader").stream()
                .map(program -> track.peer(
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
                                        "--type",
                                        "csv",
                                        "--with",
                                        "skip header = 1",
                                        "--with",
                                        "fields escaped by double-quote",
                                        "--with",
                                        "fields terminated by ','",
                                        "--encoding",
                                        "utf-8",
                                        data.file().toString(),
                                        "postgresql://postgres@127.0.0.1:" + track.cluster.port()
                                                + "/postgres?tablename=orders")),
                        once))
                .toList();
    }

    /** Each contender is a process of its own, or has the database open alone, and ends with the file closed. */
    private Race h2() {
        Data data = track.data(Orders.clean(track.rows / 4), Spelled.CSV);
        TestDatabase h2 = new TestDatabase(Vendor.H2, "jdbc:h2:" + track.folder.resolve("h2"));
        Goal goal = new Goal(
                h2,
                "orders",
                () -> {
                    Files.deleteIfExists(track.folder.resolve("h2.mv.db"));
                    withLedger(h2);
                },
                Orders.SUMS);
        List<String> csvread = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                "org.h2.tools.Shell",
                "-url",
                h2.url(),
                "-user",
                "",
                "-password",
                "",
                "-sql",
                "INSERT INTO orders SELECT * FROM CSVREAD('" + data.file() + "', NULL, 'charset=UTF-8')");
        return race(
                2,
                track.ours(goal, data),
                track.peer("CSVREAD", goal, data, () -> Programs.run(track.folder, csvread), false),
                track.peer("JDBC batches", goal, data, () -> batches(h2.url(), data.file()), false));
    }

    /** Makes an empty table, with the ledger in place as it is after any first load. */
    void withLedger(TestDatabase database) {
        // MySQL has no type for a UUID, and its timestamp is an instant.
        database.run(Orders.table("orders").stream()
                .map(sql -> database.vendor() == Vendor.MYSQL ? sql.replace("timestamp", "STAMP") : sql)
                .toArray(String[]::new));
        try (Loader loader = Loader.connect(database.url())) {
            loader.load(LoadSpec.from(track.data(Orders.clean(100), Spelled.CSV).file())
                    .into("orders")
                    .build());
        }
        database.run("DELETE FROM orders");
    }

    /** The usual hand-written loader. */
    private static void batches(String url, Path file) throws SQLException, IOException {
        try (Connection connection = DriverManager.getConnection(url);
                CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(file);
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO orders VALUES (?" + ", ?".repeat(11) + ")")) {
            connection.setAutoCommit(false);
            for (CsvRecord record : csv) {
                for (int i = 0; record.getStartingLineNumber() > 1 && i < 12; i++) {
                    insert.setObject(
                            i + 1,
                            i == 7
                                    ? (Object) Boolean.valueOf(record.getField(i))
                                    : record.getField(i).isEmpty() ? null : record.getField(i));
                }
                if (record.getStartingLineNumber() > 1) {
                    insert.addBatch();
                }
                if (record.getStartingLineNumber() % 5000 == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
            connection.commit();
        }
    }
}
