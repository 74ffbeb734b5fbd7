package dev.tableload.internal.source.file;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.WithoutFooter;
import dev.tableload.internal.source.csv.CsvSources;
import dev.tableload.internal.source.fixed.FixedWidthSources;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.internal.source.json.JsonSources;
import dev.tableload.internal.source.typed.TypedSource;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import dev.tableload.spi.Format;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Opens an input in its format. */
public final class RecordSources {
    private static final Map<String, String> BUILT_IN = Map.of(
            "csv", "csv", "tsv", "tsv", "tab", "tsv", "json", "json", "geojson", "json", "jsonl", "jsonl", "ndjson",
            "jsonl");
    private static final Map<String, String> UNREAD = Map.of(
            "xls",
            "save it as .xlsx or CSV",
            "ods",
            "save it as .xlsx or CSV",
            "xlsb",
            "save it as .xlsx or CSV",
            "xlsx",
            "add loader-formats to the class path",
            "parquet",
            "add loader-formats to the class path");

    private RecordSources() {}

    public static RecordSource open(
            Input input, Reading reading, ExpectedHeaders expected, Inputs inputs, Supplier<List<Format>> formats) {
        RecordSource source = inFormat(input, reading, expected, inputs, formats);
        return reading.skipFooter() == 0 ? source : WithoutFooter.of(source, reading.skipFooter());
    }

    private static RecordSource inFormat(
            Input input, Reading reading, ExpectedHeaders expected, Inputs inputs, Supplier<List<Format>> formats) {
        if (!reading.widths().isEmpty() || reading.layout() != null) {
            return FixedWidthSources.open(input, reading, expected);
        }
        String name =
                reading.format() == null ? input.extension() : reading.format().toLowerCase(Locale.ROOT);
        if (!BUILT_IN.containsKey(name)) {
            for (Format format : formats.get()) {
                if (format.name().equals(name) || format.extensions().contains(name)) {
                    return TypedSource.open(input, inputs.plainFile(input), format, reading, expected);
                }
            }
            if (UNREAD.containsKey(name)) {
                throw new LoadException(input.name() + ": ." + name + " files cannot be read; " + UNREAD.get(name));
            }
            if (reading.format() != null) {
                throw new LoadException("\"" + name + "\" is not a format; use "
                        + Stream.concat(
                                        Stream.of("csv", "tsv", "json", "jsonl"),
                                        formats.get().stream().map(Format::name))
                                .collect(joining(", "))
                        + ", or --widths or --layout for fixed width");
            }
        }
        String format = BUILT_IN.getOrDefault(name, "csv");
        return format.startsWith("json")
                ? JsonSources.open(input, reading, expected, format.equals("jsonl"))
                : CsvSources.open(input, reading, expected, format.equals("tsv"));
    }
}
