package dev.tableload.internal.source.fixed;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Header;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.csv.CsvSources;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.EncodingCheck;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.internal.source.text.TextSource;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Opens a fixed-width file, from widths or from a layout file. */
public final class FixedWidthSources {
    private FixedWidthSources() {}

    public static RecordSource open(Input input, Reading reading, ExpectedHeaders expected) {
        List<String> layoutNames = new ArrayList<>();
        FixedWidthSplitter splitter =
                reading.layout() == null ? ofWidths(reading) : ofLayout(reading.layout(), reading.trim(), layoutNames);
        if (splitter.starts().size() > Records.MAX_FIELDS) {
            throw Header.tooWide(input.name(), 1);
        }
        FixedWidthSplitter lenient =
                new FixedWidthSplitter(splitter.starts(), splitter.lengths(), Integer.MAX_VALUE, true);
        try (TextReader reader = new TextReader.Lines(input, reading).from(requireNonNullElse(reading.skip(), 0) + 1)) {
            List<Header.Line> lines = Header.sample(
                    input.name(), reader, lenient::splitAll, splitter.starts().size());
            Map<String, Object> settings =
                    Map.of("starts", splitter.starts(), "lengths", splitter.lengths(), "end", splitter.end());
            Header header = layoutNames.isEmpty()
                    ? Header.find(lines, reading, expected)
                    : ofNames(layoutNames, lines, reading);
            Shape shape = header.shape(
                    input.name(), reading, Set.of(), Map.of("format", "fixed", "places", settings), List.of());
            if (!layoutNames.isEmpty()) {
                shape = new Shape(shape.headers(), 0, Set.of(), Map.of(), shape.settings(), shape.notes());
            }
            if (shape.headers().size() != splitter.starts().size()) {
                throw new LoadException(
                        input.name()
                                + ": the last width has neither a name nor values; leave it out of --widths, or make it negative");
            }
            return new TextSource(
                    input.name(),
                    shape,
                    () -> new TextReader.Lines(input, reading)
                            .withoutRowCount(header.underlined())
                            .from(header.dataLine()),
                    new EncodingCheck(input.name(), reader.encoding(), reading.encoding() != null),
                    splitter,
                    Set::of,
                    new FixedWidthReturn(shape.headers(), splitter, reader.encoding(), reader.isMarked()));
        }
    }

    /** A layout has the names, so a line is a header only if it repeats them, as far as they fit. */
    private static Header ofNames(List<String> names, List<Header.Line> lines, Reading reading) {
        boolean repeats = reading.header()
                && !lines.isEmpty()
                && IntStream.range(0, names.size())
                                        .filter(i -> {
                                            String text = lines.get(0).texts().get(i);
                                            return text.length()
                                                            >= Math.min(
                                                                    3,
                                                                    names.get(i).length())
                                                    && Names.fold(names.get(i)).startsWith(Names.fold(text));
                                        })
                                        .count()
                                * 2
                        > names.size();
        long first = lines.isEmpty() ? 1 : lines.get(0).number();
        return new Header(names, 0, repeats ? first : 0, repeats ? first + 1 : first, 0, false, false, null);
    }

    private static FixedWidthSplitter ofWidths(Reading reading) {
        List<Integer> starts = new ArrayList<>();
        long at = 0;
        for (int width : reading.widths()) {
            if (width > 0) {
                starts.add((int) at);
            }
            at += Math.abs((long) width);
        }
        if (at > Records.MAX_BYTES) {
            throw Records.tooLarge("--widths", 1);
        }
        return new FixedWidthSplitter(
                starts, reading.widths().stream().filter(width -> width > 0).toList(), (int) at, reading.trim());
    }

    /** Starts count from 0 if one of them is 0, else from 1. */
    private static FixedWidthSplitter ofLayout(Path file, boolean trim, List<String> names) {
        List<String> columns = List.of("column", "start", "length");
        RecordSource layout = CsvSources.own(file, columns);
        int[] fields = columns.stream()
                .mapToInt(column -> Names.find(column, layout.shape().headers()))
                .toArray();
        if (Arrays.stream(fields).anyMatch(field -> field < 0)) {
            throw new LoadException(file + ": a layout needs the header column,start,length");
        }
        List<Integer> starts = new ArrayList<>();
        List<Integer> lengths = new ArrayList<>();
        layout.scan(records -> {
            for (int row = 0; row < records.count; row++) {
                List<String> texts = records.texts(row);
                if (records.widths[row] != layout.shape().headers().size()
                        || !texts.get(fields[1]).matches("\\d{1,7}")
                        || !texts.get(fields[2]).matches("0*[1-9]\\d{0,6}")
                        || names.contains(texts.get(fields[0]))) {
                    throw new LoadException(file + ":" + records.lines[row]
                            + ": expected a new column's name, its start and a length above 0");
                }
                names.add(texts.get(fields[0]));
                starts.add(Integer.parseInt(texts.get(fields[1])));
                lengths.add(Integer.parseInt(texts.get(fields[2])));
            }
            return true;
        });
        if (names.isEmpty()) {
            throw new LoadException(file + ": the layout has no column");
        }
        int base = starts.contains(0) ? 0 : 1;
        return new FixedWidthSplitter(
                starts.stream().map(start -> start - base).toList(), lengths, Integer.MAX_VALUE, trim);
    }
}
