package dev.tableload.internal.source.objects;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Fingerprint;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.spec.Source;
import dev.tableload.spi.Format;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Java records and maps. */
public final class ObjectDataset implements Dataset {
    private final Inputs temporary = new Inputs();
    private final Map<String, ObjectSource> sources = new LinkedHashMap<>();

    public ObjectDataset(List<Source.FromObjects> given) {
        try {
            for (Source.FromObjects source : given) {
                String name =
                        sources.containsKey(source.name()) ? source.name() + "#" + (sources.size() + 1) : source.name();
                sources.put(name, new ObjectSource(name, source.records(), temporary));
            }
        } catch (RuntimeException e) {
            temporary.close();
            throw e;
        }
    }

    @Override
    public List<String> tableNames() {
        return List.copyOf(sources.keySet());
    }

    @Override
    public List<RecordSource> open(ExpectedHeaders headers, Supplier<List<Format>> formats) {
        return sources.values().stream().map(source -> source.open(headers)).toList();
    }

    @Override
    public Optional<Fingerprint> fingerprint(RecordSource source) {
        return Optional.of(requireNonNull(sources.get(source.name())));
    }

    @Override
    public void close() {
        temporary.close();
    }
}
