package dev.tableload.internal.read;

/** Splits a delimited record, whose quotes {@link CsvReader} has found to be in order. */
final class CsvSplitter implements Splitter {
    private final CsvDialect dialect;
    private final long delimiters;
    private final boolean trim;
    private final int spare;

    /** So many empty fields past the last named one are not counted. */
    CsvSplitter(CsvDialect dialect, boolean trim, int spare) {
        this.dialect = dialect;
        this.delimiters = Words.spread(dialect.delimiter);
        this.trim = trim;
        this.spare = spare;
    }

    @Override
    public void split(Records records, int row) {
        byte[] bytes = records.bytes.array;
        long[][] cells = records.cells;
        int end = records.ends[row];
        int width = 0;
        boolean surplus = false;
        for (int from = records.starts[row]; from <= end; width++) {
            int to = Words.find(bytes, from, end, delimiters);
            long cell = Cell.of(from, to, Cell.PLAIN);
            if (from < to && (bytes[from] <= ' ' || bytes[from] == dialect.quote || bytes[to - 1] <= ' ')) {
                int first = from;
                while (first < to && dialect.isPadding(bytes[first])) {
                    first++;
                }
                if (first < to && bytes[first] == dialect.quote) {
                    int close = dialect.closingQuote(bytes, first + 1, end, true);
                    cell = unquoted(records.bytes, first + 1, close);
                    to = Words.find(bytes, close + 1, end, delimiters);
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
            from = to + 1;
        }
        records.endRecord(row, surplus || width > cells.length + spare ? width : Math.min(width, cells.length));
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
