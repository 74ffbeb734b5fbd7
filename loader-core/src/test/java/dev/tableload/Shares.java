package dev.tableload;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.row.Reject;

/** Follows a load's progress, which goes back only when records are read again. */
final class Shares implements LoadListener {
    private double furthest;
    private boolean wentBack;

    @Override
    public void setAside(Reject reject) {}

    @Override
    public void progress(String table, Counts counts, double done) {
        wentBack |= done < furthest;
        furthest = Math.max(furthest, done);
    }

    boolean wentBack() {
        return wentBack;
    }
}
