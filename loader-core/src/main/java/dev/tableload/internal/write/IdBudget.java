package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Target;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import java.util.Arrays;
import java.util.List;

/**
 * Bounds the generated ids that failed statements use up. A rollback does not give ids back, so trying a thousand rows
 * to find one bad row may cost a thousand ids, where single inserts would cost one. A statement may therefore risk only
 * what the rows that have landed so far have earned.
 */
final class IdBudget {
    private final Session session;
    private final Dialect dialect;
    private final Target target;
    private final List<Column> numbered;

    /** So many landed rows earn one id. A column with few ids can spare fewer. */
    private final int rowsPerId;

    private final int advance;
    private boolean drawing;
    private long landed;
    private long wasted;

    IdBudget(Session session, Dialect dialect, Target target) {
        this.session = session;
        this.dialect = dialect;
        this.target = target;
        this.numbered = target.table().columns().stream()
                .filter(Column::drawsFromSequence)
                .toList();
        long fewest = numbered.stream().mapToLong(Column::largestId).min().orElse(Long.MAX_VALUE);
        this.rowsPerId = fewest < Integer.MAX_VALUE ? 100 : 4;
        this.advance = (int) Math.min(32, fewest / 100);
    }

    /** Notes whether the database is to number any of a batch's rows. */
    void expect(Batch batch) {
        drawing = false;
        for (Column column : numbered) {
            int place = target.columns().indexOf(column);
            Vector ids = place < 0 ? null : target.vectors(batch)[place];
            drawing |= ids == null
                    || (batch.needsDefaults
                            && Arrays.stream(batch.liveRows()).anyMatch(row -> ids.state(row) == Vector.DEFAULT));
        }
    }

    /** The most rows that may be at stake at once. MariaDB reserves ids by 1, 2, 4 and so on, so this is a sum of those. */
    long mostRows() {
        return drawing
                ? Long.highestOneBit(Math.max(1, advance + landed / rowsPerId - wasted) + 1) - 1
                : Long.MAX_VALUE;
    }

    void landed(long rows) {
        landed += rows;
    }

    /** A single insert that fails uses up its id too. */
    void rolledBack(long rows) {
        wasted += drawing ? Math.max(0, rows - 1) : 0;
    }

    /** Fails the load if a value is out of range because a sequence has outgrown its column, which is no row's fault. */
    void requireRoomIf(Code refusal) {
        for (Column column : drawing && refusal == Code.OUT_OF_RANGE ? numbered : List.<Column>of()) {
            if (column.sequence() != null
                    && dialect.sequences()
                            .counter(session, target.table(), column)
                            .filter(counter -> counter.next() - 1 > column.largestId())
                            .isPresent()) {
                throw new LoadException("the sequence of " + target.table().label() + "." + column.name()
                        + " has outgrown the column, which holds up to " + column.largestId()
                        + "; give the column a wider type, or restart the sequence");
            }
        }
    }
}
