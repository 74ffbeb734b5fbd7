package dev.tableload.internal.ledger.report;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Reject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A report's rejects as the template takes them: a table for each set of headers, with a cell for each field. */
final class ExampleTables {
    private static final int LONGEST = 300;

    private ExampleTables() {}

    static List<Map<String, Object>> of(Collection<Rejects.Entry> examples, StoredSpecs specs) {
        Map<List<String>, List<Map<String, Object>>> tables = new LinkedHashMap<>();
        for (Rejects.Entry entry : examples) {
            StoredSpec.SourceSpec source = specs.sourceOf(entry);
            tables.computeIfAbsent(source.headers(), headers -> new ArrayList<>())
                    .add(row(entry, source));
        }
        return tables.entrySet().stream()
                .map(table -> Map.<String, Object>of("headers", table.getKey(), "rows", table.getValue()))
                .toList();
    }

    private static Map<String, Object> row(Rejects.Entry entry, StoredSpec.SourceSpec source) {
        StoredReject reject = entry.stored();
        Set<String> faulty = source.headersOf(reject.problems());
        Map<String, @Nullable String> fields = entry.texts();
        List<Map<String, Object>> cells = reject.fields() == null
                ? List.of(cell(reject.raw(), true, source.headers().size()))
                : source.headers().stream()
                        .map(header -> cell(requireNonNullElse(fields.get(header), ""), faulty.contains(header), 1))
                        .toList();
        boolean waits = entry.status() == Reject.Status.OPEN && entry.history().isEdited();
        return Map.of(
                "id",
                reject.id(),
                "line",
                reject.line(),
                "status",
                waits ? "fixed" : entry.status(),
                "cells",
                cells,
                "replay",
                Objects.toString(entry.history().retriedBy(), ""),
                "problems",
                reject.problems().stream()
                        .map(problem -> problem + " (" + problem.code() + ")")
                        .toList());
    }

    private static Map<String, Object> cell(String text, boolean bad, int span) {
        return Map.of("text", Values.cut(text, LONGEST), "bad", bad, "span", span);
    }
}
