package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.read.Input;
import dev.tableload.internal.text.Digest;
import dev.tableload.row.LoadException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/**
 * What tells a load's files from others. Reading all of a large file for that would delay its first row, so its size
 * stands in where that is enough, and it is read while the database is at work.
 */
final class Fingerprints {
    private static final long LARGE = 16 << 20;

    private record File(Input input, long size, FutureTask<String> whole) {}

    private final Map<String, File> byName = new LinkedHashMap<>();
    private final Map<Long, Integer> withSize = new HashMap<>();
    private boolean readingAll;

    Fingerprints(List<Input> inputs) {
        Map<Path, FutureTask<String>> tasks = new HashMap<>();
        for (Input input : inputs) {
            File file = new File(
                    input,
                    input.size(),
                    tasks.computeIfAbsent(input.file(), path -> new FutureTask<>(input::fingerprint)));
            byName.put(input.name(), file);
            withSize.merge(file.size, 1, Integer::sum);
        }
        readAhead(byName.values().stream().filter(file -> !canWait(file)).toList());
    }

    private boolean canWait(File file) {
        return file.size >= LARGE && withSize.getOrDefault(file.size, 0) == 1;
    }

    private static void readAhead(List<File> files) {
        if (!files.isEmpty()) {
            Thread reader = new Thread(() -> files.forEach(file -> file.whole.run()), "tableload-fingerprint");
            reader.setDaemon(true);
            reader.start();
        }
    }

    /** Starts on the files that have waited. */
    void readAll() {
        if (!readingAll) {
            readingAll = true;
            readAhead(byName.values().stream().filter(this::canWait).toList());
        }
    }

    /** A source's fingerprint; or just its beginning, which has the size, if that is {@code enough}. */
    String of(String source, Predicate<String> enough) {
        File file = requireNonNull(byName.get(source));
        String beginning = Digest.beginning(file.size);
        if (canWait(file) && enough.test(beginning)) {
            return beginning;
        }
        file.whole.run();
        try {
            return file.whole.get() + (file.input.entry() == null ? "" : "/" + file.input.entry());
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException e) {
            throw new LoadException("the load was interrupted", e);
        }
    }
}
