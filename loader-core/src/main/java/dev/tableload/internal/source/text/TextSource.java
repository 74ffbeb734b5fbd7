package dev.tableload.internal.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.Splitter;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A source whose records are stretches of text.
 *
 * @param lateKeys the keys that came to light only after the headers were settled
 */
public record TextSource(
        String name,
        Shape shape,
        Supplier<RecordReader> readers,
        EncodingCheck encoding,
        Splitter splitter,
        Supplier<Set<String>> lateKeys,
        ReturnFormat returnFormat)
        implements RecordSource {
    @Override
    public RecordReader open() {
        return readers.get();
    }

    @Override
    public void split(Records records) {
        encoding.apply(records);
        splitter.splitAll(records);
        rejectRepeatedHeaders(records);
    }

    /** Files that were joined end to end have their headers in the middle, where text columns would accept them. */
    private void rejectRepeatedHeaders(Records records) {
        List<String> headers = shape.headers();
        if (headers.size() < 2 || shape.is(Shape.Trait.SPARSE)) {
            return;
        }
        byte[] last = headers.get(headers.size() - 1).getBytes(UTF_8);
        long[] cells = records.cells[headers.size() - 1];
        for (int row = 0; row < records.count; row++) {
            int from = Cell.from(cells[row]);
            if (Cell.to(cells[row]) - from == last.length
                    && Arrays.equals(records.bytes.array, from, from + last.length, last, 0, last.length)
                    && records.texts(row).stream()
                            .map(text -> text.replace("\uFEFF", ""))
                            .toList()
                            .equals(headers)) {
                records.faults[row] = Problem.of(Code.MALFORMED, "the record repeats the header");
                records.endRecord(row, 0);
            }
        }
    }

    @Override
    public List<String> warnings() {
        return lateKeys.get().stream()
                .map(key -> name + ": key \"" + key + "\" matches no column, and was left out")
                .toList();
    }
}
