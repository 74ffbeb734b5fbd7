package dev.tableload.internal.source.json;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;

/** Finds where the elements of a JSON array end; {@link JsonSplitter} judges what is in them. */
final class JsonArrayReader extends TextReader {
    private static final long QUOTES = Words.spread('"');
    private static final long BACKSLASHES = Words.spread('\\');

    private final long arrayStart;
    private final boolean wholeDocument;
    private boolean closed;

    /** Reads the array whose bracket is at this offset of the text. */
    JsonArrayReader(Input input, Reading reading, long arrayStart) {
        super(input, reading);
        this.arrayStart = arrayStart;
        this.wholeDocument = reading.records() == null;
    }

    @Override
    protected int cut(int start, Records out) {
        byte first = buffer[start];
        if (closed && wholeDocument && (first & 0xFF) > ' ') {
            throw new LoadException(
                    input.name() + ":" + line + ": more text follows the JSON array; keep one document in a file");
        }
        if (offset(start) <= arrayStart || closed || first == ',' || first == ']' || (first & 0xFF) <= ' ') {
            closed |= first == ']' && offset(start) > arrayStart;
            if (first != '\n' && first != '\r') {
                return start + 1;
            }
            return cutLine(start, null);
        }
        int depth = 0;
        for (int at = start; at < limit; at++) {
            byte b = buffer[at];
            if (b == '"') {
                while ((at = Words.findOrControl(buffer, at + 1, limit, QUOTES, BACKSLASHES)) < limit
                        && buffer[at] != '"') {
                    if (buffer[at] == '\\') {
                        at++;
                    } else if (buffer[at] == '\n' || buffer[at] == '\r') {
                        throw broken("a string is not closed");
                    }
                }
            } else if (b == '{' || b == '[') {
                depth++;
            } else if (depth == 0 ? b == ',' || b == ']' : (b == '}' || b == ']') && --depth == 0) {
                int end = buffer[start] == '{' || buffer[start] == '[' ? at + 1 : at;
                found(out, start, end, null);
                line += lineEndsIn(start, end);
                return end;
            }
        }
        if (atEnd) {
            throw broken("the file ends inside this record");
        }
        return MORE;
    }

    @Override
    protected void finish() {
        if (!closed) {
            throw broken("the file ends before the array's closing bracket");
        }
    }

    private LoadException broken(String finding) {
        return new LoadException(input.name() + ":" + line + ": " + finding
                + ", so the records of the JSON array cannot be told apart; mend the file, or get it again");
    }
}
