package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Inference;
import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.db.Database;
import dev.tableload.internal.db.TableName;
import dev.tableload.internal.db.Written;
import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.plan.Plan;
import dev.tableload.internal.plan.Planner;
import dev.tableload.internal.plan.Subject;
import dev.tableload.internal.read.Input;
import dev.tableload.internal.read.Inputs;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.read.Wanted;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.step.RowView;
import dev.tableload.internal.text.Names;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.row.Reject;
import dev.tableload.row.Row;
import dev.tableload.spec.LoadSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The engine without a writer: gives the rows that a load would send. */
public final class Preview {
    private Preview() {}

    /** Takes the rules from the table if a database is given, else from the spec's schema, else from the values themselves. */
    public static LoadReport read(
            LoadSpec spec, @Nullable Database database, Consumer<Row> consumer, LoadListener listener) {
        long start = System.nanoTime();
        try (Inputs inputs = new Inputs();
                Plugins plugins = new Plugins(spec.plugins());
                Tally tally = new Tally(Loads.Progress.NONE, spec.writing().keepFiltered(), reject -> {})) {
            List<Input> files = inputs.of(spec.sources());
            Function<Wanted, List<RecordSource>> open =
                    wanted -> FileWork.sources(files, spec, wanted, inputs, plugins);
            Map<String, String> defaults = new HashMap<>();
            String label = requireNonNullElse(
                    spec.table(),
                    spec.entity() == null
                            ? files.get(0).baseName()
                            : spec.entity().name());
            Subject subject = database == null
                    ? Subject.virtual(new TableName("", label), label, spec, open, false)
                    : database.with(session -> {
                        Subject found = Subject.in(new Catalog(session, database.dialect()), spec, files, open);
                        defaults.putAll(Planner.constantDefaults(session, database.dialect(), found.table()));
                        return found;
                    });
            Planner planner = new Planner(subject.table(), plugins, defaults);
            List<Plan> plans = subject.sources().stream()
                    .map(source -> planner.plan(source, spec))
                    .toList();
            for (int i = 0; i < plans.size() && !listener.cancelled(); i++) {
                read(plans.get(i), tally, consumer, listener);
            }
            TableLoad.checkLimit(spec.writing().maxRejects(), tally.counts(), null);
            return Reports.of(
                    0,
                    LoadReport.Outcome.SUCCEEDED,
                    subject.table().label(),
                    tally.progress(),
                    Duration.ofNanos(System.nanoTime() - start),
                    tally,
                    plans,
                    List.of(),
                    subject.warnings());
        }
    }

    private static void read(Plan plan, Tally tally, Consumer<Row> consumer, LoadListener listener) {
        String table = plan.target.table().label();
        try (Pipeline batches = new Pipeline(plan, batch -> {}, () -> Pipeline.BATCH_BYTES, 0)) {
            for (Batch batch; !listener.cancelled() && (batch = batches.next()) != null; batches.spares.add(batch)) {
                Written given = new Written();
                Map<Integer, StoredReject> setAside = new HashMap<>();
                tally.settle(plan, batch, batch.size(), (reject, row) -> setAside.put(row, reject));
                for (int row = 0; row < batch.size() && !listener.cancelled(); row++) {
                    tally.read(1);
                    StoredReject reject = setAside.get(row);
                    if (batch.isLive(row)) {
                        consumer.accept(new RowView(plan.columns, batch, row).copy());
                        given.sent = ++given.inserted;
                    } else if (reject != null) {
                        tally.add(reject);
                        listener.setAside(reject.toReject(0, table, Reject.Status.OPEN));
                        TableLoad.checkLimit(plan.spec.writing().maxRejects(), tally.counts(), reject);
                    }
                }
                tally.count(given);
                tally.setAside.close();
                listener.progress(table, tally.counts(), batches.progress());
            }
        }
    }

    /** A schema for a spec's sources, from all their values. */
    public static Inference infer(LoadSpec spec) {
        try (Inputs inputs = new Inputs();
                Plugins plugins = new Plugins(spec.plugins())) {
            List<Input> files = inputs.of(spec.sources());
            return Inference.of(
                    requireNonNullElse(
                            spec.table(), Names.snakeCase(files.get(0).baseName())),
                    FileWork.sources(files, spec, Planner.wanted(null, spec), inputs, plugins),
                    spec);
        }
    }
}
