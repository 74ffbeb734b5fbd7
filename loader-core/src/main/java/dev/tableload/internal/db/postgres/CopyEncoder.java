package dev.tableload.internal.db.postgres;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.read.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Puts batches into the form that the server reads fastest. Several threads may share one. */
final class CopyEncoder {
    /** So many values are encoded together, which keeps their rows in the fastest cache. */
    private static final int BLOCK = 2048;

    private final Target target;
    private final Map<Batch.Encoding, CopyFormat> formats = new ConcurrentHashMap<>();
    /** Set for good by the first value that only the server can read, because each change of format ends a statement. */
    private volatile boolean needsText;

    CopyEncoder(Target target) {
        this.target = target;
        this.needsText = target.columns().stream().anyMatch(column -> BinaryForm.of(column) == null);
    }

    /** Encodes a batch's live rows, without the columns at some places. */
    Batch.Encoding encode(Batch batch, List<Integer> leftOut) {
        Batch.Encoding encoding = new Batch.Encoding(needsText, leftOut);
        CopyFormat format = format(encoding);
        Vector[] vectors = target.vectors(batch, places(encoding));
        Bytes out = batch.encoded;
        out.size = 0;
        out.reserve(batch.records.bytes.size + 4 * vectors.length * batch.size());
        int[] live = batch.liveRows();
        int[] ends = new int[Math.max(32, BLOCK / vectors.length)];
        Arrays.fill(batch.offsets, 0);
        for (int from = 0; from < live.length; from += ends.length) {
            int[] rows = Arrays.copyOfRange(live, from, Math.min(live.length, from + ends.length));
            if (!format.encode(vectors, rows, ends, out)) {
                needsText = true;
                return encode(batch, leftOut);
            }
            for (int i = 0; i < rows.length; i++) {
                batch.offsets[rows[i] + 1] = ends[i];
            }
        }
        for (int row = 0; batch.setAside > 0 && row < batch.size(); row++) {
            batch.offsets[row + 1] = Math.max(batch.offsets[row], batch.offsets[row + 1]);
        }
        batch.encoding = encoding;
        return encoding;
    }

    /** Encodes a batch whole, unless that was done ahead. */
    Batch.Encoding encoded(Batch batch) {
        Batch.Encoding known = batch.encoding;
        return known != null ? known : encode(batch, List.of());
    }

    CopyFormat format(Batch.Encoding encoding) {
        return formats.computeIfAbsent(encoding, key -> key.text() ? new TextCopy() : new BinaryCopy(columns(key)));
    }

    List<Column> columns(Batch.Encoding encoding) {
        return places(encoding).stream().map(target.columns()::get).toList();
    }

    private List<Integer> places(Batch.Encoding encoding) {
        return IntStream.range(0, target.columns().size())
                .boxed()
                .filter(place -> !encoding.leftOut().contains(place))
                .toList();
    }
}
