package dev.tableload.internal.plan;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.FieldReader;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.convert.local.Habits;
import dev.tableload.internal.convert.pattern.Patterns;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up a field over all of a source's records, whatever became of them. It reads the source once more. */
public record FieldSum(
        RecordSource source, int field, @Nullable String pattern, Conversion conversion) {
    /** {@code unread} counts the records that could not be split, or whose value is no number. */
    public record Total(BigDecimal sum, long unread) {
        public static final Total NONE = new Total(BigDecimal.ZERO, 0);

        public Total plus(Total other) {
            return new Total(sum.add(other.sum), unread + other.unread);
        }
    }

    public Total total() {
        DataType type = DataType.of(FieldType.BIG_DECIMAL);
        Spelling spelling = new Spelling(conversion, source);
        Habits habits = Habits.of(source, conversion, true);
        String header = source.shape().headers().get(field);
        FieldReader reader = new FieldReader(
                field,
                header,
                type,
                Patterns.forField(field, header, type, StoredForm.Plain.FORM, pattern, spelling),
                Converter.of(type, spelling.plain()),
                habits);
        Batch batch = new Batch(source.shape().headers().size(), List.of(type));
        Records records = batch.records;
        BigDecimal sum = BigDecimal.ZERO;
        long unread = 0;
        try (RecordReader slices = source.open()) {
            while (slices.fill(records, 1024, 1 << 18)) {
                source.split(records);
                batch.reset();
                reader.read(batch, batch.vectors[0], 0, records.count);
                for (int row = 0; row < records.count; row++) {
                    if (!batch.isLive(row)
                            || records.faults[row] != null
                            || records.widths[row] > records.cells.length) {
                        unread++;
                    } else if (batch.vectors[0].get(row) instanceof BigDecimal value) {
                        sum = sum.add(value);
                    }
                }
            }
        }
        return new Total(sum, unread);
    }
}
