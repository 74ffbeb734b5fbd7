package dev.tableload.internal.query;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Fingerprint;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.text.Digest;
import dev.tableload.spi.Format;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One part's rows, which its owner writes one by one before they are loaded. They wait in a temporary file, so they can be tried again. */
public final class PartRows implements Dataset {
    private final String name;
    private final Shape shape;
    private final RowFile file = new RowFile();
    private final PackedRows rows = new PackedRows(this::keep);
    private long count;
    private long sum;

    public PartRows(String name, List<Exporter.Field> fields) {
        this.name = name;
        this.shape = QuerySource.shape(fields, false, Map.of()).with(Shape.Trait.PART);
        file.describe(fields);
    }

    public PackedRows rows() {
        return rows;
    }

    private void keep(Bytes block) {
        for (int start = 0, length; start < block.size; start += length) {
            length = PackedRows.length(block.array, start);
            long bits = new Digest()
                    .add(ByteBuffer.wrap(block.array, start, length))
                    .bits();
            // Checksums are linear, so their plain sum could miss values that have changed places between rows.
            sum += Digest.mix(Digest.mix(bits));
            count++;
        }
        file.append(block);
    }

    /** After the last row. Gives what tells these rows, in any order, from others. Ledgers hold it: never change how it is made. */
    public String end() {
        rows.flush();
        file.end(null);
        return count + "-" + HexFormat.of().toHexDigits(sum);
    }

    @Override
    public List<String> tableNames() {
        return List.of("-");
    }

    @Override
    public String missingTableRemedy() {
        return "Create it first";
    }

    @Override
    public List<RecordSource> open(ExpectedHeaders headers, Supplier<List<Format>> formats) {
        return List.of(new QuerySource(name, shape, file));
    }

    /** A part is known again by its own record in the ledger. */
    @Override
    public Optional<Fingerprint> fingerprint(RecordSource source) {
        return Optional.empty();
    }

    @Override
    public void close() {
        file.close();
    }
}
