package dev.tableload.internal.engine.report;

import java.time.Duration;

/** Where a load's time went. */
public final class Timing {
    private long start;
    private long end;
    private long converting;
    private boolean writing;
    private boolean pastStart;

    public Timing(long startNanos) {
        this.start = startNanos;
    }

    /** In a job of several loads, only a load's {@code own} rows count as its time. */
    public void beginRows(boolean own) {
        start = own ? System.nanoTime() : start;
        writing = true;
    }

    public void endRows(boolean own) {
        end = own ? System.nanoTime() : 0;
        writing = false;
    }

    /** Runs work that follows all of a job's rows, but whose time and failure are this load's. */
    public void during(Runnable work) {
        long began = System.nanoTime();
        writing = true;
        work.run();
        writing = false;
        end += end == 0 ? 0 : System.nanoTime() - began;
    }

    /** Whether its rows have begun and not ended, so that a failure is its own. */
    public boolean isWriting() {
        return writing;
    }

    /** True the first time that it is asked. */
    public boolean passesItsStart() {
        boolean first = !pastStart;
        pastStart = true;
        return first;
    }

    public void converted(long nanos) {
        converting += nanos;
    }

    Duration elapsed() {
        return Duration.ofNanos((end == 0 ? System.nanoTime() : end) - start);
    }

    /** Without indexes to keep up, the server needs about three times as long as converting does. */
    boolean waitedLongForTheDatabase() {
        return elapsed().toSeconds() >= 5 && elapsed().toNanos() > 8 * converting;
    }
}
