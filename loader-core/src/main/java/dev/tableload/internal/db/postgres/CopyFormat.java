package dev.tableload.internal.db.postgres;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.read.Bytes;
import dev.tableload.schema.FieldType;

/** How rows are spelled in a COPY stream. */
interface CopyFormat {
    /** Binary, unless a column has a type that only the server can read from text. */
    static CopyFormat of(Target target) {
        return target.columns().stream().anyMatch(column -> column.type().kind() == FieldType.OTHER)
                ? new TextCopy()
                : new BinaryCopy(target.columns());
    }

    /** What follows {@code FROM STDIN}. */
    String options();

    byte[] header();

    byte[] trailer();

    void encode(Vector[] vectors, int row, Bytes out);

    /** Copies an encoded row, with one more text field in front. */
    void prefix(String ascii, byte[] encoded, int from, int to, Bytes out);

    /** Fills a batch's encoded rows. */
    default void encode(Batch batch, Target target) {
        Vector[] vectors = target.vectors(batch);
        Bytes out = batch.encoded;
        out.size = 0;
        out.reserve(batch.records.bytes.size + 4 * vectors.length * batch.size());
        for (int row = 0; row < batch.size(); row++) {
            batch.offsets[row] = out.size;
            if (batch.isLive(row)) {
                encode(vectors, row, out);
            }
        }
        batch.offsets[batch.size()] = out.size;
        batch.isEncoded = true;
    }
}
