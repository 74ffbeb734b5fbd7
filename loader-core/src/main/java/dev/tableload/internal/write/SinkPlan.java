package dev.tableload.internal.write;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.rows.DroppedIndexes;
import dev.tableload.internal.rows.KeyedRows;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.rows.Screen;
import dev.tableload.internal.table.Target;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a sink is to write.
 *
 * @param source the first of the sources, which all have its target
 * @param dropped the indexes and keys that are built only after the rows
 * @param mayRewind whether the sink may let batches go, and ask for them again if it must
 * @param asked how many of the load's rejects the database has been asked about for their other problems
 */
public record SinkPlan(PlannedSource source, @Nullable DroppedIndexes dropped, boolean mayRewind, AtomicInteger asked) {
    public OtherProblems otherProblems(Dialect dialect) {
        return new OtherProblems(dialect, source.target(), asked);
    }

    public RowWriter inserter(Session session, Dialect dialect) {
        return dialect.writers()
                .inserter(session, source.target(), source.plan.spec().writing().method(), source.spelling.plain());
    }

    /** The sink that writes through one connection. */
    public TableSink open(Session session, Dialect dialect) {
        OptimisticSink sink = optimistic(session, dialect);
        return source.target().table().selfReferences().isEmpty() ? sink : new ParentsFirstSink(sink, source);
    }

    public OptimisticSink optimistic(Session session, Dialect dialect) {
        Target target = source.target();
        RowWriter inserter = inserter(session, dialect);
        RowWriter keyed =
                target.key() == null ? inserter : new KeyedWriter(inserter, keyedRows(session, dialect), target);
        RowWriter writer = dialect.transactions()
                .deferredChecks()
                .map(checks -> checks.checkingEarly(session, target.table(), keyed))
                .orElse(keyed);
        Supplier<Optional<Screen>> screen = () -> target.key() != null
                ? Optional.empty()
                : dropped != null ? dropped.screen(target) : dialect.writers().screen(session, target);
        OtherProblems others = otherProblems(dialect);
        return new OptimisticSink(
                target,
                new Trials(session, dialect, target, writer),
                screen,
                dropped != null && dropped.needsScreening(),
                mayRewind,
                batch -> others.find(session, batch));
    }

    private KeyedRows keyedRows(Session session, Dialect dialect) {
        KeyedRows plain = dialect.writers().keyedRows(session, source.target());
        return source.plan.feed().guardsUpdates()
                ? new GuardedUpdates(plain, session, dialect, source.target(), source.plan.feed())
                : plain;
    }
}
