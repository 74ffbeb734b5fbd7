package dev.tableload.internal.source.dump;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.Splitter;

/** Splits a dump's record, and takes the escapes out. Only {@code \N} is missing, and nothing is trimmed. */
public record DumpSplitter(DumpDialect dialect) implements Splitter {
    @Override
    public void split(Records records, int row) {
        int end = records.ends[row];
        int width = 0;
        for (int from = records.starts[row]; from <= end; width++) {
            int to = dialect.fieldEnd(records.bytes.array, from, end);
            if (width < records.cells.length) {
                records.cells[width][row] = cell(records, from, to);
            }
            from = to + 1;
        }
        records.endRecord(row, width);
    }

    private long cell(Records records, int from, int to) {
        byte[] bytes = records.bytes.array;
        if (to == from + 2 && bytes[from] == '\\' && bytes[from + 1] == 'N') {
            return Cell.of(from, from, Cell.PLAIN);
        }
        int edge = to - from >= 2 && bytes[from] == dialect.quote() && bytes[to - 1] == dialect.quote() ? 1 : 0;
        long cell = Words.find(bytes, from, to, DumpDialect.BACKSLASHES) == to
                ? Cell.of(from + edge, to - edge, Cell.QUOTED)
                : unescaped(records.bytes, from + edge, to - edge);
        // A blob is written as it is, so bad bytes are the fault of one value and not of the file's encoding.
        return Words.isUtf8(records.bytes.array, Cell.from(cell), Cell.to(cell)) ? cell : records.asBinary(cell);
    }

    private long unescaped(Bytes text, int from, int to) {
        byte[] bytes = text.reserve(to - from);
        int start = text.size;
        for (int at = from; at < to; ) {
            int value = bytes[at++];
            if (value == '\\' && at < to) {
                int radix = dialect.mysql()
                        ? 0
                        : Character.digit(bytes[at], 8) >= 0
                                ? 8
                                : bytes[at] == 'x' && at + 1 < to && Character.digit(bytes[at + 1], 16) >= 0 ? 16 : 0;
                value = radix == 0 ? letter(bytes[at++]) : 0;
                int most = Math.min(to, at + 3);
                for (at += radix / 16; radix > 0 && at < most && Character.digit(bytes[at], radix) >= 0; at++) {
                    value = value * radix + Character.digit(bytes[at], radix);
                }
            }
            bytes[text.size++] = (byte) value;
        }
        return Cell.of(start, text.size, Cell.QUOTED);
    }

    private int letter(byte escaped) {
        int place = (dialect.mysql() ? "bnrt0Z" : "bnrtfv").indexOf(escaped);
        return place < 0 ? escaped : (dialect.mysql() ? "\b\n\r\t\0\032" : "\b\n\r\t\f\013").charAt(place);
    }
}
