package dev.tableload.internal.step;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.text.Values;
import dev.tableload.schema.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named value of each row.
 *
 * @param index its vector in a batch
 * @param form how its column differs from the type
 * @param converter for values that were computed, not read
 */
public record Slot(int index, String name, DataType type, StoredForm form, Converter converter) {
    public Vector in(Batch batch) {
        return batch.vectors[index];
    }

    /** Whether a row has a value, or is known to lack one, in each of these. */
    static boolean areKnown(List<Slot> slots, Batch batch, int row) {
        for (Slot slot : slots) {
            int state = slot.in(batch).state(row);
            if (state == Vector.INVALID || state == Vector.DEFAULT) {
                return false;
            }
        }
        return true;
    }

    /** Stores a computed value; one that does not fit rejects the row. */
    public void put(Batch batch, int row, @Nullable Object value, int marks) {
        Vector vector = in(batch);
        Flaw flaw = value == null ? null : converter.put(value, vector, row);
        if (value == null) {
            vector.states[row] = Vector.MISSING;
        } else if (flaw != null) {
            batch.reject(row, flaw.at(name, Values.text(value)));
        } else if (marks != 0) {
            vector.mark(row, marks);
        }
    }
}
