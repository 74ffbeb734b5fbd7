package dev.tableload.internal.read;

import static java.util.stream.Collectors.joining;

import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Reading;
import dev.tableload.spi.Format;
import java.nio.file.Path;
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
            Input input, Reading reading, Wanted wanted, Inputs inputs, Supplier<List<Format>> formats) {
        RecordSource source = inFormat(input, reading, wanted, inputs, formats);
        return reading.skipFooter() == 0 ? source : WithoutFooter.of(source, reading.skipFooter());
    }

    private static RecordSource inFormat(
            Input input, Reading reading, Wanted wanted, Inputs inputs, Supplier<List<Format>> formats) {
        if (!reading.widths().isEmpty() || reading.layout() != null) {
            return FixedWidthSources.open(input, reading, wanted);
        }
        String name =
                reading.format() == null ? input.extension() : reading.format().toLowerCase(Locale.ROOT);
        if (!BUILT_IN.containsKey(name)) {
            for (Format format : formats.get()) {
                if (format.name().equals(name) || format.extensions().contains(name)) {
                    return TypedSource.open(input, inputs.plainFile(input), format, reading, wanted);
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
                ? JsonSources.open(input, reading, wanted, format.equals("jsonl"))
                : CsvSources.open(input, reading, wanted, format.equals("tsv"));
    }

    /** A CSV file that the loader itself reads, such as a layout or an edited export. */
    public static RecordSource csv(Path file, List<String> headers, boolean trim) {
        return CsvSources.open(
                new Input(file.toString(), file, null),
                LoadSpec.from(file).trim(trim).build().reading(),
                new Wanted(headers, headers),
                false);
    }
}
