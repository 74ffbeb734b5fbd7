package dev.tableload.internal.source.dump;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;

/** Finds where a dump's records end. An empty line is a record too: that of one empty text. */
final class DumpReader extends TextReader {
    private final DumpDialect dialect;
    private boolean ended;

    DumpReader(Input input, Reading reading, DumpDialect dialect) {
        super(input, reading);
        this.dialect = dialect;
    }

    @Override
    protected int cut(int start, Records out) {
        int end = start;
        boolean plain = dialect.quote() > 255;
        // Most lines have no escaped line feed, and then their fields need not be looked at.
        int feed = Words.find(buffer, start, limit, Words.spread('\n'));
        if (plain && (feed == start || buffer[feed - 1] != '\\')) {
            end = feed;
        } else {
            while ((end = dialect.fieldEnd(buffer, end, limit)) < limit && buffer[end] != '\n') {
                end++;
            }
        }
        if (end == limit && !atEnd) {
            return MORE;
        }
        // PostgreSQL escapes a carriage return in a value, and MySQL does not.
        int last = !dialect.mysql() && end > start && buffer[end - 1] == '\r' ? end - 1 : end;
        if (ended && last > start) {
            throw new LoadException(input.name() + ":" + line
                    + ": more text follows the \\. that ends the rows; keep one table's rows in a file");
        }
        ended |= !dialect.mysql() && last == start + 2 && buffer[start] == '\\' && buffer[start + 1] == '.';
        if (!ended) {
            found(out, start, last, null);
        }
        for (line++; feed < end; feed = Words.find(buffer, feed + 1, end, Words.spread('\n'))) {
            line++;
        }
        return Math.min(limit, end + 1);
    }
}
