package dev.tableload.internal.migrate;

import dev.tableload.internal.dialect.Dialect;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Does the same work for many things, on a few threads. */
public final class Workers {
    /** More would only wait for each other, or for the disk. */
    static final int MOST = Math.max(2, Math.min(4, Runtime.getRuntime().availableProcessors()));

    private Workers() {}

    /** An embedded database that has one writer, or an unknown one, gets one thread. */
    public static int of(Dialect dialect) {
        return dialect.transactions().blocksOthers() ? 1 : MOST;
    }

    public static <T, R> List<R> map(int threads, List<T> all, Function<T, R> work) {
        return map(threads, all, work, new AtomicReference<>());
    }

    /** After a failure nothing more is begun. It is put into {@code failure} at once, and thrown when all that was begun has ended. */
    static <T, R> List<R> map(
            int threads, List<T> all, Function<T, R> work, AtomicReference<@Nullable Throwable> failure) {
        Map<Integer, R> results = new ConcurrentSkipListMap<>();
        AtomicInteger next = new AtomicInteger();
        Runnable worker = () -> {
            try {
                for (int place; failure.get() == null && (place = next.getAndIncrement()) < all.size(); ) {
                    results.put(place, work.apply(all.get(place)));
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        };
        List<CompletableFuture<Void>> others = IntStream.range(1, Math.min(threads, all.size()))
                .mapToObj(more ->
                        CompletableFuture.runAsync(worker, task -> new Thread(task, "tableload-table-" + more).start()))
                .toList();
        worker.run();
        others.forEach(CompletableFuture::join);
        if (failure.get() instanceof Error error) {
            throw error;
        }
        if (failure.get() instanceof RuntimeException thrown) {
            throw thrown;
        }
        return List.copyOf(results.values());
    }
}
