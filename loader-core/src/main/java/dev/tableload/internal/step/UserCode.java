package dev.tableload.internal.step;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Type;
import dev.tableload.internal.text.Filters;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spi.EditableRow;
import dev.tableload.spi.Filter;
import dev.tableload.spi.Processor;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Stages that call the user's Java. An exception there is a fault of the code, not of a row, so it fails the load. */
public final class UserCode {
    private UserCode() {}

    public static Stage rule(Reject.Kind kind, Filter filter, Supplier<RowView.Columns> columns) {
        String reason = Filters.reason(filter);
        Expr.Eval test = (batch, row) -> {
            RowView view = new RowView(columns.get(), batch, row);
            try {
                return filter.test(view);
            } catch (RuntimeException | LinkageError e) {
                throw new LoadException(view.source() + ":" + view.line() + ": " + reason + " failed: " + e, e);
            }
        };
        return new RuleStage(kind, reason, new Formula(new Expr(Type.BOOLEAN, test, false, null), List.of()), true);
    }

    public static Stage processor(Processor<?> processor, List<Slot> writes, Supplier<RowView.Columns> columns) {
        return new Stage() {
            @Override
            public boolean ordered() {
                return true;
            }

            @Override
            public void run(Batch batch) {
                List<EditableRow> rows = Arrays.stream(batch.liveRows())
                        .<EditableRow>mapToObj(row -> new RowView(columns.get(), batch, row))
                        .toList();
                try {
                    if (!rows.isEmpty()) {
                        processor.processBatch(rows);
                    }
                } catch (RuntimeException | LinkageError e) {
                    throw new LoadException(
                            rows.get(0).source() + ": the processor \"" + processor.name() + "\" failed in lines "
                                    + rows.get(0).line() + " to "
                                    + rows.get(rows.size() - 1).line() + ": " + e,
                            e);
                }
                // It has not seen the rejected rows, so no later step may judge what it would have written.
                for (int row = 0; batch.setAside > 0 && row < batch.size(); row++) {
                    for (Slot slot : batch.isFaulty(row) ? writes : List.<Slot>of()) {
                        slot.in(batch).states[row] = Vector.INVALID;
                    }
                }
            }
        };
    }
}
