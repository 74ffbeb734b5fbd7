package dev.tableload.internal.plan;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.FieldReader;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.local.Habits;
import dev.tableload.internal.convert.pattern.Patterns;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns a batch's records into typed values.
 *
 * @param shortest the fewest fields that a record may have
 */
record Fields(RecordSource source, List<Reader> readers, int shortest, Habits habits) {
    private static final int BLOCK_ROWS = 128;

    /** A field, the slot that it fills, and the user's pattern for it. */
    record Binding(int field, Slot slot, @Nullable String pattern) {}

    record Reader(int field, Slot slot, FieldReader reader) {}

    static Fields of(RecordSource source, SourcePlan plan, Spelling spelling) {
        Table table = plan.target().table();
        Habits habits = Habits.of(
                source,
                plan.spec().conversion(),
                plan.spec().entity() == null && (plan.spec().writing().create() || table.is(Table.Trait.VIRTUAL)));
        Shape shape = source.shape();
        List<Reader> readers = new ArrayList<>();
        for (Binding binding : plan.bindings()) {
            Slot slot = binding.slot;
            Converter local =
                    Patterns.forField(binding.field, slot.name(), slot.type(), slot.form(), binding.pattern, spelling);
            Converter typed = slot.form()
                    .converter(
                            slot.type(),
                            spelling.typed(shape.types().get(shape.headers().get(binding.field))));
            FieldType kind = slot.type().kind();
            if (slot.index() < table.columns().size()
                    && !table.columns().get(slot.index()).notNull()
                    && !kind.isText()
                    && !List.of(FieldType.ENUM, FieldType.OTHER).contains(kind)) {
                habits.markers().witness(binding.field);
            }
            readers.add(new Reader(
                    binding.field,
                    slot,
                    new FieldReader(binding.field, slot.name(), slot.type(), local, typed, habits)));
        }
        return new Fields(source, readers, plan.shortestRecord(), habits);
    }

    void convert(Batch batch) {
        Records records = batch.records;
        source.split(records);
        batch.reset();
        int expected = records.cells.length;
        boolean hasReasons = source.shape().headers().contains(Shape.PROBLEM)
                && !source.shape().is(Shape.Trait.SPARSE);
        for (int row = 0; row < records.count; row++) {
            if (hasReasons) {
                dropMisplacedReason(records, row);
            }
            int width = records.widths[row];
            if (records.faults[row] == null && (width > expected || width < shortest)) {
                String reason = "has too " + (width > expected ? "many" : "few") + " fields";
                records.faults[row] = new Problem(
                        Code.FIELD_COUNT,
                        null,
                        null,
                        reason,
                        "the record has " + Values.count(width, "field") + ", not " + expected
                                + (" ".equals(source.shape().settings().get("delimiter"))
                                        ? "; each space ends a field, so give --widths or --layout if the columns are aligned"
                                        : width > expected
                                                ? "; put quotes around a value that holds the separator"
                                                : "; give --short-rows pad if the last ones are just missing"));
            }
            Problem fault = records.faults[row];
            if (fault != null) {
                batch.reject(row, fault);
                for (long[] cells : records.cells) {
                    cells[row] = Cell.ABSENT;
                }
            }
        }
        // A few rows at a time, so that their bytes are still in the fastest cache for each further column.
        for (int first = 0; first < records.count; first += BLOCK_ROWS) {
            convert(batch, first, Math.min(records.count, first + BLOCK_ROWS));
        }
    }

    /** In a rejects file, a short record's reason stands where its next value would. */
    private static void dropMisplacedReason(Records records, int row) {
        List<String> texts = records.texts(row);
        int last = texts.size() - 1;
        while (last > 0 && texts.get(last).isEmpty()) {
            last--;
        }
        if (last > 0 && last < records.cells.length - 1 && ReturnFormat.isProblem(texts.get(last))) {
            records.endRecord(row, last);
        }
    }

    private void convert(Batch batch, int firstRow, int endRow) {
        for (Reader reader : readers) {
            reader.reader.read(batch, reader.slot.in(batch), firstRow, endRow);
        }
    }

    /** Points out columns in whose first records a word such as NULL stands for nothing. */
    List<String> undeclaredMarkers(Records records) {
        List<String> warnings = new ArrayList<>();
        for (Reader reader : source.shape().is(Shape.Trait.STORED) ? List.<Reader>of() : readers) {
            Map<String, Integer> counts = new TreeMap<>();
            for (int row = 0; row < records.count; row++) {
                long cell = records.cells[reader.field][row];
                int length = Cell.to(cell) - Cell.from(cell);
                if (length >= 2 && length <= 4 && FieldReader.looksMissing(records.text(cell))) {
                    counts.merge(records.text(cell), 1, Integer::sum);
                }
            }
            counts.forEach((marker, count) -> {
                boolean isValue = marker.equalsIgnoreCase("nan")
                        && reader.slot.type().kind().isNumber();
                if (count >= 2
                        && count * 5 >= records.count
                        && !habits.markers()
                                .isMissing(marker, false, reader.slot.type().kind())
                        && !isValue) {
                    warnings.add(source.name() + ": " + reader.slot.name() + " is often \"" + marker
                            + "\", which is read as text; give --null " + Names.typed(marker) + " if it means missing");
                }
            });
        }
        return warnings;
    }
}
