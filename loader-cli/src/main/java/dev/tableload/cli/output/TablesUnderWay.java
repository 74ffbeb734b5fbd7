package dev.tableload.cli.output;

import static dev.tableload.cli.output.Terminal.count;
import static java.util.stream.Collectors.joining;

import dev.tableload.report.Counts;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** One line on a terminal, with the tables that are being copied and how far each has come. */
public final class TablesUnderWay extends ProgressDisplay implements AutoCloseable {
    private static final int WIDTH = 79;
    private static final long PAUSE_NANOS = 200_000_000;

    private final Map<String, Long> rows = new LinkedHashMap<>();
    private final Set<String> copied = new HashSet<>();
    private long shownAt = System.nanoTime();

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
        if (System.nanoTime() - shownAt > PAUSE_NANOS || (done >= 1 && counts.read() > 100_000)) {
            show(count(copied.size(), "table") + " copied; "
                    + (rows.isEmpty()
                            ? "building keys"
                            : rows.entrySet().stream()
                                    .map(entry -> entry.getKey() + " " + count(entry.getValue()))
                                    .collect(joining(", "))));
        }
    }

    private void show(String line) {
        shownAt = System.nanoTime();
        if (terminal.interactive()) {
            terminal.err()
                    .append('\r')
                    .append(StringUtils.rightPad(StringUtils.abbreviate(Terminal.safe(line), WIDTH), WIDTH))
                    .append('\r')
                    .flush();
        }
    }

    @Override
    public void close() {
        show("");
    }
}
