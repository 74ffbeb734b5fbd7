package dev.tableload.cli.output;

import static dev.tableload.cli.output.Terminal.count;
import static java.util.stream.Collectors.joining;

import dev.tableload.report.Counts;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One line on a terminal, with the tables that are being copied and how far each has come. */
public final class TablesUnderWay extends ProgressDisplay implements AutoCloseable {

    private final Map<String, Long> rows = new LinkedHashMap<>();
    private final Set<String> copied = new HashSet<>();

    public TablesUnderWay(Terminal terminal) {
        super(terminal);
    }

    @Override
    public void progress(String table, Counts counts, double done) {
        rows.put(table, counts.read());
        if (done >= 1) {
            rows.remove(table);
            copied.add(table);
        }
        if (isDue() || (done >= 1 && counts.read() > 100_000)) {
            show(count(copied.size(), "table") + " copied; "
                    + (rows.isEmpty()
                            ? "building keys"
                            : rows.entrySet().stream()
                                    .map(entry -> entry.getKey() + " " + count(entry.getValue()))
                                    .collect(joining(", "))));
        }
    }

    @Override
    public void close() {
        show("");
    }
}
