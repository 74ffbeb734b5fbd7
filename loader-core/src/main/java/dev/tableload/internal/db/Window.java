package dev.tableload.internal.db;

import dev.tableload.internal.convert.Batch;
import java.util.ArrayList;
import java.util.List;

/**
 * The batches that share a savepoint. Ending it costs three round trips, and a failure costs all that it has written, so
 * each window lasts longer than the one before: up to a hundred round trips, a quarter of a second, or an eighth of the
 * time since the last failure.
 */
final class Window {
    private static final long QUARTER_SECOND = 250_000_000;
    /** Batches are held up to this, so that a failure in a small file needs no second reading. */
    private static final long ALWAYS_HELD_BYTES = 4 << 20;

    private final long mostBytes;
    private final List<Batch> held = new ArrayList<>();
    private Written written = new Written();
    private long bytes;
    private boolean complete = true;

    private long roundTrips = 20;
    private long opened;
    private long cleanNanos;

    /** {@code mostBytes} bounds the memory of the batches that are held. */
    Window(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    boolean isEmpty() {
        return held.isEmpty();
    }

    /** What the database has reported so far. */
    Written written() {
        return written;
    }

    void hold(Batch batch) {
        opened = held.isEmpty() ? System.nanoTime() : opened;
        held.add(batch);
        bytes += batch.footprint();
    }

    /** Forgets the latest batch if the window is large enough for that to pay, and says whether it did. */
    boolean forgetLatest() {
        long others = bytes - held.get(held.size() - 1).footprint();
        if (others < ALWAYS_HELD_BYTES || held.size() == 1) {
            return false;
        }
        held.remove(held.size() - 1);
        bytes = others;
        complete = false;
        return true;
    }

    /** Whether it still has all its batches. */
    boolean isComplete() {
        return complete;
    }

    long setAside() {
        return held.stream().mapToLong(batch -> batch.setAside).sum();
    }

    boolean isDue(long roundTripNanos) {
        long longest = Math.max(Math.max(QUARTER_SECOND, 100 * roundTripNanos), cleanNanos / 8);
        return bytes >= mostBytes || System.nanoTime() - opened >= Math.min(longest, roundTrips * roundTripNanos);
    }

    /** Starts afresh, and gives the batches that were held. */
    List<Batch> close(boolean succeeded) {
        List<Batch> batches = List.copyOf(held);
        held.clear();
        written = new Written();
        bytes = 0;
        complete = true;
        roundTrips = succeeded ? Math.min(4 * roundTrips, 1L << 30) : 20;
        cleanNanos = succeeded ? cleanNanos + System.nanoTime() - opened : 0;
        return batches;
    }
}
