package dev.tableload.internal.step;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;

/**
 * A check, which rejects a row that fails, or a filter, which also sets aside one whose result is unknown.
 *
 * @param ordered whether the test is the user's code, which may remember rows, and so never sees a rejected one
 */
public record RuleStage(Reject.Kind kind, String label, Formula test, boolean ordered) implements Stage {
    @Override
    public void run(Batch batch) {
        boolean filter = kind == Reject.Kind.FILTERED;
        Problem failed = Problem.of(filter ? Code.FILTER : Code.RULE, label);
        for (int row = 0; row < batch.size(); row++) {
            try {
                if ((filter || ordered) ? !batch.isLive(row) : !test.appliesTo(batch, row)) {
                    continue;
                }
                Object passes = test.expr().eval().at(batch, row);
                if (passes == null ? filter : !(Boolean) passes) {
                    batch.reject(row, failed);
                }
            } catch (RowFailure e) {
                batch.reject(row, e.in(label, null));
            }
        }
    }
}
