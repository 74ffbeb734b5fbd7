package dev.tableload.internal.source.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.internal.text.Json;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonPointer;

/**
 * Finds where the records are in one JSON document after another, and where each ends. The splitters judge what is in them.
 * In each document a path leads to an array of records, or to a single one.
 */
final class JsonReader extends TextReader {
    private static final long QUOTES = Words.spread('"');
    private static final long BACKSLASHES = Words.spread('\\');
    /** What some programs put before each document. */
    private static final int RECORD_SEPARATOR = 0x1E;

    private final List<JsonPointer> path = new ArrayList<>();
    private final boolean arraysAreRecords;
    private long toSkip;

    /** How many objects and arrays are open, and how many of those the path has led into. */
    private int depth;

    private int entered;
    /** Whether the document's records have been reached, and whether they are being read now. */
    private boolean reached;

    private boolean inRecords;
    /** In the container that the path has led into last: the next element's place, or -1 in an object. */
    private int index;

    private boolean expectsKey;
    private boolean isWanted;

    /** The first {@code toSkip} records are passed over. */
    JsonReader(Input input, Reading reading, boolean arraysAreRecords, long toSkip) {
        super(input, reading);
        this.arraysAreRecords = arraysAreRecords;
        this.toSkip = toSkip;
        for (JsonPointer rest = JsonPointer.compile(requireNonNullElse(reading.records(), ""));
                !rest.matches();
                rest = rest.tail()) {
            path.add(rest);
        }
    }

    @Override
    protected int cut(int start, Records out) {
        byte first = buffer[start];
        boolean onPath = depth == entered && !reached;
        if (first == '\n' || first == '\r') {
            return cutLine(start, null);
        }
        if (first == ',' && onPath && depth > 0) {
            expectsKey = index < 0;
            index += index < 0 ? 0 : 1;
        }
        if (first == ',' || first == ':' || first == ' ' || first == '\t' || first == RECORD_SEPARATOR) {
            return start + 1;
        }
        if (first == ']' || first == '}') {
            leave();
            return start + 1;
        }
        if (inRecords) {
            return record(start, out);
        }
        if (onPath
                && !expectsKey
                && (depth == 0 || (index < 0 ? isWanted : path.get(entered - 1).matchesElement(index)))) {
            return enter(start, out);
        }
        depth += first == '{' || first == '[' ? 1 : 0;
        int end = first == '"' ? stringEnd(start) : start;
        if (end == limit) {
            return more("a string");
        }
        if (first == '"' && onPath && expectsKey) {
            String key = new String(buffer, start, end + 1 - start, UTF_8);
            isWanted = path.get(entered - 1)
                    .matchesProperty(String.valueOf(
                            Json.members("{\"key\": " + key + "}").get("key")));
            expectsKey = false;
        }
        return end + 1;
    }

    /** Takes a value that the path leads to, or through. */
    private int enter(int start, Records out) {
        byte first = buffer[start];
        boolean arrived = entered == path.size();
        if (arrived && (first == '{' || (first == '[' && arraysAreRecords))) {
            int end = record(start, out);
            reached = end != MORE && depth > 0;
            return end;
        }
        if (first != '{' && first != '[') {
            throw noRecords();
        }
        entered = ++depth;
        reached = inRecords = arrived;
        index = first == '[' ? 0 : -1;
        expectsKey = first == '{';
        return start + 1;
    }

    private void leave() {
        if (depth == 0) {
            throw broken("a bracket closes nothing");
        }
        if (depth-- == entered) {
            if (!reached) {
                throw noRecords();
            }
            entered--;
        }
        inRecords = false;
        expectsKey &= depth > 0;
        reached &= depth > 0;
    }

    private LoadException noRecords() {
        return new LoadException(input.name() + ":" + line
                + (path.isEmpty()
                        ? ": expected a JSON object or array; if each line is a record, give --format jsonl"
                        : ": this JSON document has no array or object at " + path.get(0) + "; check --records"));
    }

    /** The place of a string's closing quote, or the limit. */
    private int stringEnd(int opening) {
        int at = opening;
        while ((at = Words.findOrControl(buffer, Math.min(limit, at + 1), limit, QUOTES, BACKSLASHES)) < limit
                && buffer[at] != '"') {
            if (buffer[at] == '\\') {
                at++;
            } else if (buffer[at] == '\n' || buffer[at] == '\r') {
                throw broken("a string is not closed");
            }
        }
        return at;
    }

    private int record(int start, Records out) {
        int open = 0;
        for (int at = start; at < limit; at++) {
            byte b = buffer[at];
            if (b == '"') {
                at = stringEnd(at);
            } else if (b == '{' || b == '[') {
                open++;
            } else if (open == 0 ? b == ',' || b == ']' : (b == '}' || b == ']') && --open == 0) {
                int end = buffer[start] == '{' || buffer[start] == '[' ? at + 1 : at;
                if (toSkip-- <= 0) {
                    found(out, start, end, null);
                }
                line += Words.findOrControl(buffer, start, end, 0, 0) < end ? lineEndsIn(start, end) : 0;
                return end;
            }
        }
        return more("this record");
    }

    private int more(String what) {
        if (atEnd) {
            throw broken("the file ends inside " + what);
        }
        return MORE;
    }

    @Override
    protected void finish() {
        if (depth > 0) {
            throw broken("the file ends before the closing bracket");
        }
    }

    private LoadException broken(String finding) {
        return new LoadException(input.name() + ":" + line + ": " + finding
                + ", so the records of the JSON cannot be told apart; mend the file, or get it again");
    }
}
