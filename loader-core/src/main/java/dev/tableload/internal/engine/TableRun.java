package dev.tableload.internal.engine;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.commit.Destination;
import dev.tableload.internal.feed.RunningFeed;
import dev.tableload.internal.pipeline.BatchOrigin;
import dev.tableload.internal.pipeline.Pipeline;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.plan.SourcePlan;
import dev.tableload.internal.rows.DroppedIndexes;
import dev.tableload.internal.step.Errands;
import dev.tableload.internal.step.Lookup;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.write.SinkPlan;
import dev.tableload.internal.write.TableSink;
import dev.tableload.internal.write.WriteResult;
import dev.tableload.spec.Writing;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Moves one load's records, a batch at a time, from its sources into a {@link Destination}, and accounts for them. */
final class TableRun {
    /** How a pass over the sources ended. */
    private enum End {
        DONE,
        STOPPED,
        REWOUND
    }

    private final LoadAccount load;
    private final Destination destination;
    private final BiFunction<PlannedSource, Batch, Runnable> converted;
    private final @Nullable DroppedIndexes dropped;
    private final @Nullable RunningFeed feed;

    private final AtomicInteger asked = new AtomicInteger();

    /** The batches that the sink still has. */
    private final Set<Batch> held = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The account of the batches that the sink let go before their fate was known. */
    private Tally unconfirmed = Tally.scratch();

    /** Whether anything has been written since the last commit. A new table counts. */
    private boolean unsaved;

    /** How many of the records to come were settled before this pass. */
    private long skip;

    /** Whether the sink rewound when it was flushed for a question to the database. */
    private boolean rewound;

    /** {@code converted} sees each batch before its steps, on any thread, and gives what is to run after them. */
    TableRun(
            LoadAccount load,
            Destination destination,
            BiFunction<PlannedSource, Batch, Runnable> converted,
            @Nullable DroppedIndexes dropped,
            @Nullable RunningFeed feed) {
        this.feed = feed;
        this.load = load;
        this.destination = destination;
        this.converted = converted;
        this.dropped = dropped;
        this.unsaved = load.plan().toCreate() != null && load.plan().writing().writers() > 1;
    }

    /** False if the listener stopped it. After a rewind the sink keeps all its batches, so there is at most one. */
    boolean copy() {
        End end = pass(load.plan().canRepeat(SourcePlan.Repeat.ANYWHERE));
        return (end == End.REWOUND ? pass(false) : end) == End.DONE;
    }

    /** Goes through the records that are not settled yet. */
    private End pass(boolean mayRewind) {
        List<PlannedSource> sources = load.plan().sources();
        skip = load.tally().counts().read();
        unconfirmed = Tally.scratch();
        held.clear();
        rewound = false;
        for (int next = 0; next < sources.size(); ) {
            try (TableSink sink =
                    destination.open(new SinkPlan(sources.get(next), dropped, mayRewind, asked), load.remarks())) {
                End end = commitIfDue(sink);
                for (int first = next;
                        end == End.DONE
                                && next < sources.size()
                                && (next == first || canFollow(sources.get(first), sources.get(next)));
                        next++) {
                    end = copy(next, sink);
                }
                end = end == End.DONE ? drain(sink, next / (double) sources.size()) : end;
                if (end != End.DONE) {
                    return end;
                }
            }
            destination.sinkEnded(load.tally().ids(), load.remarks());
        }
        return End.DONE;
    }

    /** Whether a source may go on in the sink of the one before. Waiting rows and sequences are dealt with after each sink. */
    private static boolean canFollow(PlannedSource first, PlannedSource next) {
        Target target = first.target();
        return target.equals(next.target())
                && target.table().selfReferences().isEmpty()
                && target.columns().stream().allMatch(column -> column.sequence() == null);
    }

