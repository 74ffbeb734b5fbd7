package dev.tableload.internal.step;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Type;
import java.util.List;

/** An expression with the slots that it reads. */
public record Formula(Expr expr, List<Slot> reads) {
    public static Formula literal(String text) {
        return new Formula(Expr.literal(Type.TEXT, text), List.of());
    }

    /** Whether it can be worked out for a row: one that is live, or one that is rejected for values which it does not read. */
    boolean appliesTo(Batch batch, int row) {
        return batch.isLive(row) || (batch.isFaulty(row) && Slot.areKnown(reads, batch, row));
    }
}
