package dev.tableload.internal.engine;

import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.ledger.RejectWriter;
import dev.tableload.internal.ledger.Rejects;
import dev.tableload.internal.plan.Subject;
import dev.tableload.internal.read.Input;
import dev.tableload.internal.read.Inputs;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.RecordSources;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.read.Wanted;
import dev.tableload.internal.step.Plugins;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spi.Format;
import java.util.List;
import java.util.function.Predicate;

/** A load of files. */
final class FileWork implements Work {
    private final LoadSpec spec;
    private final Inputs inputs;
    private final List<Input> files;
    private final Fingerprints fingerprints;

    FileWork(LoadSpec spec, Inputs inputs) {
        this.spec = spec;
        this.inputs = inputs;
        this.files = inputs.of(spec.sources());
        this.fingerprints = new Fingerprints(files);
    }

    static List<RecordSource> sources(List<Input> files, LoadSpec spec, Wanted wanted, Inputs inputs, Plugins plugins) {
        return files.stream()
                .map(input ->
                        RecordSources.open(input, spec.reading(), wanted, inputs, () -> plugins.all(Format.class)))
                .toList();
    }

    @Override
    public LoadSpec spec() {
        return spec;
    }

    @Override
    public Subject open(Catalog catalog, Plugins plugins) {
        return Subject.in(catalog, spec, files, wanted -> sources(files, spec, wanted, inputs, plugins));
    }

    @Override
    public String fingerprint(RecordSource source, Predicate<String> enough) {
        return fingerprints.of(source.name(), enough);
    }

    @Override
    public void underWay() {
        fingerprints.readAll();
    }

    @Override
    public void store(Rejects rejects, long loadId, String table, Iterable<StoredReject> setAside) {
        RejectWriter.write(rejects.schema(), rejects.session(), loadId, table, setAside);
    }
}
