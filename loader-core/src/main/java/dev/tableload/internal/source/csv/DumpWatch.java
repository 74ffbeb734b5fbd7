package dev.tableload.internal.source.csv;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.Splitter;
import dev.tableload.row.LoadException;

/** Stops the reading of a database's dump as plain text, which would store its escapes in place of what they stand for. */
final class DumpWatch implements Splitter {
    private static final long BACKSLASHES = Words.spread('\\');

    private final String source;
    private final Splitter splitter;
    private volatile long nullLine;
    private volatile long escapeLine;

    DumpWatch(String source, Splitter splitter) {
        this.source = source;
        this.splitter = splitter;
    }

    @Override
    public void split(Records records, int row) {
        splitter.split(records, row);
    }

    @Override
    public void finish(Records records) {
        splitter.finish(records);
        byte[] bytes = records.bytes.array;
        if (Words.find(bytes, 0, records.bytes.size, BACKSLASHES) == records.bytes.size) {
            return;
        }
        for (int row = 0; row < records.count; row++) {
            for (long[] cells : records.cells) {
                int to = Cell.to(cells[row]);
                int at = Cell.is(cells[row], Cell.QUOTED)
                        ? to
                        : Words.find(bytes, Cell.from(cells[row]), to, BACKSLASHES);
                if (at + 2 == to && at == Cell.from(cells[row]) && bytes[at + 1] == 'N') {
                    nullLine = nullLine == 0 ? records.lines[row] : nullLine;
                } else if (at < to && (at + 1 == to || "\\nrt0bfvZ".indexOf(bytes[at + 1]) >= 0)) {
                    escapeLine = escapeLine == 0 ? records.lines[row] : escapeLine;
                }
            }
        }
        if (nullLine > 0 && escapeLine > 0) {
            throw new LoadException(
                    source + ": line " + nullLine + " has \\N and line " + escapeLine
                            + " a backslash escape, as in a database's dump; give --format pgcopy or --format mysql, or --format csv if backslashes are ordinary text");
        }
    }
}
