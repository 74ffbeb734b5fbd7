package dev.tableload.internal.commit;

import dev.tableload.internal.write.SinkPlan;
import dev.tableload.internal.write.TableSink;

/** Where a table's rows go, and what is to happen between its batches. */
public interface Destination {
    /** The sink for some sources that have one target. */
    TableSink open(SinkPlan plan, Remarks remarks);

    /** Whether a part should be committed now. {@code unsaved} says that there is anything to commit. */
    boolean wantsCheckpoint(boolean unsaved);

    /** Commits a part, after the sink was flushed. False if its rows cannot stand without those that follow. */
    boolean checkpoint(Checkpoint part);

    /** Called when a sink is done, so that the rows of the next one can get ids past these. */
    void sinkEnded(SeenIds ids, Remarks remarks);
}
