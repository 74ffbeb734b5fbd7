package dev.tableload.internal.source;

import dev.tableload.internal.batch.Records;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** A source whose shape is known. It can be read any number of times. */
public interface RecordSource {
    String name();

    Shape shape();

    RecordReader open();

    /** Finds the fields of each record. Several threads may call it at once. */
    void split(Records records);

    /** The record as it was written. */
    default byte[] raw(Records records, int row) {
        return Arrays.copyOfRange(records.bytes.array, records.starts[row], records.ends[row]);
    }

    /** How its rejected records are written as a file again. */
    ReturnFormat returnFormat();

    /** The last record that was left out as a footer: its whole text, and then its fields. A field that had a number's type is one. */
    default List<Object> footer() {
        return List.of();
    }

    /** What came to light while reading. */
    default List<String> warnings() {
        return List.of();
    }

    /** Splits the records a slice at a time, for as long as the visitor says so. */
    default void scan(Predicate<Records> visitor) {
        Records records = new Records(shape().headers().size());
        try (RecordReader reader = open()) {
            int most = Math.max(16, (1 << 17) / Math.max(1, records.cells.length));
            for (int rows = Math.min(most, 128); reader.fill(records, rows, 1 << 18); rows = most) {
                split(records);
                if (!visitor.test(records)) {
                    return;
                }
            }
        }
    }
}
