package dev.tableload.internal.source.json;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.Splitter;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonPointer;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;

/** Splits a JSON object into the fields of its keys. A header such as {@code /address/city} reaches a nested value. */
public final class JsonSplitter implements Splitter {
    /** A duplicate among the known keys shows in the cells, which is cheaper than the parser's own check. */
    static final JsonFactory FACTORY = Json.FACTORY
            .rebuild()
            .disable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final List<String> headers;
    private final Map<String, Integer> fields = new HashMap<>();
    private final Map<Integer, String> pointers = new TreeMap<>();
    private final Set<String> lateKeys = ConcurrentHashMap.newKeySet();
    private final int stringFlags;

    /**
     * Makes a splitter for these keys.
     *
     * @param document whether the objects are a user's JSON; if not, they are the ledger's flat record of some other format
     */
    public JsonSplitter(List<String> headers, boolean document, boolean jsonStrings) {
        this.headers = headers;
        this.stringFlags = Cell.QUOTED | (jsonStrings ? Cell.JSON_STRING : 0);
        for (int field = 0; field < headers.size(); field++) {
            fields.put(headers.get(field), field);
            if (document && headers.get(field).startsWith("/")) {
                pointers.put(field, headers.get(field));
            }
        }
    }

    /** Keys that match no header. */
    Set<String> lateKeys() {
        return new TreeSet<>(lateKeys);
    }

    @Override
    public void split(Records records, int row) {
        split(records, row, records.starts[row], records.ends[row], false);
    }

    /** Splits the object in a stretch of the records' bytes. If {@code strict}, an unknown key is a fault. */
    public void split(Records records, int row, int from, int to, boolean strict) {
        records.endRecord(row, 0);
        records.widths[row] = headers.size();
        try (JsonParser parser = parser(records, from, to)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                records.faults[row] = Problem.of(Code.MALFORMED, "the record is not a JSON object");
                return;
            }
            for (String key; (key = parser.nextName()) != null; ) {
                Integer known = fields.get(key);
                int field = known != null ? known : otherSpelling(key);
                parser.nextToken();
                long cell = cell(parser, records, from, stringFlags);
                if (field >= 0 && records.cells[field][row] == Cell.ABSENT) {
                    records.cells[field][row] = cell;
                } else if (field >= 0 || strict) {
                    records.faults[row] = Problem.of(
                            Code.MALFORMED,
                            "the key \"" + key
                                    + (field >= 0
                                            ? "\" is repeated"
                                            : "\" is not a header" + Names.hint(key, headers)));
                } else if (lateKeys.size() < 20) {
                    lateKeys.add(key);
                }
            }
            if (parser.nextToken() != null) {
                records.faults[row] =
                        Problem.of(Code.MALFORMED, "more text follows the JSON object; put each on a line of its own");
            }
            for (Map.Entry<Integer, String> pointer : pointers.entrySet()) {
                try (JsonParser nested = parser(records, from, to)) {
                    if (seek(nested, pointer.getValue())) {
                        records.cells[pointer.getKey()][row] = cell(nested, records, from, stringFlags);
                    }
                }
            }
        } catch (JacksonException e) {
            records.faults[row] = Problem.of(Code.MALFORMED, "the record is not valid JSON: " + Json.finding(e));
        }
        records.mayHaveNul = true;
    }

    static JsonParser parser(Records records, int from, int to) {
        return FACTORY.createParser(ObjectReadContext.empty(), records.bytes.array, from, to - from);
    }

    private int otherSpelling(String key) {
        List<Integer> matches = lateKeys.contains(key) ? List.of() : Names.matches(key, headers);
        return matches.size() == 1 ? matches.get(0) : -1;
    }

    /** Moves to the value that a JSON pointer names, if there is one. */
    static boolean seek(JsonParser parser, String pointer) {
        parser.nextToken();
        for (var rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            boolean object = parser.currentToken() == JsonToken.START_OBJECT;
            if (!parser.currentToken().isStructStart()) {
                return false;
            }
            for (int index = 0; ; index++) {
                if (parser.nextToken().isStructEnd()) {
                    return false;
                }
                boolean wanted = object ? rest.matchesProperty(parser.currentName()) : rest.matchesElement(index);
                if (object) {
                    parser.nextToken();
                }
                if (wanted) {
                    break;
                }
                parser.skipChildren();
            }
        }
        return true;
    }

    /** The cell of the parser's value. {@code base} is where its text begins in the records' bytes. */
    static long cell(JsonParser parser, Records records, int base, int stringFlags) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return Cell.of(0, 0, Cell.PLAIN);
        }
        if (token.isStructStart()) {
            int from = base + (int) parser.currentTokenLocation().getByteOffset();
            parser.skipChildren();
            return Cell.of(from, base + (int) parser.currentLocation().getByteOffset(), Cell.TYPED);
        }
        Bytes text = records.bytes;
        int start = text.size;
        char[] characters = parser.getStringCharacters();
        int offset = parser.getStringOffset();
        int length = parser.getStringLength();
        byte[] bytes = text.reserve(length);
        int all = 0;
        for (int i = 0; i < length; i++) {
            all |= characters[offset + i];
            bytes[start + i] = (byte) characters[offset + i];
        }
        if (all < 128) {
            text.size += length;
        } else {
            String string = parser.getString();
            if (all >= Character.MIN_SURROGATE && Values.hasHalfSurrogate(string)) {
                throw new StreamReadException(parser, "a string has half of a surrogate pair");
            }
            text.append(string);
        }
        return Cell.of(start, text.size, token == JsonToken.VALUE_STRING ? stringFlags : Cell.TYPED);
    }
}
