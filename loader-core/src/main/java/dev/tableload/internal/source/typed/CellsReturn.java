package dev.tableload.internal.source.typed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvReader;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.text.TextOutput;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rejects whose values came as cells, and so have no text of their own.
 *
 * @param format what writes them; null for CSV
 */
public record CellsReturn(
        List<String> headers,
        @Nullable Format format,
        @Nullable String sheet) implements ReturnFormat {
    @Override
    public String extension() {
        return format == null ? "csv" : format.extensions().get(0);
    }

    @Override
    public ReturnFormat forExtension(String extension) {
        return extension.equals("csv") ? new CellsReturn(headers, null, null) : this;
    }

    @Override
    public void write(Iterable<StoredReject> rejects, boolean decimalComma, OutputStream out) throws IOException {
        List<String> written = ReturnFormat.headers(headers);
        try (Format.Output rows = format == null
                ? csv(out, written)
                : format.create(out, requireNonNullElse(sheet, "Rejects"), written, Set.of())) {
            for (StoredReject reject : rejects) {
                List<@Nullable Object> values = values(reject, decimalComma);
                values.add(ReturnFormat.problem(reject));
                rows.add(values, Set.of());
            }
        }
    }

    /** A row with cells beyond the header has only its line of CSV. */
    private List<@Nullable Object> values(StoredReject reject, boolean decimalComma) {
        if (reject.fields() == null) {
            return new ArrayList<>(
                    CsvReader.builder().ofSingleCsvRecord(reject.raw()).getFields());
        }
        Map<String, @Nullable Object> fields = Json.members(reject.fields());
        List<@Nullable Object> values = new ArrayList<>();
        headers.stream()
                .filter(header -> !header.equals(Shape.PROBLEM))
                .map(fields::get)
                .forEach(value -> {
                    boolean number = value instanceof Json.Literal literal
                            && literal.text().matches("-?\\d+(\\.\\d+)?");
                    String text = Objects.toString(value, null);
                    values.add(
                            text == null || !number
                                    ? text
                                    : decimalComma ? text.replace('.', ',') : new BigDecimal(text));
                });
        return values;
    }

    private static Format.Output csv(OutputStream out, List<String> headers) throws IOException {
        TextOutput text = TextOutput.start(out, UTF_8, false);
        Format.Output rows = new Format.Output() {
            @Override
            public void add(List<? extends @Nullable Object> values, Set<Integer> faulty) throws IOException {
                text.line(values.stream()
                        .map(value ->
                                value == null ? "" : value.equals("") ? "\"\"" : TypedSource.csv(Values.text(value)))
                        .collect(joining(",")));
            }

            @Override
            public void close() {}
        };
        rows.add(
                headers.stream()
                        .<@Nullable Object>map(header -> header.isEmpty() ? null : header)
                        .toList(),
                Set.of());
        return rows;
    }
}
