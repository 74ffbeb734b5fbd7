package dev.tableload.internal.engine;

import dev.tableload.internal.ledger.store.RejectKeeper;
import dev.tableload.internal.source.Dataset;
import dev.tableload.spec.LoadSpec;

/** One load that is to be made: its settings, where its records come from, and what becomes of those that are set aside. */
record Task(LoadSpec spec, Dataset dataset, RejectKeeper keeper) {

    boolean isReplay() {
        return keeper.replayOf() != null;
    }
}
