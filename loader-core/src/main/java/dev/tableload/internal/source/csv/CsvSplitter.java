package dev.tableload.internal.source.csv;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.Splitter;

/** Splits a delimited record, whose quotes {@link CsvReader} has found to be in order. */
public final class CsvSplitter implements Splitter {
    private static final long EQUALS = Words.spread('=');
    private static final long QUOTES = Words.spread('"');

    private final CsvDialect dialect;
    private final long delimiters;
    private final boolean trim;
    private final int spare;

    /** So many empty fields past the last named one are not counted. */
    public CsvSplitter(CsvDialect dialect, boolean trim, int spare) {
        this.dialect = dialect;
        this.delimiters = Words.spread(dialect.delimiter);
        this.trim = trim;
        this.spare = spare;
    }

    @Override
    public void split(Records records, int row) {
        boolean single = dialect.length() == 1;
        byte[] bytes = records.bytes.array;
        long[][] cells = records.cells;
        int end = records.ends[row];
        int width = 0;
        boolean surplus = false;
        // The delimiters among the 64 bytes from `block` on that are still ahead.
        int block = records.starts[row] - 64;
        long ahead = 0;
        for (int from = records.starts[row]; from <= end; width++) {
            while (single && ahead == 0 && block + 64 < end) {
                block += 64;
                ahead = Words.matches(bytes, block, delimiters);
            }
            int to = single
                    ? Math.min(end, block + Long.numberOfTrailingZeros(ahead))
                    : dialect.nextSeparator(bytes, from, end);
            ahead &= ahead - 1;
            long cell = Cell.of(from, to, Cell.PLAIN);
            if (from < to
                    && ((bytes[from] & 0xFF) <= ' ' || bytes[from] == dialect.quote || (bytes[to - 1] & 0xFF) <= ' ')) {
                int first = from;
                while (first < to && dialect.isPadding(bytes[first])) {
                    first++;
                }
                if (first < to && bytes[first] == dialect.quote) {
                    int close = dialect.closingQuote(bytes, first + 1, end, true);
                    cell = unquoted(records.bytes, first + 1, close);
                    if (close > to) {
                        to = dialect.nextSeparator(bytes, close + 1, end);
                        block = to + 1 - 64;
                        ahead = 0;
                    }
                } else if (trim) {
                    int last = to;
                    while (last > first && dialect.isPadding(bytes[last - 1])) {
                        last--;
                    }
                    cell = Cell.of(first, last, last - first < to - from ? Cell.TRIMMED : Cell.PLAIN);
                }
            }
            if (width < cells.length) {
                cells[width][row] = cell;
            } else {
                surplus |= Cell.from(cell) < Cell.to(cell);
            }
            from = to + dialect.length();
        }
        records.endRecord(row, surplus || width > cells.length + spare ? width : Math.min(width, cells.length));
    }

    /** Excel takes {@code ="00123"} for that text, so programs write a code in that way to keep its zeros. */
    @Override
    public void finish(Records records) {
        byte[] bytes = records.bytes.array;
        if (Words.find(bytes, 0, records.bytes.size, EQUALS) == records.bytes.size) {
            return;
        }
        for (long[] cells : records.cells) {
            for (int row = 0; row < records.count; row++) {
                int from = Cell.from(cells[row]);
                int to = Cell.to(cells[row]);
                if (to - from >= 3
                        && bytes[from] == '='
                        && bytes[from + 1] == '"'
                        && Words.find(bytes, from + 2, to, QUOTES) == to - 1) {
                    cells[row] = Cell.of(from + 2, to - 1, to - from == 3 ? Cell.PLAIN : Cell.QUOTED);
                }
            }
        }
    }

    private long unquoted(Bytes text, int from, int to) {
        if (Words.find(text.array, from, to, dialect.quotes) == to
                && Words.find(text.array, from, to, dialect.escapes) == to) {
            return Cell.of(from, to, Cell.QUOTED);
        }
        byte[] bytes = text.reserve(to - from);
        int start = text.size;
        int size = start;
        for (int i = from; i < to; i++) {
            if (dialect.isEscape(bytes, i, to)) {
                i++;
            }
            bytes[size++] = bytes[i];
        }
        text.size = size;
        return Cell.of(start, size, Cell.QUOTED);
    }
}
