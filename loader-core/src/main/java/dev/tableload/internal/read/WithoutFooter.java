package dev.tableload.internal.read;

import dev.tableload.internal.text.Values;
import java.util.ArrayList;
import java.util.List;

/** A source without its last records. Counting them first costs a quick pass, but holds nothing back in memory. */
record WithoutFooter(RecordSource whole, long records, Shape shape) implements RecordSource {
    static RecordSource of(RecordSource whole, int footer) {
        Shape shape = whole.shape();
        long count = 0;
        try (RecordReader reader = whole.open()) {
            for (Records records = new Records(shape.headers().size()); reader.fill(records, 256, 1 << 18); ) {
                count += records.count;
            }
        }
        List<String> notes = new ArrayList<>(shape.notes());
        notes.add(Values.count(Math.min(footer, count), "record") + " skipped at the end");
        return new WithoutFooter(
                whole,
                count - footer,
                new Shape(shape.headers(), shape.spare(), shape.traits(), shape.types(), shape.settings(), notes));
    }

    @Override
    public RecordReader open() {
        RecordReader reader = whole.open();
        return new RecordReader() {
            private long left = records;

            @Override
            public boolean fill(Records out, int mostRecords, int aboutBytes) {
                boolean filled = left > 0 && reader.fill(out, (int) Math.min(mostRecords, left), aboutBytes);
                left -= out.count;
                return filled;
            }

            @Override
            public double progress() {
                return reader.progress();
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }

    @Override
    public String name() {
        return whole.name();
    }

    @Override
    public void split(Records slice) {
        whole.split(slice);
    }

    @Override
    public byte[] raw(Records slice, int row) {
        return whole.raw(slice, row);
    }

    @Override
    public List<String> warnings() {
        return whole.warnings();
    }
}
