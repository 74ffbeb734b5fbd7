package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import java.util.ArrayList;
import java.util.List;

/**
 * The batches that share a savepoint, and so succeed or fail together. Ending a group costs three round trips, and a failure
 * costs all that it has written. So each group takes more input than the one before, until it lasts a hundred round trips,
 * or a quarter of a second and, as the load stays clean, up to a whole one. That also keeps each statement well below a usual
 * time-out.
 */
final class SavepointGroup {
    private static final long SECOND = 1_000_000_000;
    private static final long FIRST_INPUT = 1 << 17;
    /** Batches are held up to this, so that a failure in a small file needs no second reading. */
    private static final long ALWAYS_HELD_BYTES = 4 << 20;

    private final List<Batch> held = new ArrayList<>();

    private long bytes;

    private boolean complete = true;

    private long input;
    private long mostInput = FIRST_INPUT;
    private long opened;
    private long cleanNanos;

    boolean isEmpty() {
        return held.isEmpty();
    }

    void hold(Batch batch) {
        opened = held.isEmpty() ? System.nanoTime() : opened;
        held.add(batch);

        bytes += batch.footprint();
        input += batch.records.bytes.size;
    }

    /** Forgets the latest batch if the group is large enough for that to pay, and says whether it did. */
    boolean forgetLatest() {
        long others = bytes - held.get(held.size() - 1).footprint();
        if (others < ALWAYS_HELD_BYTES) {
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

    boolean isDue() {
        return bytes >= OptimisticSink.MOST_HELD_BYTES || input >= mostInput;
    }

    /** Gives the batches that were held. It is timed to here, since a database may check keys only as a statement ends. */
    List<Batch> succeeded(long roundTripNanos) {
        long nanos = System.nanoTime() - opened;
        cleanNanos += nanos;
        long wanted = Math.max(100 * roundTripNanos, Math.max(SECOND / 4, Math.min(SECOND, cleanNanos / 8)));
        if (isDue() || nanos > wanted) {
            mostInput = Math.max(FIRST_INPUT, (long) (input * Math.min(8, wanted / (double) nanos)));
        }
        return clear();
    }

    /** Gives the batches that were held. */
    List<Batch> failed() {
        mostInput = FIRST_INPUT;
        cleanNanos = 0;
        return clear();
    }

    private List<Batch> clear() {
        List<Batch> batches = List.copyOf(held);
        held.clear();

        bytes = 0;
        input = 0;

        complete = true;
        return batches;
    }
}
