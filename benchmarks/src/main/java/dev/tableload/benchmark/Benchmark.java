package dev.tableload.benchmark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the races, and prints a Markdown table of times and ratios. */
@Command(
        name = "benchmarks/run",
        mixinStandardHelpOptions = true,
        description = "Times Tableload beside its peers, on made-up data and throw-away servers.")
public final class Benchmark implements Callable<Integer> {
    @Option(names = "--rows", description = "Rows in the main file, a multiple of 10,000. Default: ${DEFAULT-VALUE}.")
    int rows = 2_000_000;

    @Option(names = "--runs", description = "Runs of each contender; the median counts. Default: ${DEFAULT-VALUE}.")
    int runs = 3;

    @Option(
            names = "--patience",
            description =
                    "A race whose first round takes more seconds than this is run only once. Default: ${DEFAULT-VALUE}.")
    int patience = 20;

    @Option(names = "--only", description = "A regular expression for the races to run.")
    String only = "";

    @Option(names = "--chart", description = "An SVG file to draw the ratios in.")
    @Nullable
    Path chart;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        List<Chart.Bar> bars = new ArrayList<>();
        try (Track track = new Track(rows)) {
            Map<String, Callable<Race>> races = new LinkedHashMap<>();
            new OrderRaces(track).addTo(races);
            new FeedRaces(track).addTo(races);
            new SparkRaces(track).addTo(races);
            new ShapeRaces(track).addTo(races);
            new WideRaces(track).addTo(races);
            new OrderRaces(track).withLedger(track.postgres);
            new OrderRaces(track).warmUp();
            System.out.println("PostgreSQL " + track.postgres.value("SHOW server_version") + ", Java "
                    + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " cores\n");
            System.out.println(
                    "| Workload | CLI, s | API, s | Peer | Peer, s | Ratio | Target | Others, s |\n|---|--:|--:|---|--:|--:|---|---|");
            for (Map.Entry<String, Callable<Race>> entry : races.entrySet()) {
                if (Pattern.compile(only).matcher(entry.getKey()).find()) {
                    Race race = entry.getValue().call();
                    bars.add(print(entry.getKey(), race.target(), race.run(runs, patience)));
                    track.tidy();
                }
            }
        }
        if (chart != null) {
            Files.writeString(chart, Chart.svg(bars));
        }
        return 0;
    }

    private static Chart.Bar print(String name, double target, Map<String, Double> times) {
        Double cli = times.remove(Track.CLI);
        Double api = requireNonNull(times.remove(Track.API));
        String peer = times.keySet().iterator().next();
        double peerTime = requireNonNull(times.remove(peer));
        double ratio = peerTime / requireNonNullElse(cli, api);
        System.out.println("| "
                + String.join(
                        " | ",
                        name,
                        cli == null ? "" : number(cli),
                        number(api),
                        peer.replace("\\copy", "`\\copy`"),
                        number(peerTime),
                        number(ratio),
                        target == 0 ? "" : number(target) + (ratio >= target ? " met" : " **missed**"),
                        times.entrySet().stream()
                                .map(other ->
                                        other.getKey().replace("\\copy", "`\\copy`") + " " + number(other.getValue()))
                                .collect(joining(", ")))
                + " |");
        return new Chart.Bar(name + " / " + peer, ratio, target);
    }

    static String number(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
