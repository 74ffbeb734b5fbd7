package dev.tableload.internal.source.json;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Header;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.Splitter;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.EncodingCheck;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.internal.source.text.TextSource;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Opens a JSON file, and finds its keys or its header. */
public final class JsonSources {
    /** In the ledger, the format of a source whose records are arrays. */
    public static final String OF_ARRAYS = "json-arrays";

    private static final int SAMPLE = 200;

    private JsonSources() {}

    public static RecordSource open(Input input, Reading reading, ExpectedHeaders expected, boolean lines) {
        JsonLayout layout = JsonLayout.of(input, reading, expected, lines);
        if (layout == JsonLayout.ARRAYS || layout == JsonLayout.NESTED_ARRAYS) {
            return ofArrays(input, reading, expected, layout == JsonLayout.ARRAYS);
        }
        Supplier<TextReader> readers = () -> layout == JsonLayout.LINES
                ? new TextReader.Lines(input, reading).from(requireNonNullElse(reading.skip(), 0) + 1)
                : new JsonReader(input, reading, false, 0);
        try (TextReader reader = readers.get()) {
            List<String> pointers = expected.names().stream()
                    .filter(name -> name.startsWith("/"))
                    .distinct()
                    .toList();
            Set<String> headers = keys(input.name(), reader, expected, pointers);
            headers.addAll(pointers);
            Shape shape = new Shape(
                    List.copyOf(headers), 0, Set.of(Shape.Trait.SPARSE), Map.of(), Map.of("format", "json"), List.of());
            JsonSplitter splitter = new JsonSplitter(shape.headers(), true, true);
            return new TextSource(
                    input.name(),
                    shape,
                    readers::get,
                    new EncodingCheck(input.name(), reader.encoding(), reading.encoding() != null),
                    splitter,
                    splitter::lateKeys,
                    new JsonReturn(
                            layout == JsonLayout.LINES ? null : requireNonNullElse(reading.records(), ""),
                            List.of(),
                            reader.encoding(),
                            reader.isMarked()));
        }
    }

    /** The header is found as in delimited text. Many records may share a line, so here they are known by their number. */
    private static RecordSource ofArrays(Input input, Reading reading, ExpectedHeaders expected, boolean inSequence) {
        int skip = requireNonNullElse(reading.skip(), 0);
        Splitter splitter = new JsonArraySplitter();
        try (TextReader reader = new JsonReader(input, reading, inSequence, skip)) {
            List<Header.Line> sample = Header.sample(input.name(), reader, splitter::splitAll, 0);
            Header header = Header.find(
                    IntStream.range(0, sample.size())
                            .mapToObj(i ->
                                    new Header.Line(skip + i + 1L, sample.get(i).texts(), false))
                            .toList(),
                    reading,
                    expected);
            Shape shape = header.unquoted()
                    .shape(input.name(), reading, Set.of(Shape.Trait.CELLS), Map.of("format", OF_ARRAYS), List.of());
            return new TextSource(
                    input.name(),
                    shape,
                    () -> new JsonReader(input, reading, inSequence, header.dataLine() - 1),
                    new EncodingCheck(input.name(), reader.encoding(), reading.encoding() != null),
                    splitter,
                    Set::of,
                    new JsonReturn(
                            requireNonNullElse(reading.records(), ""),
                            ReturnFormat.headers(shape.headers()),
                            reader.encoding(),
                            reader.isMarked()));
        }
    }

    /** Reads on until every column has its key, because a key may first appear in the last record. */
    private static Set<String> keys(
            String source, RecordReader reader, ExpectedHeaders expected, List<String> pointers) {
        Set<String> keys = new LinkedHashSet<>();
        Set<String> unseen = new HashSet<>();
        expected.names().stream().filter(name -> !name.startsWith("/")).forEach(name -> unseen.add(Names.fold(name)));
        Map<String, String> spellings = new HashMap<>();
        Records records = new Records(0);
        Set<String> unfound = new TreeSet<>(pointers);
        for (boolean first = true;
                (first || expected.names().isEmpty() || !unseen.isEmpty() || !unfound.isEmpty())
                        && reader.fill(records, first ? SAMPLE : 10_000, 1 << 18);
                first = false) {
            for (int row = 0; row < records.count; row++) {
                List<String> own = keysOf(records, row, unfound);
                for (String key : keys.containsAll(own) ? List.<String>of() : own) {
                    // Another record's spelling of a key is the same field, unless both stand in one record.
                    String earlier = spellings.putIfAbsent(Names.fold(key), key);
                    if (earlier == null
                            || own.contains(earlier)
                            || expected.names().containsAll(List.of(key, earlier))) {
                        keys.add(key);
                    }
                    unseen.remove(Names.fold(key));
                }
                if (keys.size() > Records.MAX_FIELDS) {
                    throw Header.tooWide(source, records.lines[row]);
                }
            }
        }
        if (!unfound.isEmpty() && !keys.isEmpty()) {
            throw new LoadException(source + ": no record has a value at "
                    + unfound.iterator().next() + "; check the path, whose letter case matters");
        }
        return keys.isEmpty() ? new LinkedHashSet<>(expected.columns()) : keys;
    }

    /** A broken record has no keys; it is rejected in its turn. */
    private static List<String> keysOf(Records records, int row, Set<String> unfound) {
        Supplier<JsonParser> parsers = () -> JsonSplitter.FACTORY.createParser(
                ObjectReadContext.empty(),
                records.bytes.array,
                records.starts[row],
                records.ends[row] - records.starts[row]);
        List<String> keys = new ArrayList<>();
        try (JsonParser parser = parsers.get()) {
            for (String key = parser.nextToken() == JsonToken.START_OBJECT ? parser.nextName() : null;
                    key != null;
                    key = parser.nextName()) {
                keys.add(key);
                parser.nextToken();
                parser.skipChildren();
            }
            unfound.removeIf(pointer -> {
                try (JsonParser nested = parsers.get()) {
                    return JsonSplitter.seek(nested, pointer);
                }
            });
            return keys;
        } catch (JacksonException e) {
            return List.of();
        }
    }
}
