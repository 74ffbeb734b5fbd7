package dev.tableload.internal.source.json;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Header;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.EncodingCheck;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.internal.source.text.TextSource;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** Opens JSON Lines or a JSON array of objects, and finds its keys. */
public final class JsonSources {
    private static final int SAMPLE = 200;

    private JsonSources() {}

    public static RecordSource open(Input input, Reading reading, ExpectedHeaders expected, boolean lines) {
        long arrayStart = lines && !startsWithBracket(input, reading) ? -1 : arrayStart(input, reading);
        Supplier<TextReader> readers = () -> arrayStart < 0
                ? new TextReader.Lines(input, reading).from(requireNonNullElse(reading.skip(), 0) + 1)
                : new JsonArrayReader(input, reading, arrayStart);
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
                            arrayStart < 0 ? null : requireNonNullElse(reading.records(), ""),
                            reader.encoding(),
                            reader.isMarked()));
        }
    }

    private static boolean startsWithBracket(Input input, Reading reading) {
        try (InputStream in = input.text(reading.encoding()).stream()) {
            return in.read() == '[';
        } catch (IOException e) {
            throw input.failure(e);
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

    /** The offset of the array of records, or -1 if the file turns out to be JSON Lines. */
    private static long arrayStart(Input input, Reading reading) {
        String pointer = requireNonNullElse(reading.records(), "");
        if (!pointer.isEmpty() && !pointer.startsWith("/")) {
            throw new LoadException("--records takes a path that starts with /, such as /" + pointer);
        }
        try (InputStream in = input.text(reading.encoding()).stream();
                JsonParser parser = JsonSplitter.FACTORY.createParser(ObjectReadContext.empty(), in)) {
            if (JsonSplitter.seek(parser, pointer) && parser.currentToken() == JsonToken.START_ARRAY) {
                return parser.currentTokenLocation().getByteOffset();
            }
            if (!pointer.isEmpty()) {
                throw new LoadException(input.name() + ": there is no array at " + pointer + "; check --records");
            }
            if (parser.currentToken() != JsonToken.START_OBJECT) {
                throw new LoadException(input.name() + ": expected a JSON array of objects, or an object on each line");
            }
            int line = parser.currentLocation().getLineNr();
            String array = null;
            for (String key; (key = parser.nextName()) != null; parser.skipChildren()) {
                if (parser.nextToken() == JsonToken.START_ARRAY && array == null) {
                    array = key;
                }
            }
            boolean oneLine = parser.currentLocation().getLineNr() == line;
            if (oneLine && (array == null || parser.nextToken() != null)) {
                return -1;
            }
            throw new LoadException(input.name()
                    + ": the file is one JSON object, not an array of records; say where they are, as in --records /"
                    + requireNonNullElse(array, "rows") + ", or give --format jsonl");
        } catch (IOException e) {
            throw input.failure(e);
        } catch (JacksonException e) {
            if (e.getCause() instanceof IOException cause) {
                throw input.failure(cause);
            }
            throw new LoadException(
                    input.name() + ":"
                            + (e.getLocation() == null ? 1 : e.getLocation().getLineNr()) + ": not valid JSON: "
                            + Json.finding(e) + "; if each line is a record, give --format jsonl",
                    e);
        }
    }
}
