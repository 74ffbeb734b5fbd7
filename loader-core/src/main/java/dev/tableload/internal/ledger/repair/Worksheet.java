package dev.tableload.internal.ledger.repair;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.csv.CsvSources;
import dev.tableload.internal.text.FileErrors;
import dev.tableload.internal.text.Json;
import dev.tableload.report.RejectQuery;
import dev.tableload.report.SpreadsheetText;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rejects as a CSV file for editing in a spreadsheet, and the way back. */
public final class Worksheet {
    private static final String ID = "#id";
    private static final String RAW = "#raw";
    private static final String STAMP = "#stamp";
    private static final List<String> OWN = List.of(ID, "#line", "#problem", RAW, STAMP);

    private Worksheet() {}

    /** The text goes only where there are no fields, so that each record has just one place to be edited. */
    public static long write(List<String> headers, Iterator<Reject> rejects, Writer out) {
        long count = 0;
        try {
            // Without a byte-order mark, Excel would take the file for a local encoding.
            out.write('\uFEFF');
            CsvWriter csv = CsvWriter.builder().build(out);
            csv.writeRecord(Stream.concat(OWN.stream(), headers.stream().map(Worksheet::headerCell))
                    .toList());
            for (; rejects.hasNext(); count++) {
                Reject reject = rejects.next();
                Map<String, @Nullable String> fields = requireNonNullElse(reject.fields(), new HashMap<>());
                List<String> cells = new ArrayList<>(List.of(
                        String.valueOf(reject.id()),
                        String.valueOf(reject.line()),
                        SpreadsheetText.protect(reject.problem().toString()),
                        reject.fields() == null ? SpreadsheetText.protect(reject.raw()) : "",
                        Stamp.hash(RAW, reject.fields() == null ? reject.raw() : null)
                                + headers.stream()
                                        .map(header -> Stamp.hash(header, fields.get(header)))
                                        .collect(joining())));
                headers.forEach(header -> cells.add(SpreadsheetText.protect(fields.get(header))));
                csv.writeRecord(cells);
            }
            csv.flush();
        } catch (IOException e) {
            throw FileErrors.of("the export", e);
        }
        return count;
    }

    private static String headerCell(String header) {
        return OWN.contains(header) ? "'" + header : SpreadsheetText.protect(header);
    }

    public static long read(Path file, Rejects rejects, Function<Rejects.Entry, StoredSpec.SourceSpec> sources) {
        RecordSource sheet = CsvSources.own(file, OWN, false);
        List<String> columns = sheet.shape().headers();
        if (!columns.contains(ID)) {
            throw new LoadException(file + " has no " + ID + " column; edit a file that \"rejects export\" wrote");
        }
        long[] changed = {0};
        sheet.scan(records -> {
            Map<Long, Integer> rows = new LinkedHashMap<>();
            for (int row = 0; row < records.count; row++) {
                String place = file + ":" + records.lines[row] + ": ";
                if (records.widths[row] != columns.size()) {
                    throw new LoadException(place + "the row does not have the " + columns.size()
                            + " fields of the header; nothing was changed");
                }
                String id = records.texts(row).get(columns.indexOf(ID));
                if (!id.matches("\\d{1,18}") || rows.put(Long.valueOf(id), row) != null) {
                    throw new LoadException(
                            place + "\"" + id + "\" is not a reject's id, or is repeated; nothing was changed");
                }
            }
            for (List<Long> ids : Rejects.chunks(List.copyOf(rows.keySet()))) {
                rejects.forEachPage(
                        rejects.matching(RejectQuery.all().withIds(ids)),
                        page -> changed[0] += new Fixes(rejects)
                                .apply(page.stream()
                                        .flatMap(entry -> {
                                            int row = requireNonNull(
                                                    rows.remove(entry.stored().id()));
                                            return edit(
                                                    entry,
                                                    columns,
                                                    records.texts(row),
                                                    file + ":" + records.lines[row] + ": reject "
                                                            + entry.stored().id(),
                                                    sources)
                                                    .stream();
                                        })
                                        .toList()));
            }
            rows.forEach((id, row) -> {
                throw new LoadException(
                        file + ":" + records.lines[row] + ": there is no reject " + id + "; nothing was changed");
            });
            return true;
        });
        return changed[0];
    }

    private static Optional<Fixes.Edit> edit(
            Rejects.Entry entry,
            List<String> columns,
            List<String> cells,
            String place,
            Function<Rejects.Entry, StoredSpec.SourceSpec> sources) {
        StoredReject reject = entry.stored();
        Map<String, @Nullable Object> fields =
                reject.fields() == null ? new LinkedHashMap<>() : Json.members(reject.fields());
        String stampText = columns.contains(STAMP) ? cells.get(columns.indexOf(STAMP)) : "";
        Stamp stamp = stampText.isBlank() ? null : Stamp.parse(stampText);
        boolean edited = false;
        boolean retyped = false;
        boolean overtaken = false;
        String raw = null;
        for (int i = 0; i < columns.size(); i++) {
            boolean isRaw = columns.get(i).equals(RAW);
            String header = requireNonNull(SpreadsheetText.restore(columns.get(i)));
            String value = SpreadsheetText.restore(cells.get(i));
            String now = isRaw
                    ? (reject.fields() == null ? reject.raw() : null)
                    : Objects.toString(fields.get(header), null);
            if ((OWN.contains(columns.get(i)) && !isRaw) || Objects.equals(value, now)) {
                continue;
            }
            overtaken |= stamp != null && !stamp.had(header, now);
            // Without a stamp, a cell that still holds the faulty value is at least known not to be an edit.
            if (stamp != null
                    ? stamp.had(header, value)
                    : value != null
                            && reject.problems().stream()
                                    .anyMatch(problem -> value.equals(problem.value())
                                            && problem.column() != null
                                            && sources.apply(entry)
                                                    .headerOfColumn(problem.column())
                                                    .equals(Optional.of(header)))) {
                continue;
            }
            if (!isRaw) {
                Fixes.put(fields, sources.apply(entry).header(header, place), value);
                edited = true;
            } else if (value != null && !value.equals(reject.raw())) {
                raw = value;
                retyped = true;
            }
        }
        if ((edited || retyped) && overtaken && entry.status() == Reject.Status.OPEN) {
            throw new LoadException(place
                    + " has changed since the export; export it again, and repeat the edit there. Nothing was changed");
        }
        if (edited && retyped) {
            throw new LoadException(place + " has both its text and its fields edited; keep one of the two");
        }
        if ((edited || retyped) && entry.status() != Reject.Status.OPEN) {
            throw new LoadException(place + " is " + entry.status() + " already; take its row out, or export again");
        }
        return edited || retyped
                ? Optional.of(new Fixes.Edit(reject.id(), edited ? fields : null, raw))
                : Optional.empty();
    }
}
