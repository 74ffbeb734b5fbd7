package dev.tableload.internal.step;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Settles one column's missing values: the schema's default, the database's, NULL, {@code --fill-required}, or a reject.
 *
 * @param constantDefault the database's default, where it is a constant that need not be asked for each row
 * @param lastResort what {@code --fill-required} gives
 * @param mayExist whether the row may update another, which needs no value; the writer then rejects it if it is new
 * @param stepMayFill whether a step writes to it
 */
public record MissingValues(
        Slot slot,
        boolean required,
        @Nullable Assignment schemaDefault,
        boolean databaseDefault,
        @Nullable Assignment constantDefault,
        @Nullable Assignment lastResort,
        boolean mayExist,
        boolean stepMayFill)
        implements Stage {

    public static Problem missing(String column) {
        return new Problem(
                Code.MISSING, column, null, "is required", "a value is required; supply one, or give --default");
    }

    @Override
    public void run(Batch batch) {
        if (!required && schemaDefault == null && !databaseDefault) {
            return;
        }
        Vector vector = slot.in(batch);
        byte[] states = vector.states;
        for (int row = 0, count = batch.size(); row < count; row++) {
            if (states[row] != Vector.VALUE && vector.isMissing(row)) {
                complete(batch, vector, row);
            }
        }
    }

    private void complete(Batch batch, Vector vector, int row) {
        boolean absent = vector.state(row) == Vector.ABSENT;
        if (!batch.isLive(row) && !batch.isFaulty(row)) {
            return;
        }
        if (schemaDefault != null) {
            schemaDefault.assign(batch, row);
        }
        if (vector.isMissing(row)) {
            if (databaseDefault && (required || absent)) {
                if (constantDefault != null) {
                    constantDefault.assign(batch, row);
                } else {
                    vector.states[row] = Vector.DEFAULT;
                    vector.mark(row, Vector.FILLED);
                    batch.needsDefaults |= batch.isLive(row);
                }
            } else if (!required) {
                return;
            } else if (lastResort != null) {
                lastResort.assign(batch, row);
            } else if (mayExist) {
                vector.states[row] = Vector.LACKING;
            } else {
                batch.reject(row, missing(slot.name()));
            }
        }
        if (mayExist) {
            vector.markNewOnly(row, absent || required);
        }
    }
}
