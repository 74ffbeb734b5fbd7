package dev.tableload.internal.ledger.sheet;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.text.FileErrors;
import dev.tableload.internal.text.Values;
import dev.tableload.report.SpreadsheetText;
import dev.tableload.row.Problem;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rejects as rows for a spreadsheet. The text goes only where there are no fields, so that a record has just one place to be edited. */
public final class Export {
    static final String ID = "#id";
    static final String RAW = "#raw";
    static final String STAMP = "#stamp";
    static final String DISMISS = "#dismiss";
    static final String NOTE = "#note";
    static final List<String> OWN = List.of(ID, "#line", "#problem", RAW, STAMP, DISMISS, NOTE);
    static final String SHEET = "Rejects";

    /** A spreadsheet's cell holds 32,767 characters, and one of ours may take two. */
    private static final int LONGEST = 16_000;

    private final List<String> headers;
    private final Iterator<Rejects.Entry> entries;
    private final StoredSpecs specs;

    public Export(List<String> headers, Iterator<Rejects.Entry> entries, StoredSpecs specs) {
        this.headers = headers;
        this.entries = entries;
        this.specs = specs;
    }

    /** Gives the number of rejects. */
    public long toCsv(Writer out) {
        try {
            // Without a byte-order mark, Excel would take the file for a local encoding.
            out.write('\uFEFF');
            CsvWriter csv = CsvWriter.builder().build(out);
            csv.writeRecord(headerRow(SpreadsheetText::protect));
            long count = 0;
            for (; entries.hasNext(); count++) {
                csv.writeRecord(cells(entries.next(), text -> text).stream()
                        .map(SpreadsheetText::protect)
                        .toList());
            }
            csv.flush();
            return count;
        } catch (IOException e) {
            throw FileErrors.of("the export", e);
        }
    }

    public long toWorkbook(Format workbooks, OutputStream out) {
        try (Format.Output sheet = workbooks.create(
                out,
                SHEET,
                headerRow(header -> header.startsWith("'") ? "'" + header : header),
                Set.of(OWN.indexOf(STAMP)))) {
            long count = 0;
            for (; entries.hasNext(); count++) {
                Rejects.Entry entry = entries.next();
                Set<Integer> faulty = entry.stored().fields() == null
                        ? Set.of(OWN.indexOf(RAW))
                        : specs.sourceOf(entry).headersOf(entry.stored().problems()).stream()
                                .map(header -> OWN.size() + headers.indexOf(header))
                                .collect(Collectors.toSet());
                sheet.add(cells(entry, Export::fitted), faulty);
            }
            return count;
        } catch (IOException e) {
            throw FileErrors.of("the export", e);
        }
    }

    /** As much of a value as a workbook's cell shows. */
    static String fitted(String text) {
        return Values.cut(text, LONGEST);
    }

    private List<String> headerRow(UnaryOperator<String> protect) {
        return Stream.concat(
                        OWN.stream(),
                        headers.stream().map(header -> OWN.contains(header) ? "'" + header : protect.apply(header)))
                .toList();
    }

    private List<@Nullable String> cells(Rejects.Entry entry, UnaryOperator<String> fit) {
        StoredReject reject = entry.stored();
        Function<@Nullable String, @Nullable String> shown = text -> text == null ? null : fit.apply(text);
        String raw = shown.apply(reject.fields() == null ? reject.raw() : null);
        String note = shown.apply(entry.history().note());
        StringBuilder stamp = new StringBuilder(Stamp.hash(RAW, raw)).append(Stamp.hash(NOTE, note));
        List<@Nullable String> cells = new ArrayList<>(Arrays.asList(
                String.valueOf(reject.id()),
                String.valueOf(reject.line()),
                fit.apply(reject.problems().stream().map(Problem::toString).collect(joining(" | "))),
                raw,
                null,
                null,
                note));
        Map<String, @Nullable String> fields = entry.texts();
        for (String header : headers) {
            cells.add(shown.apply(fields.get(header)));
            stamp.append(Stamp.hash(header, cells.get(cells.size() - 1)));
        }
        cells.set(OWN.indexOf(STAMP), stamp.toString());
        return cells;
    }
}
