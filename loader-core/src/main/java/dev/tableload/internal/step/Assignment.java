package dev.tableload.internal.step;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldType;
import org.jspecify.annotations.Nullable;

/** Gives a slot the value of an expression: in every row, or only where it is missing. */
public final class Assignment implements Stage {
    private final Slot slot;
    private final Formula formula;
    private final String label;
    private final boolean onlyMissing;
    private final int marks;
    private final @Nullable Vector constant;

    /** Refuses an expression that can never fit. */
    public Assignment(Slot slot, Formula formula, String label, boolean onlyMissing, int marks) {
        this.slot = slot;
        this.formula = formula;
        Expr expr = formula.expr();
        this.label = label;
        this.onlyMissing = onlyMissing;
        this.marks = marks;
        if (!expr.type().mayFit(slot.type().kind())) {
            throw new LoadException(
                    label + ": " + slot.name() + " is " + slot.type() + ", but the expression gives " + expr.type());
        }
        Object value = expr.constant() ? expr.value() : null;
        Vector converted = Vector.single(slot.type());
        Flaw flaw = value == null ? null : slot.converter().put(value, converted, 0);
        if (value != null && flaw != null) {
            throw new LoadException(label + ": " + flaw.at(slot.name(), Values.text(value)));
        }
        this.constant = value == null || slot.type().kind() == FieldType.ARRAY ? null : converted;
    }

    /** As a default in an upsert: what it fills is only for a row that turns out to be new. */
    public Stage forNewRows(boolean required) {
        return batch -> {
            Vector vector = slot.in(batch);
            for (int row = 0; row < batch.size(); row++) {
                boolean absent = vector.state(row) == Vector.ABSENT;
                if (vector.isMissing(row)) {
                    assign(batch, row);
                    if (vector.has(row)) {
                        vector.markNewOnly(row, absent || required);
                    }
                }
            }
        };
    }

    @Override
    public void run(Batch batch) {
        Vector vector = slot.in(batch);
        for (int row = 0; row < batch.size(); row++) {
            if (!onlyMissing || vector.isMissing(row)) {
                assign(batch, row);
            }
        }
    }

    /** A rejected row gets its value too, where it can, so that later steps find its other problems. */
    void assign(Batch batch, int row) {
        if (!formula.appliesTo(batch, row)) {
            forget(batch, row);
            return;
        }
        if (constant != null) {
            slot.in(batch).copy(row, constant, 0);
            slot.in(batch).mark(row, marks);
            return;
        }
        try {
            Object value = formula.expr().eval().at(batch, row);
            if (value != null || !onlyMissing) {
                slot.put(batch, row, value, marks);
            }
        } catch (RowFailure e) {
            batch.reject(row, e.in(label, slot.name()));
            forget(batch, row);
        }
    }

    private void forget(Batch batch, int row) {
        if (batch.isFaulty(row)) {
            slot.in(batch).states[row] = Vector.INVALID;
        }
    }
}
