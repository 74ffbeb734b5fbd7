package dev.tableload.internal.ledger;

import dev.tableload.internal.ledger.repair.Fixes;
import dev.tableload.internal.ledger.repair.Worksheet;
import dev.tableload.internal.ledger.report.ReportPage;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.ledger.store.Loads;
import dev.tableload.internal.ledger.store.RejectPages;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.text.Json;
import dev.tableload.report.Ledger;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** The public face of the ledger. */
public final class JdbcLedger implements Ledger {
    private final LedgerSchema schema;

    public JdbcLedger(LedgerSchema schema) {
        this.schema = schema;
    }

    private <T> T reading(T otherwise, Function<Rejects, T> work) {
        return schema.ifPresent(otherwise, () -> schema.with(ledger -> work.apply(ledger.rejects())));
    }

    private long changing(ToLongFunction<Rejects> work) {
        return schema.ifPresent(0L, () -> schema.inTransaction(ledger -> work.applyAsLong(ledger.rejects())));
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
        Optional<RejectPages> pages =
                reading(Optional.empty(), rejects -> Optional.of(new RejectPages(rejects.matching(query), false)));
        if (pages.isEmpty()) {
            return Stream.empty();
        }
        Iterator<Rejects.Entry> entries =
                RejectPages.iterate(size -> schema.with(ledger -> pages.get().next(ledger.rejects(), size)));
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(entries, Spliterator.ORDERED), false)
                .map(JdbcLedger::reject);
    }

    private static Reject reject(Rejects.Entry entry) {
        try {
            return entry.reject();
        } catch (JacksonException e) {
            throw new LoadException(
                    "reject " + entry.stored().id() + ": its fields are not valid JSON: " + Json.finding(e)
                            + "; mend them with SQL",
                    e);
        }
    }

    @Override
    public List<Reason> summary(RejectQuery query) {
        return reading(List.of(), rejects -> rejects.summary(query));
    }

    @Override
    public Set<String> faultyFields(Reject reject) {
        return reading(Set.of(), rejects -> {
            StoredSpec.SourceSpec source = spec(rejects, reject.loadId()).source(reject.source());
            return reject.problems().stream()
                    .map(Problem::column)
                    .filter(Objects::nonNull)
                    .flatMap(names -> Stream.concat(Stream.of(names), Arrays.stream(names.split(", ", -1))))
                    .flatMap(column -> source.headerOfColumn(column).stream())
                    .collect(Collectors.toSet());
        });
    }

    private StoredSpec spec(Rejects rejects, long load) {
        return new StoredSpec(rejects.ledger().loads().find(load).orElseThrow(() -> noLoad(load)));
    }

    static LoadException noLoad(long id) {
        return new LoadException("there is no load " + id + "; \"tableload loads\" lists them");
    }

    private Function<Rejects.Entry, StoredSpec.SourceSpec> sources(Rejects rejects) {
        Map<Long, StoredSpec> specs = new HashMap<>();
        return entry -> specs.computeIfAbsent(entry.loadId(), load -> spec(rejects, load))
                .source(entry.stored().source());
    }

    @Override
    public long fix(RejectQuery query, Map<String, @Nullable String> values) {
        return changing(rejects -> new Fixes(rejects).set(query, values, sources(rejects)));
    }

    @Override
    public void fixRaw(long id, String raw) {
        if (changing(rejects -> new Fixes(rejects).apply(List.of(new Fixes.Edit(id, null, raw)))) == 0) {
            throw new LoadException("there is no open reject " + id + "; \"tableload rejects list\" shows them");
        }
    }

    @Override
    public long export(RejectQuery query, Writer out) {
        Set<String> headers = new LinkedHashSet<>();
        reading(false, rejects -> {
            rejects.origins(query).forEach((load, names) -> {
                StoredSpec spec = spec(rejects, load);
                names.keySet().forEach(name -> headers.addAll(spec.source(name).headers()));
            });
            return true;
        });
        return Worksheet.write(List.copyOf(headers), rejects(query).iterator(), out);
    }

    @Override
    public long fixFrom(Path file) {
        return changing(rejects -> Worksheet.read(file, rejects, sources(rejects)));
    }

    @Override
    public long dismiss(RejectQuery query) {
        return changing(rejects -> rejects.dismiss(rejects.matching(query.withStatus(Reject.Status.OPEN))));
    }

    @Override
    public long purge(RejectQuery query, Instant before, boolean includeOpen) {
        return changing(rejects -> rejects.purge(rejects.matching(query), before, includeOpen));
    }

    @Override
    public void writeReport(long loadId, Writer out) {
        LoadRecord load = findLoad(loadId).orElseThrow(() -> noLoad(loadId));
        schema.with(ledger -> {
            ReportPage.write(load, ledger.rejects(), out);
            return true;
        });
    }
}
