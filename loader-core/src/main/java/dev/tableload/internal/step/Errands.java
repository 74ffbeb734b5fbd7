package dev.tableload.internal.step;

import dev.tableload.row.LoadException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

/**
 * Lets a worker thread have the load's own thread do something for it. Only that thread may use the connection, and it runs
 * errands while it waits for the next batch.
 */
public final class Errands implements AutoCloseable {
    private final Thread owner = Thread.currentThread();
    private final BlockingQueue<Runnable> waiting = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> closing = new CompletableFuture<>();
    private final Runnable before;

    /** {@code before} makes the connection ready for an errand. */
    public Errands(Runnable before) {
        this.before = before;
    }

    /** Runs work on the owner's thread, and waits for it. If it fails, it fails there. */
    <T> T run(Supplier<T> work) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        Runnable errand = () -> {
            before.run();
            answer.complete(work.get());
        };
        if (Thread.currentThread().equals(owner)) {
            errand.run();
        } else {
            waiting.add(errand);
        }
        CompletableFuture.anyOf(answer, closing).join();
        return answer.join();
    }

    /** For the owner: runs errands until something is done. */
    public void serveUntil(CompletableFuture<?> done) {
        CompletableFuture<?> unused = done.whenComplete((result, failure) -> waiting.add(() -> {}));
        try {
            do {
                waiting.take().run();
            } while (!done.isDone() || !waiting.isEmpty());
        } catch (InterruptedException e) {
            throw new LoadException("the load was interrupted", e);
        }
    }

    /** Lets go of the workers that are still waiting. */
    @Override
    public void close() {
        closing.cancel(false);
    }
}
