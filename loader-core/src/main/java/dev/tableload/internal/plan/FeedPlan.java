package dev.tableload.internal.plan;

import dev.tableload.internal.table.Column;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The options of a recurring feed, resolved against the table.
 *
 * @param newer the column by which an older row is known
 * @param within the values of the rows that a sync concerns
 */
public record FeedPlan(@Nullable Column newer, Map<Column, Object> within, List<Retirement> retire) {
    /**
     * A column that marks a row as retired.
     *
     * @param value gives the mark, for a load's id
     * @param varies whether each load has another mark, such as its time
     * @param restores whether a row that returns gets the column's default, because the source does not supply it
     */
    public record Retirement(Column column, LongFunction<@Nullable Object> value, boolean varies, boolean restores) {}

    /** Whether a stored row must be looked at before it is updated. */
    public boolean guardsUpdates() {
        return newer != null || !within.isEmpty() || retire.stream().anyMatch(Retirement::restores);
    }
}
