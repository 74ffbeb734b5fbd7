package dev.tableload.cli.output;

import dev.tableload.report.LoadListener;
import dev.tableload.row.Reject;
import org.apache.commons.lang3.StringUtils;

/** Follows loads for a terminal. It needs no records, and stops them on Ctrl-C. */
abstract class ProgressDisplay implements LoadListener {
    private static final int WIDTH = 79;
    private static final long PAUSE_NANOS = 200_000_000;

    final Terminal terminal;
    private long shownAt = System.nanoTime();
    private boolean showsLine;

    ProgressDisplay(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public final boolean wantsRecords() {
        return false;
    }

    @Override
    public final void setAside(Reject reject) {}

    @Override
    public final boolean cancelled() {
        return terminal.cancelled();
    }

    @Override
    public final void fetching(String source, long bytes, long size) {
        if (isDue()) {
            show("Fetching " + (bytes >> 20) + (size < 0 ? "" : " of " + (size >> 20)) + " MiB: " + source);
        }
    }

    /** Whether the line has stood for long enough to be read. */
    final boolean isDue() {
        return System.nanoTime() - shownAt > PAUSE_NANOS;
    }

    /** Writes one line over the one before. An empty one clears it. */
    final void show(String line) {
        shownAt = System.nanoTime();
        if (terminal.interactive() && (showsLine || !line.isEmpty())) {
            terminal.err()
                    .append('\r')
                    .append(StringUtils.rightPad(StringUtils.abbreviate(Terminal.safe(line), WIDTH), WIDTH))
                    .append('\r')
                    .flush();
        }
        showsLine = !line.isEmpty();
    }
}
