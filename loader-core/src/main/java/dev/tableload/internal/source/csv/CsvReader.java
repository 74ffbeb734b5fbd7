package dev.tableload.internal.source.csv;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.spec.Reading;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.IntStream;

/**
 * Finds where a delimited file's records end. It is written here because the CSV libraries give neither a record's text
 * nor a way past a broken quote.
 */
public final class CsvReader extends TextReader {
    public static final Problem BROKEN = Problem.of(
            Code.MALFORMED,
            "a quoted value has a stray quote, or is not closed; double each quote inside a value, or give --escape or --quote");

    private final CsvDialect dialect;
    private final boolean quotesAll;
    /** If above 0, the number of fields by which a line inside quotes is known to look like a record. */
    private int recordWidth;

    /** An opening quote that was followed far ahead, and found never to close. */
    private long strayQuote = -1;

    private int openQuote = -1;

    CsvReader(Input input, Reading reading, CsvDialect dialect, boolean quotesAll) {
        super(input, reading);
        this.dialect = dialect;
        this.quotesAll = quotesAll;
    }

    /**
     * Stops at a quoted value whose first and last lines are whole records if its quotes are mere text. Many programs
     * write tabs or bars without ever quoting, and two inch signs must not make one record of all the lines between them.
     */
    CsvReader doubtingQuotes(int width) {
        recordWidth = width;
        return this;
    }

    @Override
    protected int cut(int start, Records out) {
        byte[] bytes = buffer;
        Problem fault = null;
        int innerLines = 0;
        int at = start;
        openQuote = -1;
        while ((at = Words.findOrControl(bytes, at, limit, dialect.quotes, dialect.quotes)) < limit
                && bytes[at] != '\n'
                && bytes[at] != '\r') {
            if (bytes[at] != dialect.quote || !dialect.opensValue(bytes, start, at)) {
                at++;
                continue;
            }
            int close =
                    offset(at) == strayQuote ? CsvDialect.UNCLOSED : dialect.closingQuote(bytes, at + 1, limit, atEnd);
            if (close == MORE) {
                openQuote = at;
                return MORE;
            }
            if (close < 0) {
                // Going on after the line of the broken quote, not the record's first, keeps the time linear.
                fault = BROKEN;
                at = lineEnd(at);
                break;
            }
            if (Words.findOrControl(bytes, at, close, 0, 0) < close) {
                innerLines += lineEndsIn(at, close);
            }
            at = close + 1;
        }
        int next = afterLineEnd(at);
        if (next != MORE) {
            if (innerLines > 0 && recordWidth > 1) {
                refuseSwallowedRecords(start, at, innerLines);
            }
            if (fault != null || !(isBlank(start, at) || isRowCount(start, at))) {
                found(out, start, at, fault);
            }
            line += 1 + innerLines;
        }
        return next;
    }

    private void refuseSwallowedRecords(int start, int end, int innerLines) {
        int lastLine = end;
        while (buffer[lastLine - 1] != '\n' && buffer[lastLine - 1] != '\r') {
            lastLine--;
        }
        if (fields(start, lineEnd(start)) == recordWidth && fields(lastLine, end) == recordWidth) {
            throw new LoadException(
                    input.name() + ":" + line + ": a quote opens here and closes on line " + (line + innerLines)
                            + ", but both lines look like whole records; give --quote none if quotes are ordinary text in this file, or --quote '"
                            + (char) dialect.quote + "' if they enclose one value");
        }
    }

    private long fields(int from, int to) {
        return 1
                + IntStream.range(from, to)
                        .filter(at -> dialect.isSeparator(buffer, at, to))
                        .count();
    }

    private boolean isBlank(int start, int end) {
        for (int i = start; i < end; i++) {
            if (quotesAll
                    && buffer[i] == dialect.quote
                    && i + 1 < end
                    && buffer[i + 1] == dialect.quote
                    && (i + 2 == end || dialect.isSeparator(buffer, i + 2, end))) {
                i++;
            } else if (dialect.isSeparator(buffer, i, end)) {
                i += dialect.length() - 1;
            } else if (!dialect.isPadding(buffer[i])) {
                return false;
            }
        }
        return true;
    }

    /** A stray quote and a huge value look alike until the next quote, so look for that one without keeping the bytes. */
    @Override
    protected int cutOversized(int start, Records out) {
        if (openQuote < 0 || closesFarAhead(openQuote + 1)) {
            return super.cutOversized(start, out);
        }
        strayQuote = offset(openQuote);
        int next = cut(start, out);
        return next == MORE ? super.cutOversized(start, out) : next;
    }

    private boolean closesFarAhead(int from) {
        int size = 1 << 16;
        byte[] window = new byte[size + Bytes.SLACK];
        try (InputStream in = reopenAt(from)) {
            for (int kept = 0; ; ) {
                int filled = kept + in.readNBytes(window, kept, size - kept);
                int close = dialect.closingQuote(window, 0, filled, filled < size);
                if (close != MORE) {
                    return close >= 0;
                }
                // Marks at the edge may pair with what follows.
                int edge = filled;
                while (edge > 0
                        && (window[edge - 1] == dialect.quote
                                || window[edge - 1] == dialect.escape
                                || dialect.isPadding(window[edge - 1])
                                || edge > filled - dialect.length() + 1)) {
                    edge--;
                }
                if (edge == 0) {
                    return true;
                }
                kept = filled - edge;
                System.arraycopy(window, edge, window, 0, kept);
            }
        } catch (IOException e) {
            throw input.failure(e);
        }
    }
}
