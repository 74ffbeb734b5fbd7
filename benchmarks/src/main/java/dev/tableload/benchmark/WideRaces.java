package dev.tableload.benchmark;

import static dev.tableload.benchmark.Track.race;
import static java.util.stream.Collectors.joining;

import dev.tableload.Jobs;
import dev.tableload.Loader;
import dev.tableload.benchmark.Track.Data;
import dev.tableload.benchmark.Track.Goal;
import dev.tableload.internal.read.RecordReader;
import dev.tableload.internal.read.RecordSources;
import dev.tableload.internal.read.Records;
import dev.tableload.report.LoadListener;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.LoadSpec;
import dev.tableload.testing.Programs;
import dev.tableload.testing.Relay;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Races on inputs of other shapes, to find slow corners. Each clean file is to load no slower than by {@code \copy}. */
record WideRaces(Track track) {
    void addTo(Map<String, Callable<Race>> races) {
        int rows = track.rows;
        races.put(
                "3 columns",
                () -> shape(
                        rows * 5,
                        "a int, b int, c int",
                        (id, random) -> List.of(id, random.nextInt(1000), random.nextInt())));
        races.put(
                "500 columns",
                () -> shape(
                        rows / 20,
                        IntStream.range(0, 500)
                                .mapToObj(i -> "c" + i + (i % 2 == 0 ? " int" : " text"))
                                .collect(joining(", ")),
                        (id, random) -> IntStream.range(0, 500)
                                .mapToObj(
                                        i -> i % 2 == 0 ? (Object) random.nextInt(100_000) : "w" + random.nextInt(1000))
                                .toList()));
        races.put(
                "long texts",
                () -> shape(
                        rows / 60,
                        "id int, body text",
                        (id, random) -> List.of(id, words(random, 1500, 'a', 26) + ",\n\"the end\"")));
        races.put(
                "mostly non-ASCII",
                () -> shape(
                        rows,
                        "id int, title varchar(40), body varchar(200)",
                        (id, random) -> List.of(id, words(random, 3, '一', 2000), words(random, 8, 'а', 32))));
        races.put(
                "jsonb, arrays, enums",
                () -> shape(
                        rows,
                        "id int, doc jsonb, sizes int[], tags text[], state mood, at timestamptz",
                        (id, random) -> List.of(
                                id,
                                "{\"k\": " + random.nextInt() + ", \"name\": \"" + words(random, 2, 'a', 26)
                                        + "\", \"on\": [true, null]}",
                                "{" + random.nextInt(99) + "," + random.nextInt(9999) + ",7}",
                                "{" + words(random, 3, 'a', 26).replace(' ', ',') + "}",
                                random.nextBoolean() ? "calm" : "busy",
                                Instant.ofEpochSecond(1_600_000_000 + random.nextInt(99_999_999)))));
        races.put(
                "long decimals",
                () -> shape(
                        rows * 2,
                        "id int, amount numeric(38,18), rate numeric(20,10)",
                        (id, random) -> List.of(
                                id,
                                BigDecimal.valueOf(random.nextLong(1L << 60), 12)
                                        .toPlainString(),
                                BigDecimal.valueOf(random.nextLong(1L << 40), 4).toPlainString())));
        races.put(
                "mostly empty",
                () -> shape(
                        rows,
                        IntStream.range(0, 60).mapToObj(i -> "c" + i + " int").collect(joining(", ")),
                        (id, random) -> random.ints(60, 0, 10)
                                .mapToObj(chance -> chance == 0 ? (Object) id : "")
                                .toList()));
        races.put(
                "types for the server",
                () -> shape(
                        rows,
                        "id int, place point, span int4range, day date, name text",
                        (id, random) -> List.of(
                                id,
                                "(" + random.nextInt(9999) + "," + random.nextInt(9999) + ")",
                                "[" + id + "," + (id + 5) + ")",
                                LocalDate.ofEpochDay(random.nextInt(20_000)),
                                words(random, 6, 'a', 26))));
        races.put(
                "AFTER trigger",
                () -> shape(
                        rows / 4,
                        "id int, name text",
                        (id, random) -> List.of(id, words(random, 6, 'a', 26)),
                        "CREATE FUNCTION idle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
                        "CREATE TRIGGER idle AFTER INSERT ON shape FOR EACH ROW EXECUTE FUNCTION idle()"));
        races.put(
                "parents last",
                () -> shape(
                        rows / 8,
                        "id int PRIMARY KEY, name text, boss int REFERENCES shape",
                        (id, random) -> List.of(id, words(random, 6, 'a', 26), Math.min(id + 1, rows / 8))));
        races.put(
                "addresses, intervals",
                () -> shape(
                        rows * 2,
                        "id int, address inet, span interval, day date, name text",
                        (id, random) -> List.of(
                                id,
                                "192.0.2." + random.nextInt(255),
                                random.nextInt(99) + " hours",
                                LocalDate.ofEpochDay(random.nextInt(20_000)),
                                words(random, 3, 'a', 26))));
        races.put("volatile defaults, no field", () -> volatileDefaults(false));
        races.put("volatile defaults, empty fields", () -> volatileDefaults(true));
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

    private static String words(SplittableRandom random, int count, char first, int letters) {
        StringBuilder text = new StringBuilder();
        for (int word = 0; word < count; word++) {
            text.append(word == 0 ? "" : " ").append(first);
            random.ints(random.nextInt(1, 8), first, first + letters).forEach(text::appendCodePoint);
        }
        return text.toString();
    }

    private Path write(Path file, int rows, List<String> header, BiFunction<Integer, SplittableRandom, List<?>> row)
            throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(Spelled.CSV.line(header));
            for (int id = 1; id <= rows; id++) {
                out.write(Spelled.CSV.line(row.apply(id, random)));
            }
        }
        track.own(() -> Files.delete(file));
        return file;
    }

    /** The right answer is a digest of the table that {@code \copy} makes. */
    private Race shape(int rows, String columns, BiFunction<Integer, SplittableRandom, List<?>> row, String... more)
            throws Exception {
        Path file = write(
                track.folder.resolve("shape.csv"),
                rows,
                Arrays.stream(columns.split(", ", -1))
                        .map(column -> column.replaceFirst(" .*", ""))
                        .toList(),
                row);
        Goal goal = track.goal(
                "shape",
                Stream.concat(
                                Stream.of(
                                        "CREATE TYPE mood AS ENUM ('calm', 'busy')",
                                        "CREATE TABLE shape (" + columns + ")"),
                                Arrays.stream(more))
                        .toList(),
                // An enum's hash changes each time that its type is made, and a point has none.
                "count(*), sum("
                        + (columns.matches(".*(mood|point).*") ? "hashtext(shape::text)" : "hash_record(shape)") + ")");
        goal.reset().run();
        track.psql(track.postgres, List.of(Track.copy("shape", file, "")));

        Data data =
                new Data(file, new Orders.Answer(track.postgres.value("SELECT " + goal.sums() + " FROM shape"), "0|0"));
        return race(1, track.ours(goal, data), track.copy(goal, data), track.serverAlone(goal, data));
    }

    /** The peer's file leaves the two columns out. With {@code fields}, ours has them, with every value missing. */
    private Race volatileDefaults(boolean fields) throws IOException {
        int rows = track.rows * 2;
        Goal goal = track.goal(
                "events",
                List.of(
                        "CREATE TABLE events (id int, name text, tag uuid NOT NULL DEFAULT gen_random_uuid(), at timestamptz NOT NULL DEFAULT clock_timestamp())"),
                "count(DISTINCT tag)");
        Orders.Answer answer = new Orders.Answer(String.valueOf(rows), "0|0");
        Path without = write(
                track.folder.resolve("without.csv"),
                rows,
                List.of("id", "name"),
                (id, random) -> List.of(id, words(random, 4, 'a', 26)));
        Data gaps = new Data(
                !fields
                        ? without
                        : write(
                                track.folder.resolve("gaps.csv"),
                                rows,
                                List.of("id", "name", "tag", "at"),
                                (id, random) -> List.of(id, words(random, 4, 'a', 26), "", "")),
                answer);
        return race(
                1,
                track.ours(goal, gaps),
                track.peer(
                        "\\copy",
                        goal,
                        gaps,
                        () -> track.psql(track.postgres, List.of(Track.copy("events (id, name)", without, ""))),
                        false));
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
                                    try (RecordReader reader = RecordSources.csv(file, Orders.COLUMNS, true)
                                            .open()) {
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
