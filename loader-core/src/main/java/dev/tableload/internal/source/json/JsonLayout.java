package dev.tableload.internal.source.json;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamReadException;

/** How a JSON file holds its records, as its first document shows. */
enum JsonLayout {
    /** An object on each line, so that a broken one spoils only its line. */
    LINES,
    /** Objects, in arrays or one after another. */
    OBJECTS,
    /** Arrays of values, in an array. */
    NESTED_ARRAYS,
    /** Arrays of values, one after another. */
    ARRAYS;

    /** {@code lines} says that the file's name or the user calls it JSON Lines. */
    static JsonLayout of(Input input, Reading reading, ExpectedHeaders expected, boolean lines) {
        String pointer = requireNonNullElse(reading.records(), "");
        if (!pointer.isEmpty() && !pointer.startsWith("/")) {
            throw new LoadException("--records takes a path that starts with /, such as /" + pointer);
        }
        try (BufferedInputStream in = new BufferedInputStream(input.text(reading.encoding()).stream())) {
            in.mark(1);
            boolean separated = in.read() == 0x1E;
            in.reset();
            return separated
                    ? OBJECTS
                    : lines && reading.skip() != null && pointer.isEmpty()
                            ? LINES
                            : look(input, in, pointer, expected, lines);
        } catch (IOException e) {
            throw input.failure(e);
        } catch (JacksonException e) {
            if (e.getCause() instanceof IOException cause) {
                throw input.failure(cause);
            }
            if (lines && pointer.isEmpty()) {
                return LINES;
            }
            throw new LoadException(
                    input.name() + ":"
                            + (e.getLocation() == null ? 1 : e.getLocation().getLineNr()) + ": not valid JSON: "
                            + Json.finding(e) + "; if each line is a record, give --format jsonl",
                    e);
        }
    }

    private static JsonLayout look(
            Input input, InputStream in, String pointer, ExpectedHeaders expected, boolean lines) {
        try (JsonParser parser = JsonSplitter.FACTORY.createParser(ObjectReadContext.empty(), in)) {
            boolean found = JsonSplitter.seek(parser, pointer);
            if (found && parser.currentToken() == JsonToken.START_ARRAY) {
                JsonToken first = parser.nextToken();
                return first == JsonToken.START_ARRAY
                        ? NESTED_ARRAYS
                        : pointer.isEmpty() && first.isScalarValue() && first != JsonToken.VALUE_NULL
                                ? ARRAYS
                                : OBJECTS;
            }
            if (!found || parser.currentToken() != JsonToken.START_OBJECT) {
                if (lines && pointer.isEmpty()) {
                    return LINES;
                }
                throw new LoadException(input.name()
                        + (pointer.isEmpty()
                                ? ": expected a JSON object or array"
                                : ": there is no array or object at " + pointer + "; check --records"));
            }
            return pointer.isEmpty() ? ofObjects(input, parser, expected, lines) : OBJECTS;
        }
    }

    /** A lone object that holds an array of records is more likely their envelope, unless it has the columns itself. */
    private static JsonLayout ofObjects(Input input, JsonParser parser, ExpectedHeaders expected, boolean lines) {
        int line = parser.currentLocation().getLineNr();
        String inner = null;
        int matches = 0;
        for (JsonToken before = null; !parser.streamReadContext().inRoot(); before = parser.currentToken()) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.PROPERTY_NAME && parser.streamReadContext().getNestingDepth() == 1) {
                matches += Names.matches(parser.currentName(), expected.names()).isEmpty() ? 0 : 1;
            } else if (inner == null && before == JsonToken.START_ARRAY && token.isStructStart()) {
                inner = parser.streamReadContext()
                        .getParent()
                        .getParent()
                        .pathAsPointer()
                        .toString();
            }
        }
        boolean oneLine = parser.currentLocation().getLineNr() == line;
        boolean more = hasMore(parser);
        boolean hasColumns = 2 * matches > expected.columns().size()
                || expected.names().stream().anyMatch(name -> name.startsWith("/"));
        if (inner != null
                && !lines
                && (!more || (matches == 0 && !expected.names().isEmpty()))
                && !hasColumns) {
            throw new LoadException(
                    input.name() + ": the records seem to be inside a JSON object; say where, as in --records "
                            + Names.typed(inner) + ", or give --format jsonl if each object is a record");
        }
        return oneLine && (!more || parser.currentLocation().getLineNr() > line) ? LINES : OBJECTS;
    }

    /** What is broken further on is found in its turn. */
    private static boolean hasMore(JsonParser parser) {
        try {
            return parser.nextToken() != null;
        } catch (StreamReadException e) {
            return true;
        }
    }
}
