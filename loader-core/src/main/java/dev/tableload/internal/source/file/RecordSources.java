package dev.tableload.internal.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.WithoutFooter;
import dev.tableload.internal.source.csv.CsvSources;
import dev.tableload.internal.source.dump.DumpSource;
import dev.tableload.internal.source.fixed.FixedWidthSources;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.internal.source.json.JsonSources;
import dev.tableload.internal.source.typed.TypedSource;
import dev.tableload.internal.source.xml.XmlSource;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Opens an input in its format. */
public final class RecordSources {
    private static final Map<String, String> BUILT_IN = Map.of(
            "csv", "csv", "tsv", "tsv", "tab", "tsv", "json", "json", "geojson", "json", "jsonl", "jsonl", "ndjson",
            "jsonl", "xml", "xml", "pgcopy", "pgcopy", "mysql", "mysql");
    private static final Map<String, String> UNREAD = Map.of(
            "xls",
            "add loader-formats to the class path",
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
            Input input, Reading given, ExpectedHeaders expected, Inputs inputs, Supplier<List<Format>> formats) {
        Reading reading = hasOwnLayout(given) && isRejectsFile(input, given, inputs, formats)
                ? given.withPlainHeader(isFixedWidth(given)
                        && (!given.header() || !given.fields().isEmpty() || given.layout() != null))
                : given;
        RecordSource source = inFormat(input, reading, expected, inputs, formats);
        return reading.skipFooter() == 0 ? source : WithoutFooter.of(source, reading.skipFooter());
    }

    private static boolean isFixedWidth(Reading reading) {
        return !reading.widths().isEmpty() || reading.layout() != null;
    }

    private static boolean hasOwnLayout(Reading reading) {
        return reading.skip() != null
                || !reading.header()
                || reading.headerRows() > 1
                || reading.skipFooter() > 0
                || !reading.fields().isEmpty()
                || reading.layout() != null;
    }

    /** A rejects file has neither its source's title nor its totals, and must load with the same options all the same. */
    private static boolean isRejectsFile(Input input, Reading reading, Inputs inputs, Supplier<List<Format>> formats) {
        if (pluggedIn(input, reading, formats).isPresent()) {
            try {
                return inFormat(input, reading.withPlainHeader(false), ExpectedHeaders.ANYTHING, inputs, formats)
                        .shape()
                        .headers()
                        .contains(Shape.PROBLEM);
            } catch (LoadException e) {
                // Its own options may yet make it readable.
                return false;
            }
        }
        try (InputStream in = input.text(reading.encoding()).stream()) {
            // In JSON, the header follows the line of the opening bracket.
            return new String(in.readNBytes(1 << 18), UTF_8)
                    .lines()
                    .limit(formatName(input, reading).equals("json") ? 2 : 1)
                    .anyMatch(line -> line.contains(Shape.PROBLEM));
        } catch (IOException e) {
            throw input.failure(e);
        }
    }

    private static String formatName(Input input, Reading reading) {
        return reading.format() == null ? input.extension() : reading.format().toLowerCase(Locale.ROOT);
    }

    private static Optional<Format> pluggedIn(Input input, Reading reading, Supplier<List<Format>> formats) {
        String name = formatName(input, reading);
        return isFixedWidth(reading) || BUILT_IN.containsKey(name)
                ? Optional.empty()
                : formats.get().stream()
                        .filter(format -> format.name().equals(name)
                                || format.extensions().contains(name))
                        .findFirst();
    }

    private static RecordSource inFormat(
            Input input, Reading reading, ExpectedHeaders expected, Inputs inputs, Supplier<List<Format>> formats) {
        if (isFixedWidth(reading)) {
            return FixedWidthSources.open(input, reading, expected);
        }
        Optional<Format> plugin = pluggedIn(input, reading, formats);
        if (plugin.isPresent()) {
            Path file = inputs.plainFile(input);
            return TypedSource.open(
                    input, () -> plugin.get().open(file, reading.sheet()), plugin.get(), reading, expected);
        }
        String name = formatName(input, reading);
        if (!BUILT_IN.containsKey(name)) {
            if (UNREAD.containsKey(name)) {
                throw new LoadException(input.name() + ": ." + name + " files cannot be read; " + UNREAD.get(name));
            }
            if (reading.format() != null) {
                throw new LoadException("\"" + name + "\" is not a format; use "
                        + Stream.concat(
                                        BUILT_IN.values().stream().distinct().sorted(),
                                        formats.get().stream().map(Format::name))
                                .collect(joining(", "))
                        + ", or --widths or --layout for fixed width");
            }
        }
        String format = BUILT_IN.getOrDefault(name, "csv");
        return switch (format) {
            case "json", "jsonl" -> JsonSources.open(input, reading, expected, format.equals("jsonl"));
            case "xml" -> XmlSource.open(input, reading, expected);
            case "pgcopy", "mysql" -> DumpSource.open(input, reading, expected, format);
            default -> CsvSources.open(input, reading, expected, format.equals("tsv"));
        };
    }
}
