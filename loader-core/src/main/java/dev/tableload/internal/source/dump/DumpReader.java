package dev.tableload.internal.source.dump;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;

/** Finds where a dump's records end. An empty line is a record too: that of one empty text. */
final class DumpReader extends TextReader {
    private static final long FEEDS = Words.spread('\n');

    private final DumpDialect dialect;
    private boolean ended;

    DumpReader(Input input, Reading reading, DumpDialect dialect) {
        super(input, reading);
        this.dialect = dialect;
    }

    @Override
    protected int cut(int start, Records out) {
        return dialect.mysql() ? cutMySql(start, out) : cutPostgres(start, out);
    }

    /** PostgreSQL writes no line end inside a value. */
    private int cutPostgres(int start, Records out) {
        int end = lineEnd(start);
        int next = afterLineEnd(end);
        if (next == MORE) {
            return MORE;
        }
        if (ended && end > start) {
            throw new LoadException(input.name() + ":" + line
                    + ": more text follows the \\. that ends the rows; keep one table's rows in a file");
        }
        ended |= end == start + 2 && buffer[start] == '\\' && buffer[start + 1] == '.';
        if (!ended) {
            found(out, start, end, null);
        }
        line++;
        return next;
    }

    /** MySQL puts a backslash before a line feed, and writes a carriage return as it is. */
    private int cutMySql(int start, Records out) {
        int feed = Words.find(buffer, start, limit, FEEDS);
        int end = feed;
        // Most lines have no escaped line feed, and then their fields need not be looked at.
        if (dialect.quote() < 256 || (feed > start && buffer[feed - 1] == '\\')) {
            for (end = dialect.fieldEnd(buffer, start, limit); end < limit && buffer[end] != '\n'; ) {
                end = dialect.fieldEnd(buffer, end + 1, limit);
            }
        }
        if (end == limit && !atEnd) {
            return MORE;
        }
        found(out, start, end, null);
        for (line++; feed < end; feed = Words.find(buffer, feed + 1, end, FEEDS)) {
            line++;
        }
        return Math.min(limit, end + 1);
    }
}
