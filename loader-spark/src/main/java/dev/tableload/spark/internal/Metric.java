package dev.tableload.spark.internal;

import dev.tableload.report.Counts;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** One of a load's counts, for Spark's pages. Spark makes one anew, with no arguments, only to add up the tasks' values. */
public final class Metric extends CustomSumMetric {
    private static final List<String> NAMES = List.of("read", "loaded", "skipped", "filtered", "rejected");

    private record Value(String name, long value) implements CustomTaskMetric {}

    private final String name;

    public Metric() {
        this("");
    }

    private Metric(String name) {
        this.name = name;
    }

    static CustomMetric[] all() {
        return NAMES.stream().map(Metric::new).toArray(CustomMetric[]::new);
    }

    static CustomTaskMetric[] of(Counts counts) {
        long[] values = {counts.read(), counts.loaded(), counts.skipped(), counts.filtered(), counts.rejected()};
        return IntStream.range(0, values.length)
                .mapToObj(i -> new Value(NAMES.get(i), values[i]))
                .toArray(CustomTaskMetric[]::new);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return "rows " + name;
    }
}
