package dev.tableload.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.config.Entries;
import dev.tableload.internal.text.Values;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A source without its last records. Counting them first costs a quick pass, but holds nothing back in memory. */
public record WithoutFooter(RecordSource whole, long records, Shape shape) implements RecordSource {
    private static final int MOST_SHOWN = 5;
    private static final int MOST_KEPT = 1000;
    private static final int LONGEST = 2000;
    private static final int MOST_FOOTER_FIELDS = 50;

    /** The records that are left out are shown and kept, because in a file that was cut short they are real ones. */
    public static RecordSource of(RecordSource whole, int footer) {
        Shape shape = whole.shape();
        long count = 0;
        Deque<Map<String, Object>> last = new ArrayDeque<>();
        int kept = Math.min(footer, MOST_KEPT);
        try (RecordReader reader = whole.open()) {
            for (Records records = new Records(shape.headers().size()); reader.fill(records, 256, 1 << 18); ) {
                count += records.count;
                for (int row = Math.max(0, records.count - kept); row < records.count; row++) {
                    String raw = Values.cut(new String(whole.raw(records, row), UTF_8), LONGEST);
                    last.addLast(new Entries()
                            .put("line", records.lines[row])
                            .put("raw", raw)
                            .map());
                    if (last.size() > kept) {
                        last.removeFirst();
                    }
                }
            }
        }
        List<Map<String, Object>> lines = List.copyOf(last);
        List<String> notes = new ArrayList<>(shape.notes());
        notes.add(Values.count(Math.min(footer, count), "record") + " skipped at the end"
                + lines.stream()
                        .limit(MOST_SHOWN)
                        .map(line ->
                                ", line " + line.get("line") + ": " + Values.cut(String.valueOf(line.get("raw")), 200))
                        .collect(joining())
                + (lines.size() > MOST_SHOWN ? ", and more; \"tableload loads show\" has them" : ""));
        Map<String, Object> settings = new HashMap<>(shape.settings());
        settings.put("footer", lines);
        return new WithoutFooter(
                whole,
                count - footer,
                new Shape(shape.headers(), shape.spare(), shape.traits(), shape.types(), settings, notes));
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

    @Override
    public ReturnFormat returnFormat() {
        return whole.returnFormat();
    }

    /** A footer often has other fields than the records, so it is split with room for more. */
    @Override
    public List<Object> footer() {
        Records last = new Records(shape.headers().size() + MOST_FOOTER_FIELDS);
        try (RecordReader reader = whole.open()) {
            for (Records next = new Records(last.cells.length); reader.fill(next, 256, 1 << 18); ) {
                Records spare = last;
                last = next;
                next = spare;
            }
        }
        if (last.count == 0) {
            return List.of();
        }
        int row = last.count - 1;
        List<Object> fields = new ArrayList<>(List.of(new String(whole.raw(last, row), UTF_8)));
        whole.split(last);
        for (int field = 0; field < Math.min(last.widths[row], last.cells.length); field++) {
            String text = last.text(last.cells[field][row]);
            fields.add(
                    Cell.is(last.cells[field][row], Cell.TYPED) && text.matches("-?\\d+(\\.\\d+)?(E-?\\d{1,3})?")
                            ? new BigDecimal(text)
                            : text);
        }
        return fields;
    }
}
