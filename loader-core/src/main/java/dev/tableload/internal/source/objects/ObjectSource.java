package dev.tableload.internal.source.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Fingerprint;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.internal.source.typed.CellReader;
import dev.tableload.internal.source.typed.CellsReturn;
import dev.tableload.internal.source.typed.TypedSource;
import dev.tableload.internal.text.Digest;
import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldDef;
import dev.tableload.spi.Format;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** One iterable's objects as records. Its fingerprint is a by-product of the first reading that reaches the end. */
final class ObjectSource implements Fingerprint {
    private final String name;
    private final ObjectFields fields;
    private final Callable<Format.Cursor> cursors;
    private volatile @Nullable String digest;

    ObjectSource(String name, Iterable<?> objects, Inputs temporary) {
        this.name = name;
        this.fields = new ObjectFields(name);
        if (objects instanceof Collection) {
            objects.forEach(fields::meet);
            this.cursors = () -> new Walk(objects.iterator());
        } else {
            Path copy = RecordedValues.write(objects, fields, temporary);
            this.cursors = () -> new RecordedValues(copy, fields);
        }
    }

    RecordSource open(ExpectedHeaders expected) {
        List<String> headers = fields.count() == 0 ? expected.columns() : fields.names();
        return new TypedSource(
                name,
                new Shape(
                        headers,
                        0,
                        Set.of(Shape.Trait.CELLS, Shape.Trait.SPARSE),
                        fields.types(),
                        TypedSource.AS_CSV,
                        List.of()),
                Hashing::new,
                new CellsReturn(headers, null, null));
    }

    @Override
    public String beginning() {
        try (RecordReader reader = new CellReader(name, cursors, 1)) {
            Records first = new Records(fields.names().size());
            reader.fill(first, 16, 1 << 16);
            return fields.count() + "r" + Digest.of(Arrays.copyOf(first.bytes.array, first.bytes.size)) + "-";
        }
    }

    @Override
    public String whole() {
        if (digest == null) {
            try (RecordReader reader = new Hashing()) {
                Records records = new Records(fields.names().size());
                for (boolean more = true; more; ) {
                    more = reader.fill(records, 1024, 1 << 18);
                }
            }
        }
        return beginning() + digest;
    }

    @Override
    public void prefetch() {}

    private final class Walk implements Format.Cursor {
        private final Iterator<?> objects;
        private final List<FieldDef> defined = fields.definitions();
        private long number;

        Walk(Iterator<?> objects) {
            this.objects = objects;
        }

        @Override
        public List<FieldDef> fields() {
            return defined;
        }

        @Override
        public long next(Format.Cells cells) {
            Object object;
            try {
                boolean more = objects.hasNext();
                if (more != number < fields.count()) {
                    throw new ConcurrentModificationException();
                }
                if (!more) {
                    return 0;
                }
                object = objects.next();
            } catch (ConcurrentModificationException e) {
                throw new LoadException(
                        "the collection changed while it was being read; give the load a copy of it", e);
            }
            fields.give(object, cells);
            return ++number;
        }

        @Override
        public double progress() {
            return number / (double) Math.max(1, fields.count());
        }

        @Override
        public void close() {}
    }

    private final class Hashing implements RecordReader {
        private final RecordReader reader = new CellReader(name, cursors, 1);
        private final Digest text = new Digest().add(UTF_8.encode(String.join("\0", fields.names())));

        /** Tells "1","23" from "12","3", and a missing value from an empty one, wherever the batches end. */
        private long borders;

        @Override
        public boolean fill(Records out, int mostRecords, int aboutBytes) {
            if (!reader.fill(out, mostRecords, aboutBytes)) {
                digest = text + Long.toHexString(borders);
                return false;
            }
            text.add(ByteBuffer.wrap(out.bytes.array, 0, out.bytes.size));
            for (int row = 0; row < out.count; row++) {
                for (long[] cells : out.cells) {
                    borders = borders * 0x100000001B3L
                            + ((long) (Cell.to(cells[row]) - Cell.from(cells[row])) << 8 | (cells[row] & 0xFF));
                }
            }
            return true;
        }

        @Override
        public double progress() {
            return reader.progress();
        }

        @Override
        public void close() {
            reader.close();
        }
    }
}
