package dev.tableload.benchmark;

import static dev.tableload.benchmark.Track.race;
import static java.util.stream.Collectors.joining;

import dev.tableload.benchmark.Track.Data;
import dev.tableload.benchmark.Track.Goal;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Races on tables of other shapes, to find slow corners. Each clean file is to load no slower than by {@code \copy}. */
record ShapeRaces(Track track) {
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
                        (id, random) -> IntStream.range(0, 60)
                                .mapToObj(i -> i == 0 || random.nextInt(10) == 0 ? (Object) id : "")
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
        races.put("audit trigger", () -> triggered(rows, "INSERT INTO audit VALUES (NEW.id)"));
        races.put("trigger that reads the table", () -> triggered(rows / 4, "PERFORM FROM shape WHERE id = NEW.id"));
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

    private Race triggered(int rows, String statement) throws Exception {
        return shape(
                rows,
                "id int PRIMARY KEY, name text",
                (id, random) -> List.of(id, words(random, 6, 'a', 26)),
                "CREATE TABLE audit (id int)",
                "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN " + statement
                        + "; RETURN NULL; END'",
                "CREATE TRIGGER note AFTER INSERT ON shape FOR EACH ROW EXECUTE FUNCTION note()");
    }
}
