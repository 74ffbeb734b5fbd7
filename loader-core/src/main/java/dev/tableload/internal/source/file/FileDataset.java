package dev.tableload.internal.source.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Fingerprint;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.internal.source.remote.Downloads;
import dev.tableload.internal.source.remote.HttpStore;
import dev.tableload.internal.text.Digest;
import dev.tableload.report.LoadListener;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Reading;
import dev.tableload.spi.Format;
import dev.tableload.spi.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files, folders, globs, archives and streams. */
public final class FileDataset implements Dataset {
    /** Reading all of a file this large would delay its first row, so its size begins its fingerprint until then. */
    private static final long LARGE = 16 << 20;

    private final Inputs inputs;
    private final Reading reading;
    private final List<Input> files;
    private final Map<String, Fingerprint> fingerprints = new HashMap<>();

    /** Fetches the files that are elsewhere, and tells the listener how that goes. */
    public FileDataset(LoadSpec spec, LoadListener listener) {
        this.inputs = new Inputs(() -> new Downloads(
                Stream.concat(
                                ServiceLoader.load(Store.class).stream().map(ServiceLoader.Provider::get),
                                Stream.of(new HttpStore()))
                        .toList(),
                listener));
        this.reading = spec.reading();
        try {
            this.files = inputs.of(spec.sources());
        } catch (RuntimeException e) {
            inputs.close();
            throw e;
        }
    }

    @Override
    public List<String> tableNames() {
        return files.stream().map(Input::baseName).distinct().toList();
    }

    @Override
    public List<RecordSource> open(ExpectedHeaders headers, Supplier<List<Format>> formats) {
        return files.stream()
                .map(input -> RecordSources.open(input, reading, headers, inputs, formats))
                .toList();
    }

    @Override
    public Optional<Fingerprint> fingerprint(RecordSource source) {
        startFingerprints();
        return Optional.of(requireNonNull(fingerprints.get(source.name())));
    }

    /** Starts on the fingerprints that a load will need at once. A preview needs none. */
    public FileDataset startFingerprints() {
        if (fingerprints.isEmpty()) {
            Map<Long, Long> withSize = files.stream().collect(groupingBy(Input::size, Collectors.counting()));
            Map<Path, FutureTask<String>> digests = new HashMap<>();
            List<Runnable> soon = new ArrayList<>();
            for (Input input : files) {
                FutureTask<String> digest =
                        digests.computeIfAbsent(input.file(), file -> new FutureTask<>(input::fingerprint));
                boolean canWait = input.size() >= LARGE && withSize.getOrDefault(input.size(), 0L) == 1;
                fingerprints.put(input.name(), new OfFile(input, digest, canWait, new AtomicBoolean(!canWait)));
                soon.addAll(canWait ? List.of() : List.of(digest));
            }
            inBackground(soon);
        }
        return this;
    }

    private static void inBackground(List<? extends Runnable> digests) {
        if (!digests.isEmpty()) {
            Thread reader = new Thread(() -> digests.forEach(Runnable::run), "tableload-fingerprint");
            reader.setDaemon(true);
            reader.start();
        }
    }

    private record OfFile(Input input, FutureTask<String> digest, boolean canWait, AtomicBoolean started)
            implements Fingerprint {
        @Override
        public String beginning() {
            return canWait ? Digest.beginning(input.size()) : whole();
        }

        @Override
        public String whole() {
            digest.run();
            try {
                return digest.get() + (input.entry() == null ? "" : "/" + input.entry());
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
            } catch (InterruptedException e) {
                throw new LoadException("the load was interrupted", e);
            }
        }

        @Override
        public void prefetch() {
            inBackground(started.getAndSet(true) ? List.of() : List.of(digest));
        }
    }

    @Override
    public void close() {
        inputs.close();
    }
}