    private End copy(int place, TableSink sink) {
        PlannedSource source = load.plan().sources().get(place);
        try (Pipeline batches = pipeline(source, sink)) {
            for (Batch batch; (batch = batches.next()) != null; ) {
                double share =
                        (place + batches.progress()) / load.plan().sources().size();
                compare(source, batch, sink, share);
                held.add(batch);
                unsaved = true;
                if (rewound
                        || !account(sink.write(batch))
                        || (mustKnowNow() && !account(sink.flush()))
                        || commitIfDue(sink) == End.REWOUND) {
                    return End.REWOUND;
                }
                if (!load.progress(share)) {
                    return End.STOPPED;
                }
            }
            load.timing().converted(batches.busyNanos());
            skip = Math.max(0, skip - batches.records());
            return rewound ? End.REWOUND : End.DONE;
        }
    }

    private Pipeline pipeline(PlannedSource source, TableSink sink) {
        Errands errands = new Errands(() -> settle(sink));
        Lookup.Tables tables = new Lookup.Tables(feed == null ? Map.of() : feed.parents(), errands);
        return new Pipeline(
                source,
                batch -> {
                    batch.loadId = load.id();
                    batch.attachment(Lookup.Tables.class, () -> tables);
                    return converted.apply(source, batch);
                },
                batch -> {
                    // Rows that are compared with the table's are mostly not sent, so encoding them ahead would be
                    // wasted.
                    if (feed == null || !feed.prepare(source.target(), batch)) {
                        sink.prepare(batch);
                    }
                },
                () -> (sink.wantsLargeBatches() ? 6 : 1) * Pipeline.BATCH_BYTES,
                skip,
                errands,
                feed != null && feed.goesRowByRow());
    }

    /** Ends any open statement, so that the connection can be asked something. */
    private void settle(TableSink sink) {
        rewound = rewound || !account(sink.flush());
    }

    /** Holds a batch against the table's stored rows, where a sync needs that or an upsert gains by it. */
    private void compare(PlannedSource source, Batch batch, TableSink sink, double share) {
        if (feed == null) {
            return;
        }
        long read = load.tally().counts().read();
        if (feed.wantsTable(read, load.tally().unchanged())) {
            settle(sink);
            long ahead = load.tally().counts().read() + batch.size();
            feed.readTable((long) (ahead / Math.max(share, 1e-9)) - ahead);
        }
        feed.see(source.target(), batch);
    }

    /** Whether the user has asked for batches of their own, or the limit on rejects is at stake. */
    private boolean mustKnowNow() {
        Writing writing = load.plan().writing();
        return writing.batchRows() != null
                || Limits.wouldExceed(
                        writing.maxRejects(),
                        load.tally().counts(),
                        () -> held.stream().mapToLong(batch -> batch.setAside).sum());
    }

    private End drain(TableSink sink, double share) {
        if (!account(sink.flush())) {
            return End.REWOUND;
        }
        for (Optional<WriteResult> more = sink.drain(); more.isPresent(); more = sink.drain()) {
            if (!account(more.get()) || commitIfDue(sink) == End.REWOUND) {
                return End.REWOUND;
            }
            if (!load.progress(share)) {
                return End.STOPPED;
            }
        }
        return End.DONE;
    }

    /** A part must be the first so many records, so none is committed while rows wait for their parents. */
    private End commitIfDue(TableSink sink) {
        if (sink.holdsRowsBack() || !destination.wantsCheckpoint(unsaved)) {
            return End.DONE;
        }
        if (!account(sink.flush())) {
            return End.REWOUND;
        }
        if (!sink.holdsRowsBack() && destination.checkpoint(load.part())) {
            unsaved = false;
            load.wasCommitted();
        }
        return End.DONE;
    }

    /** False if the sink has rewound. */
    private boolean account(WriteResult result) {
        if (!(result instanceof WriteResult.Accepted accepted)) {
            return false;
        }
        load.tally().count(accepted.counts());
        accepted.settled().forEach(load.tally()::settle);
        if (!accepted.settled().isEmpty() && unconfirmed.counts().read() > 0) {
            load.tally().absorb(unconfirmed);
            unconfirmed = Tally.scratch();
        }
        accepted.unconfirmed().forEach(unconfirmed::settle);
        for (Batch batch : accepted.released()) {
            held.remove(batch);
            BatchOrigin.of(batch).giveBack();
        }
        return true;
    }
}
