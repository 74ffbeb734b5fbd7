package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.commit.Checkpoint;
import dev.tableload.internal.commit.Destination;
import dev.tableload.internal.commit.Remarks;
import dev.tableload.internal.commit.SeenIds;
import dev.tableload.internal.convert.infer.Inference;
import dev.tableload.internal.database.Database;
import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.engine.planning.PlannedLoad;
import dev.tableload.internal.feed.RunningFeed;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.repair.NewRejects;
import dev.tableload.internal.plan.CleanedSource;
import dev.tableload.internal.plan.TablePlan;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.write.ConsumerSink;
import dev.tableload.internal.write.SinkPlan;
import dev.tableload.internal.write.TableSink;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Row;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spi.Format;
import java.util.function.Consumer;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** A load whose rows go to the caller's code instead of a table. */
public final class Preview {
    /** Nothing is written, so nothing is ever committed. */
    private record ToConsumer(TableSink sink) implements Destination {
        @Override
        public TableSink open(SinkPlan plan, Remarks remarks) {
            return sink;
        }

        @Override
        public boolean wantsCheckpoint(boolean unsaved) {
            return false;
        }

        @Override
        public boolean checkpoint(Checkpoint part) {
            return false;
        }

        @Override
        public void sinkEnded(SeenIds ids, Remarks remarks) {}
    }

    private Preview() {}

    /** Takes the rules from the table if a database is given. A listener that cancels just ends the reading. */
    public static LoadReport read(
            LoadSpec spec, @Nullable Database database, Consumer<Row> consumer, LoadListener listener) {
        long start = System.nanoTime();
        try (Dataset dataset = Engine.datasetOf(spec, listener, files -> files);
                Plugins plugins = new Plugins(spec.plugins());
                Session session = database == null ? null : database.open()) {
            TableFinder tables = database == null ? null : new TableFinder(requireNonNull(session), database.dialect());
            PlannedLoad plan = PlannedLoad.of(spec, dataset, plugins, tables, table -> table);
            try (LoadAccount load = new LoadAccount(plan, new NewRejects(), listener, start);
                    RunningFeed feed = tables == null
                            ? null
                            : new RunningFeed(tables, plan.sources().get(0), plan.lookups(), false)) {
                // The sink tells of rejects itself, so that they come in one order with the good rows.
                load.holdBackNews();
                RejectLimit limit = spec.writing().maxRejects();
                TableSink sink = new ConsumerSink(
                        consumer,
                        reject -> listener.setAside(
                                reject.toReject(0, plan.table().label())),
                        rejected -> listener.cancelled()
                                || Limits.wouldExceed(limit, load.tally().counts(), () -> rejected));
                new TableRun(load, new ToConsumer(sink), (source, batch) -> () -> {}, null, feed).copy();
                Limits.checkRejects(limit, load.tally().counts(), null);
                return load.report(LoadReport.Outcome.SUCCEEDED, 0, load.tally().progress());
            }
        } catch (JdbiException e) {
            throw requireNonNull(database).failure(e);
        }
    }

    /** A schema for a spec's sources, from all their values. */
    public static Inference infer(LoadSpec spec) {
        try (Dataset dataset = Engine.datasetOf(spec, LoadListener.NONE, files -> files);
                Plugins plugins = new Plugins(spec.plugins())) {
            return Inference.of(
                    requireNonNullElse(
                            spec.table(), Names.snakeCase(dataset.tableNames().get(0))),
                    dataset.open(TablePlan.expectedHeaders(null, spec), () -> plugins.all(Format.class)).stream()
                            .map(source -> CleanedSource.of(source, spec, null, plugins))
                            .toList(),
                    spec,
                    Integer.MAX_VALUE);
        }
    }
}
