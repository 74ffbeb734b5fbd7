package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.engine.report.RejectsFile;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.RejectPages;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.Selection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The rejects files that a job's loads have asked for. */
final class RejectsFiles implements AutoCloseable {
    private final Map<LoadAccount, RejectsFile> files = new LinkedHashMap<>();

    /** Refuses a file that could not be written. */
    void open(List<LoadAccount> loads) {
        for (LoadAccount load : loads) {
            Optional.ofNullable(load.plan().writing().rejectsOutput())
                    .ifPresent(output -> files.put(load, new RejectsFile(load.plan(), output)));
        }
    }

    /** The rejects of the parts that a load has committed already come from the ledger. */
    void write(LedgerSession ledger, List<LoadAccount> loads) {
        for (LoadAccount load : loads.stream().filter(files::containsKey).toList()) {
            RejectPages pages = new RejectPages(Selection.ALL.equal("load_id", load.id()), false);
            Iterable<Rejects.Entry> earlier = () -> RejectPages.iterate(
                    size -> load.committed().committed() == 0 ? List.of() : pages.next(ledger.rejects(), size));
            requireNonNull(files.get(load))
                    .write(
                            load.plan(),
                            () -> Stream.concat(
                                    StreamSupport.stream(earlier.spliterator(), false)
                                            .map(Rejects.Entry::stored),
                                    StreamSupport.stream(
                                            load.tally().setAside().rejects().spliterator(), false)));
        }
    }

    void handOver(List<LoadAccount> loads) {
        for (LoadAccount load : loads.stream().filter(files::containsKey).toList()) {
            RejectsFile file = requireNonNull(files.get(load));
            file.handOver();
            load.remarks().note(file.note(load.plan(), load.tally().counts().rejected()));
        }
    }

    /** For a commit whose fate is unknown: leaves the files aside, and gives lines that say where. */
    String keep() {
        return files.values().stream()
                .map(file -> "\nIf it did, " + file.keep() + ".")
                .collect(joining());
    }

    @Override
    public void close() {
        files.values().forEach(RejectsFile::close);
    }
}
