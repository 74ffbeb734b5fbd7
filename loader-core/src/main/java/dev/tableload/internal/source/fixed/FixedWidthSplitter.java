package dev.tableload.internal.source.fixed;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.Splitter;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.List;

/**
 * Splits a line at fixed places, counted in characters.
 *
 * @param starts where each field begins, from 0
 * @param end where text must stop; {@code Integer.MAX_VALUE} if the rest of a line is of no interest
 */
public record FixedWidthSplitter(List<Integer> starts, List<Integer> lengths, int end, boolean trim)
        implements Splitter {
    @Override
    public void split(Records records, int row) {
        byte[] bytes = records.bytes.array;
        int start = records.starts[row];
        int limit = records.ends[row];
        // Up to here, bytes and characters are the same.
        int ascii = Words.findUnusual(bytes, start, limit);
        int at = start;
        int column = 0;
        for (int field = 0; field < starts.size(); field++) {
            int begin = starts.get(field);
            int length = lengths.get(field);
            int from = begin < column
                    ? advance(bytes, start, begin, ascii, limit)
                    : advance(bytes, at, begin - column, ascii, limit);
            at = advance(bytes, from, length, ascii, limit);
            column = begin + length;
            int to = at;
            while (trim && to > from && bytes[to - 1] == ' ') {
                to--;
            }
            while (trim && from < to && bytes[from] == ' ') {
                from++;
            }
            records.cells[field][row] = Cell.of(from, to, Cell.PLAIN);
        }
        records.endRecord(row, starts.size());
        for (int rest = end == Integer.MAX_VALUE ? limit : advance(bytes, at, end - column, ascii, limit);
                rest < limit;
                rest++) {
            if (bytes[rest] != ' ') {
                if (records.bytes.text(rest, limit).startsWith(Shape.PROBLEM)) {
                    return;
                }
                records.faults[row] = Problem.of(
                        Code.FIELD_COUNT,
                        "the line goes on past the " + end
                                + " characters of the widths; add a negative width to skip the rest");
                return;
            }
        }
    }

    private static int advance(byte[] bytes, int from, int characters, int ascii, int limit) {
        if (characters <= ascii - from) {
            return from + characters;
        }
        int at = from;
        for (int left = characters; left > 0 && at < limit; left--) {
            do {
                at++;
            } while (at < limit && (bytes[at] & 0xC0) == 0x80);
        }
        return at;
    }
}
