package dev.tableload.cli.output;

import dev.tableload.report.LoadListener;
import dev.tableload.row.Reject;

/** Follows loads for a terminal. It needs no records, and stops them on Ctrl-C. */
abstract class ProgressDisplay implements LoadListener {
    final Terminal terminal;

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
}
