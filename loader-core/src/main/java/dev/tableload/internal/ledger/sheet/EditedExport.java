package dev.tableload.internal.ledger.sheet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.ledger.repair.Fixes;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.Selection;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.file.RecordSources;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.report.FixOptions;
import dev.tableload.report.FixReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spi.Format;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes the edits from an export back into the ledger, inside the caller's transaction. */
public final class EditedExport {
    private final Rejects rejects;
    private final FixOptions options;
    private final StoredSpecs specs;
    private final Fixes fixes;

    /** The edits to cells that had no problem, of columns that were not accepted. */
    private final Fixes unasked;

    private final Set<String> added = new LinkedHashSet<>();
    private final Set<String> fields = new HashSet<>();
    private final Set<Long> seen = new HashSet<>();
    private long dismissed;
    private long noted;

    private EditedExport(Rejects rejects, FixOptions options) {
        this.rejects = rejects;
        this.options = options;
        this.specs = new StoredSpecs(rejects.ledger());
        this.fixes = new Fixes(rejects, options.dryRun());
        this.unasked = new Fixes(rejects, true);
    }

    public static FixReport take(Path file, FixOptions options, Rejects rejects, Supplier<List<Format>> formats) {
        try (Inputs inputs = new Inputs()) {
            RecordSource sheet = open(file, options, inputs, formats);
            if (!sheet.shape().headers().contains(Export.ID)) {
                throw new LoadException(
                        file + " has no " + Export.ID + " column; edit a file that \"rejects export\" wrote");
            }
            EditedExport export = new EditedExport(rejects, options);
            sheet.scan(records -> {
                Rejects.chunks(IntStream.range(0, records.count).boxed().toList())
                        .forEach(rows -> export.take(rows.stream()
                                .map(row -> SheetRow.of(sheet, records, row))
                                .toList()));
                return true;
            });
            return export.report(file);
        }
    }

    /** A colleague may have added sheets, or renamed the only one. */
    private static RecordSource open(Path file, FixOptions options, Inputs inputs, Supplier<List<Format>> formats) {
        LoadSpec.Builder settings = LoadSpec.from(file).trim(false).quote('"');
        Optional.ofNullable(options.encoding()).ifPresent(settings::encoding);
        Function<LoadSpec.Builder, RecordSource> open = given -> RecordSources.open(
                new Input(file.toString(), file, null),
                given.build().reading(),
                new ExpectedHeaders(Export.OWN, Export.OWN),
                inputs,
                formats);
        try {
            return open.apply(settings);
        } catch (LoadException e) {
            if (!e.finding().contains("--sheet")) {
                throw e;
            }
            return open.apply(settings.sheet(Export.SHEET));
        }
    }

    private void take(List<SheetRow> some) {
        Map<Long, SheetRow> rows = new LinkedHashMap<>();
        for (SheetRow row : some) {
            if (!seen.add(row.id())) {
                throw new LoadException(
                        row.place() + ": reject " + row.id() + " has a row already; keep one. Nothing was changed");
            }
            rows.put(row.id(), row);
        }
        rejects.forEachPage(rejects.matching(RejectQuery.all().withIds(List.copyOf(rows.keySet()))), page -> {
            List<Fixes.Edit> edits = new ArrayList<>();
            List<Long> unwanted = new ArrayList<>();
            Map<Long, @Nullable String> notes = new HashMap<>();
            for (Rejects.Entry entry : page) {
                SheetRow row = requireNonNull(rows.remove(entry.stored().id()));
                RowEdits found = new RowEdits(row, entry, specs.sourceOf(entry));
                added.addAll(found.addedColumns());
                fields.addAll(specs.sourceOf(entry).headers());
                edit(found, entry).ifPresent(edits::add);
                if (found.dismisses()) {
                    unwanted.add(row.id());
                }
                found.note().ifPresent(note -> notes.put(row.id(), note.isEmpty() ? null : note));
            }
            fixes.apply(edits);
            dismissed += options.dryRun() || unwanted.isEmpty()
                    ? unwanted.size()
                    : rejects.dismiss(Selection.ALL.in("id", unwanted));
            noted += notes.size();
            rejects.note(options.dryRun() ? Map.of() : notes);
        });
        rows.forEach((id, row) -> {
            throw new LoadException(row.place() + ": there is no reject " + id
                    + "; check --db, or take the row out. Nothing was changed");
        });
    }

    private Optional<Fixes.Edit> edit(RowEdits found, Rejects.Entry entry) {
        if (found.text() != null) {
            fixes.count(Export.RAW, entry.stored().raw(), found.text());
            return Optional.of(Fixes.Edit.ofText(entry.stored().id(), requireNonNull(found.text())));
        }
        if (found.values().isEmpty()) {
            return Optional.empty();
        }
        StoredSpec.SourceSpec source = specs.sourceOf(entry);
        List<Problem> problems = entry.stored().problems();
        boolean anyCell =
                problems.stream().anyMatch(problem -> source.headersOf(problem).isEmpty());
        Set<String> faulty = source.headersOf(problems);
        Map<String, @Nullable Object> values = entry.values();
        found.values().forEach((header, value) -> {
            if (!anyCell && !faulty.contains(header) && !isAccepted(header, source)) {
                unasked.count(header, values.get(header), value);
            }
            values.put(header, value);
        });
        return fixes.edit(entry, values);
    }

    private boolean isAccepted(String header, StoredSpec.SourceSpec source) {
        return options.accepted().stream()
                .anyMatch(name ->
                        name.equals(header) || source.headerOfColumn(name).equals(Optional.of(header)));
    }

    private FixReport report(Path file) {
        if (!unasked.changes().isEmpty()) {
            throw new LoadException(
                    file + " has edits to cells that had no problem, which a spreadsheet may have made unasked:\n"
                            + unasked.changes().stream()
                                    .map(field -> "  " + field.header() + ": " + Values.count(field.count(), "cell")
                                            + ", such as " + quoted(field.from()) + " to " + quoted(field.to()) + "\n")
                                    .collect(joining())
                            + "Give"
                            + unasked.changes().stream()
                                    .map(field -> " --accept " + Names.typed(field.header()))
                                    .collect(joining())
                            + " to take them, or delete such a column from the file to leave it as it was. Nothing was changed");
        }
        added.removeAll(fields);
        return new FixReport(fixes.changed(), dismissed, noted, fixes.changes(), List.copyOf(added));
    }

    private static String quoted(@Nullable String value) {
        return value == null ? "nothing" : '"' + Values.cut(value, 60) + '"';
    }
}
