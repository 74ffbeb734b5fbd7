package dev.tableload.internal.ledger;

import dev.tableload.internal.ledger.repair.Fixes;
import dev.tableload.internal.ledger.report.ReportPage;
import dev.tableload.internal.ledger.sheet.EditedExport;
import dev.tableload.internal.ledger.sheet.Export;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.Loads;
import dev.tableload.internal.ledger.store.RejectPages;
import dev.tableload.internal.ledger.store.RejectSummary;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.step.Plugins;
import dev.tableload.report.Fix;
import dev.tableload.report.FixOptions;
import dev.tableload.report.FixReport;
import dev.tableload.report.Ledger;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spi.Format;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The public face of the ledger. */
public final class JdbcLedger implements Ledger {
    private final LedgerSchema schema;

    public JdbcLedger(LedgerSchema schema) {
        this.schema = schema;
    }

    private <T> T reading(T otherwise, Function<Rejects, T> work) {
        return schema.ifPresent(otherwise, () -> schema.with(ledger -> work.apply(ledger.rejects())));
    }

    private <T> T changing(T otherwise, Function<Rejects, T> work) {
        return schema.ifPresent(otherwise, () -> schema.inTransaction(ledger -> work.apply(ledger.rejects())));
    }

    /** For work that holds no connection. */
    private StoredSpecs specs() {
        return new StoredSpecs(id -> schema.with(ledger -> ledger.loads().find(id)));
    }

    private Loads living(Rejects rejects) {
        rejects.ledger().locks().failAbandonedLoads();
        return rejects.ledger().loads();
    }

    @Override
    public void init(List<String> users) {
        schema.init(users);
    }

    @Override
    public List<LoadRecord> loads(@Nullable String table, int limit) {
        return reading(List.of(), rejects -> living(rejects).latest(table, limit));
    }

    @Override
    public Optional<LoadRecord> findLoad(long id) {
        return reading(Optional.empty(), rejects -> living(rejects).find(id));
    }

    @Override
    public Stream<Reject> rejects(RejectQuery query) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(entries(query), Spliterator.ORDERED), false)
                .map(specs()::reject);
    }

    private Iterator<Rejects.Entry> entries(RejectQuery query) {
        return reading(Collections.emptyIterator(), rejects -> {
            RejectPages pages = new RejectPages(rejects.matching(query), false);
            return RejectPages.iterate(size -> schema.with(ledger -> pages.next(ledger.rejects(), size)));
        });
    }

    @Override
    public long count(RejectQuery query) {
        return reading(0L, rejects -> rejects.count(query));
    }

    @Override
    public List<Reason> summary(RejectQuery query) {
        return reading(List.of(), rejects -> RejectSummary.of(rejects, query));
    }

    @Override
    public Set<String> faultyFields(Reject reject) {
        return schema.ifPresent(
                Set.of(),
                () -> specs().of(reject.loadId()).source(reject.source()).headersOf(reject.problems()));
    }

    @Override
    public FixReport fix(RejectQuery query, List<Fix> fixes, boolean dryRun) {
        return changing(FixReport.NOTHING, rejects -> new Fixes(rejects, dryRun).set(query, fixes));
    }

    @Override
    public void fixRaw(long id, String raw) {
        if (changing(0, rejects -> new Fixes(rejects, false).apply(List.of(Fixes.Edit.ofText(id, raw)))) == 0) {
            throw new LoadException("there is no open reject " + id + "; \"tableload rejects list\" shows them");
        }
    }

    private Export export(RejectQuery query) {
        StoredSpecs specs = specs();
        Set<String> headers = new LinkedHashSet<>();
        reading(Map.<Long, Map<String, Long>>of(), rejects -> rejects.origins(query))
                .forEach((load, names) -> names.keySet()
                        .forEach(name ->
                                headers.addAll(specs.of(load).source(name).headers())));
        return new Export(List.copyOf(headers), entries(query), specs);
    }

    @Override
    public long export(RejectQuery query, Writer out) {
        return export(query).toCsv(out);
    }

    @Override
    public long exportWorkbook(RejectQuery query, OutputStream out) {
        return export(query)
                .toWorkbook(
                        formats().stream()
                                .filter(format -> format.name().equals("xlsx"))
                                .findFirst()
                                .orElseThrow(() -> new LoadException(
                                        "a workbook cannot be written; add loader-formats to the class path")),
                        out);
    }

    private static List<Format> formats() {
        try (Plugins plugins = new Plugins(null)) {
            return plugins.all(Format.class);
        }
    }

    @Override
    public FixReport fixFrom(Path file, FixOptions options) {
        return changing(
                        Optional.<FixReport>empty(),
                        rejects -> Optional.of(EditedExport.take(file, options, rejects, JdbcLedger::formats)))
                .orElseThrow(() -> new LoadException(schema.database().name() + " has no ledger, so " + file
                        + " was exported from another database; name that with --db"));
    }

    @Override
    public long dismiss(RejectQuery query) {
        return changing(0L, rejects -> rejects.dismiss(rejects.matching(query.withStatus(Reject.Status.OPEN))));
    }

    @Override
    public long purge(RejectQuery query, Instant before, boolean includeOpen) {
        return changing(0L, rejects -> rejects.purge(rejects.matching(query), before, includeOpen));
    }

    @Override
    public void writeReport(long loadId, Writer out) {
        LoadRecord load = findLoad(loadId).orElseThrow(() -> StoredSpecs.noLoad(loadId));
        schema.with(ledger -> {
            ReportPage.write(load, ledger.rejects(), out);
            return true;
        });
    }
}
