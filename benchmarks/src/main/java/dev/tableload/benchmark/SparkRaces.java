package dev.tableload.benchmark;

import dev.tableload.benchmark.Track.Goal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Our sink beside Spark's JDBC writer, in one warm {@link SparkWriter}. */
record SparkRaces(Track track) {
    void addTo(Map<String, Callable<Race>> races) {
        races.put("Spark", this::race);
    }

    private Race race() throws Exception {
        Goal goal = track.goal("orders");
        Process spark = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "@loader-spark/src/test/resources/jvm-options",
                        "-Xmx1g",
                        "-cp",
                        String.join(
                                File.pathSeparator,
                                "benchmarks/target/classes",
                                "loader-spark/target/tableload-spark.jar",
                                Files.readString(Path.of("loader-spark/target/classpath"))),
                        "dev.tableload.benchmark.SparkWriter",
                        track.clean().file().toString(),
                        goal.database().url())
                .redirectError(track.folder.resolve("spark.log").toFile())
                .start();
        track.own(spark::destroy);
        for (String line : List.of("tableload 8", "jdbc")) {
            goal.reset().run();
            write(spark, line);
        }
        return new Race(
                2,
                List.of(
                        track.peer(Track.API, goal, track.clean(), () -> write(spark, "tableload 8"), false),
                        track.peer("Spark's JDBC writer", goal, track.clean(), () -> write(spark, "jdbc"), false),
                        track.peer("one writer", goal, track.clean(), () -> write(spark, "tableload 1"), false),
                        new Race.Contender(
                                "Spark's reading alone", () -> {}, () -> write(spark, "noop"), () -> {}, false)));
    }

    private void write(Process spark, String line) throws IOException {
        spark.outputWriter().append(line).append('\n').flush();
        if (!line.equals(spark.inputReader().readLine())) {
            throw new IllegalStateException(Files.readString(track.folder.resolve("spark.log")));
        }
    }
}
