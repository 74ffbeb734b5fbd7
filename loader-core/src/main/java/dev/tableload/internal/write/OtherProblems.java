package dev.tableload.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.database.ConstraintProbe;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.rows.Refusal;
import dev.tableload.internal.table.Check;
import dev.tableload.internal.table.Constraint;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Asks the database which of its constraints a rejected row would break too, so that one round of fixes can mend them all.
 * It only reads, and where a query fails it adds nothing. No statement may be open.
 */
public final class OtherProblems {
    /** Each row costs a small query for each constraint, so a load with many rejects asks about its first ones only. */
    private static final int MOST_ROWS = 1000;

    private final Dialect dialect;
    private final Target target;
    private final AtomicInteger asked;
    private final List<Constraint> constraints;

    /** {@code asked} counts the rows of the whole load that have been asked about. */
    OtherProblems(Dialect dialect, Target target, AtomicInteger asked) {
        this.dialect = dialect;
        this.target = target;
        this.asked = asked;
        this.constraints =
                target.table().constraints().stream().filter(this::canJudge).toList();
    }

    /** A trigger may change the values, a parent in the same table may come later, and a key may belong to the row's own stored self. */
    private boolean canJudge(Constraint constraint) {
        Table table = target.table();
        if (table.is(Table.Trait.REWRITES_ROWS)
                || constraint.columns().isEmpty()
                || target.places(constraint.columns()) == null) {
            return false;
        }
        if (constraint instanceof Key key) {
            return key.plain() && target.key() == null;
        }
        return constraint instanceof Check check
                ? !check.exclusion()
                : !((ForeignKey) constraint).parent().equals(table.name());
    }

    public void find(Session session, Batch batch) {
        if (batch.setAside == 0 || constraints.isEmpty() || asked.get() >= MOST_ROWS) {
            return;
        }
        int[] faulty = IntStream.range(0, batch.size())
                .filter(batch::isFaulty)
                .limit((long) MOST_ROWS - asked.get())
                .toArray();
        asked.addAndGet(faulty.length);
        for (Constraint constraint : constraints) {
            Vector[] parts = target.vectors(batch, requireNonNull(target.places(constraint.columns())));
            int[] rows = Rows.where(faulty, row -> isOpen(constraint, parts, batch, row));
            if (rows.length > 0
                    && !(constraint instanceof ForeignKey key
                            && dialect.catalog().hidesRows(session, key.parent()))) {
                session.attemptQuery(() -> new ConstraintProbe(session, dialect.syntax(), target)
                                .breaking(constraint, batch, rows))
                        .ifPresent(broken -> broken.stream()
                                .forEach(row ->
                                        batch.reject(row, Refusal.by(constraint).problem(target, batch, row))));
            }
        }
    }

    /** Whether a row has the values that a constraint reads, and none of them is known to be at fault. */
    private boolean isOpen(Constraint constraint, Vector[] parts, Batch batch, int row) {
        boolean nullsCount = constraint instanceof Check && target.key() == null;
        return Arrays.stream(parts)
                        .allMatch(part -> part.has(row) ? !part.isNewOnly(row) : nullsCount && part.isMissing(row))
                && batch.problems(row).stream()
                        .noneMatch(problem -> problem.column() == null
                                ? problem.code() == constraint.code()
                                : problem.column().equals(String.join(", ", constraint.columns())));
    }
}
