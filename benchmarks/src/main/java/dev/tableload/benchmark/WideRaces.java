package dev.tableload.benchmark;

import static dev.tableload.benchmark.Track.race;
import static java.util.stream.Collectors.joining;

import dev.tableload.Jobs;
import dev.tableload.Loader;
import dev.tableload.benchmark.Track.Data;
import dev.tableload.benchmark.Track.Goal;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.csv.CsvSources;
import dev.tableload.report.LoadListener;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.LoadSpec;
import dev.tableload.testing.Programs;
import dev.tableload.testing.Relay;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Races of orders in other circumstances, to find slow corners. Each clean file is to load no slower than by {@code \copy}. */
record WideRaces(Track track) {
    void addTo(Map<String, Callable<Race>> races) {
        int rows = track.rows;
        races.put("all fields quoted", () -> {
            Data data = track.data(Orders.clean(rows), Spelled.QUOTED);
            Goal goal = track.goal("orders");
            return race(
                    1,
                    track.ours(goal, data),
                    track.peer(
                            "\\copy",
                            goal,
                            data,
                            () -> track.psql(
                                    track.postgres,
                                    List.of(Track.copy("orders", data.file(), ", FORCE_NULL (weight, note)"))),
                            false));
        });
        races.put("1,000 small files", this::smallFiles);
        races.put("job of 50 tables", this::job);
        races.put("20 ms round trip", this::delayed);
        races.put("ten times the rows", () -> {
            Data data = track.data(Orders.clean(rows * 10), Spelled.CSV);
            return race(1, track.ours(track.goal("orders"), data), track.copy(track.goal("orders"), data));
        });
        races.put("replay", this::replay);
        races.put("record boundaries", this::boundaries);
    }

    /** Cuts a clean file into parts. */
    private List<Path> parts(Data whole, Path folder, int count, int rowsEach) throws IOException {
        Files.createDirectories(folder);
        List<Path> parts = new ArrayList<>();
        try (BufferedReader in = Files.newBufferedReader(whole.file())) {
            String header = in.readLine();
            for (int i = 0; i < count; i++) {
                List<String> lines = new ArrayList<>(List.of(header));
                while (lines.size() <= rowsEach) {
                    lines.add(in.readLine());
                }
                parts.add(Files.write(folder.resolve("part" + (1000 + i) + ".csv"), lines));
            }
        }
        return parts;
    }

    private Race smallFiles() throws IOException {
        int each = track.rows / 10_000;
        Data whole = track.data(Orders.clean(1000 * each), Spelled.CSV);
        Path folder = track.folder.resolve("files");
        List<String> script = parts(whole, folder, 1000, each).stream()
                .map(part -> Track.copy("orders", part, ""))
                .toList();
        Goal goal = track.goal("orders");
        return race(
                0,
                track.ours(goal, new Data(folder, whole.answer())),
                track.peer("\\copy", goal, whole, () -> track.psql(track.postgres, script), false));
    }

    private Race job() throws IOException {
        Data whole = track.clean();
        Path folder = track.folder.resolve("tables");
        List<Path> parts = parts(whole, folder, 50, track.rows / 50);
        List<String> names = parts.stream()
                .map(part -> part.getFileName().toString().replace(".csv", ""))
                .toList();
        List<String> statements = new ArrayList<>(
                names.stream().map(name -> Orders.table(name).get(0)).toList());
        statements.add("CREATE VIEW together AS "
                + names.stream().map(name -> "SELECT * FROM " + name).collect(joining(" UNION ALL ")));
        Goal goal = track.goal("together", statements, Orders.SUMS);
        List<String> script = IntStream.range(0, 50)
                .mapToObj(i -> Track.copy(names.get(i), parts.get(i), ""))
                .toList();
        return race(
                1,
                List.of(
                        track.peer(
                                Track.CLI,
                                goal,
                                whole,
                                () -> track.tableload(track.postgres, List.of("run", folder.toString())),
                                false),
                        track.peer(
                                Track.API,
                                goal,
                                whole,
                                () -> {
                                    try (Loader loader = Loader.connect(track.postgres.url())) {
                                        loader.run(Jobs.read(folder));
                                    }
                                },
                                false)),
                track.peer("\\copy", goal, whole, () -> track.psql(track.postgres, script), false));
    }

    private Race delayed() {
        Relay relay = track.own(new Relay(track.cluster.port(), Duration.ofMillis(20)));
        Goal near = track.goal("orders");
        Goal far = new Goal(
                new TestDatabase(
                        Vendor.POSTGRESQL,
                        track.postgres.url().replace(":" + track.cluster.port(), ":" + relay.port())),
                "orders",
                near.reset(),
                Orders.SUMS);
        return race(1, track.ours(far, track.clean()), track.copy(far, track.clean()));
    }

    /** A twentieth of the usual rows, all rejected as orphans and then replayed; the peer is loading them from a file. */
    private Race replay() {
        int rows = track.rows / 20;
        Data data = track.data(Orders.clean(rows), Spelled.CSV);
        Goal empty = track.goal("orders");
        Goal rejected = new Goal(
                track.postgres,
                "orders",
                () -> {
                    empty.reset().run();
                    try (Loader loader = Loader.connect(track.postgres.url())) {
                        loader.load(LoadSpec.from(data.file())
                                .into("orders")
                                .check("id == 1")
                                .build());
                    }
                    track.postgres.run("VACUUM ANALYZE tableload.rejects", "CHECKPOINT");
                },
                Orders.SUMS);
        return race(
                0,
                List.of(
                        track.peer(
                                Track.CLI,
                                rejected,
                                data,
                                () -> track.tableload(
                                        track.postgres,
                                        List.of("rejects", "replay", "--table", "orders", "--clear-steps")),
                                false),
                        track.peer(
                                Track.API,
                                rejected,
                                data,
                                () -> {
                                    try (Loader loader = Loader.connect(track.postgres.url())) {
                                        loader.replay(
                                                RejectQuery.all().withTable("orders"),
                                                false,
                                                LoadSpec.Builder::clearSteps,
                                                LoadListener.NONE);
                                    }
                                },
                                false)),
                track.plain(empty, data));
    }

    /** The only work that one thread does alone, which bounds what more cores can gain. */
    private Race boundaries() {
        Path file = track.clean().file();
        return new Race(
                0,
                List.of(
                        new Race.Contender(
                                Track.API,
                                () -> {},
                                () -> {
                                    long count = 0;
                                    Records records = new Records(Orders.COLUMNS.size());
                                    try (RecordReader reader =
                                            CsvSources.own(file, Orders.COLUMNS).open()) {
                                        while (reader.fill(records, Integer.MAX_VALUE, 1 << 19)) {
                                            count += records.count;
                                        }
                                    }
                                    Track.expect(String.valueOf(count), String.valueOf(track.rows));
                                },
                                () -> {},
                                false),
                        new Race.Contender(
                                "wc -l",
                                () -> {},
                                () -> Programs.run(track.folder, List.of("wc", "-l", file.toString())),
                                () -> {},
                                false)));
    }
}
