package dev.tableload.internal.engine;

import dev.tableload.internal.ledger.store.RejectKeeper;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.table.Table;
import dev.tableload.spec.LoadSpec;
import java.util.function.UnaryOperator;

/**
 * One load that is to be made: its settings, where its records come from, and what becomes of those that are set aside.
 *
 * @param view turns the table as the catalog has it into the table that the load is planned for
 */
public record Task(LoadSpec spec, Dataset dataset, RejectKeeper keeper, UnaryOperator<Table> view) {
    Task(LoadSpec spec, Dataset dataset, RejectKeeper keeper) {
        this(spec, dataset, keeper, UnaryOperator.identity());
    }

    boolean isReplay() {
        return keeper.replayOf() != null;
    }
}
