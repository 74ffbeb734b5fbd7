package dev.tableload.internal.pipeline;

import dev.tableload.internal.batch.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A source's batches that can be used again. Unsettled batches outlive their source, and must keep nothing else alive. */
final class SpareBatches {
    private final Deque<Batch> free = new ArrayDeque<>();
    private boolean closed;

    synchronized @Nullable Batch take() {
        return free.pollFirst();
    }

    /** Takes back a batch that is done with, unless a huge record has bloated it. */
    synchronized void add(Batch batch) {
        if (!closed && !batch.isBloated()) {
            free.addFirst(batch);
        }
    }

    synchronized void close() {
        closed = true;
        free.clear();
    }
}
