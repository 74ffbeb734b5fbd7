package dev.tableload.benchmark;

import static dev.tableload.benchmark.Track.race;
import static java.util.stream.Collectors.joining;

import dev.tableload.benchmark.Track.Goal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The races of a nightly feed. */
record FeedRaces(Track track) {
    void addTo(Map<String, Callable<Race>> races) {
        races.put("sync, 2% changed", () -> snapshot("sync"));
        races.put("upsert, 2% changed", () -> snapshot("upsert"));
        races.put("lookup", () -> beside(1 / 1.3, "--lookup", "customer_id=customers(code=customer_id)"));
        races.put("control total", () -> beside(0, "--expect", "sum(price) > 0"));
        races.put("cleaning", () -> beside(0, "--clean", "status=toUpperCase(status)"));
    }

    private static String columns(String format) {
        return Orders.COLUMNS.stream().skip(1).map(format::formatted).collect(joining(", "));
    }

    /** The table has yesterday's rows: one in 50 differs from the file's, and for a sync one in 200 is not in the file. */
    private Race snapshot(String mode) {
        boolean removes = mode.equals("sync");
        Goal empty = track.goal("orders");
        String copy = Track.copy("stage", track.clean().file(), "");
        Goal goal = new Goal(
                empty.database(),
                empty.table(),
                () -> {
                    empty.reset().run();
                    track.psql(
                            track.postgres,
                            List.of(
                                    "CREATE TEMP TABLE stage (LIKE orders);",
                                    copy,
                                    "INSERT INTO orders SELECT id, "
                                            + columns("%s").replace("quantity", "quantity + (id % 50 = 0)::int")
                                            + " FROM stage;",
                                    "INSERT INTO orders SELECT -id, " + columns("%s")
                                            + " FROM stage WHERE id % 200 = 0 AND " + removes + ";"));
                    track.postgres.run("VACUUM ANALYZE orders", "CHECKPOINT");
                },
                empty.sums());
        List<String> script = List.of(
                "SET temp_buffers = '1GB'; SET work_mem = '256MB';",
                "CREATE TEMP TABLE stage (LIKE orders);",
                copy,
                "ANALYZE stage;",
                "MERGE INTO orders t USING stage s ON t.id = s.id WHEN MATCHED AND (" + columns("t.%s")
                        + ") IS DISTINCT FROM (" + columns("s.%s") + ") THEN UPDATE SET " + columns("%s = s.%1$s")
                        + " WHEN NOT MATCHED THEN INSERT VALUES (s.id, " + columns("s.%s") + ");",
                removes ? "DELETE FROM orders t WHERE NOT EXISTS (SELECT FROM stage s WHERE s.id = t.id);" : "");
        return race(
                2,
                track.ours(goal, track.clean(), "--mode", mode),
                track.peer("MERGE", goal, track.clean(), () -> track.psql(track.postgres, script), false));
    }

    /** Against the same load without the option. There are 100,000 customers, each with a code in text. */
    private Race beside(double target, String... options) {
        Goal goal = track.goal(
                "orders",
                Stream.concat(
                                Orders.table("orders").stream(),
                                Stream.of(
                                        "CREATE TABLE customers (id integer PRIMARY KEY, code text UNIQUE)",
                                        "INSERT INTO customers SELECT i, i FROM generate_series(1, 100000) i",
                                        "ANALYZE customers"))
                        .toList(),
                Orders.SUMS);
        return race(target, track.ours(goal, track.clean(), options), track.plain(goal, track.clean()));
    }
}
