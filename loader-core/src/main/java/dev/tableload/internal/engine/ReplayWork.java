package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.config.StepFormat;
import dev.tableload.internal.db.Catalog;
import dev.tableload.internal.ledger.LedgerSchema;
import dev.tableload.internal.ledger.Loads;
import dev.tableload.internal.ledger.Rejects;
import dev.tableload.internal.ledger.Spool;
import dev.tableload.internal.ledger.StoredSpec;
import dev.tableload.internal.plan.Subject;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.ReplaySource;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.step.Plugins;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A replay of one load's open rejects. */
final class ReplayWork implements Work, AutoCloseable {
    private final LoadRecord origin;
    private final RejectQuery query;
    private final Map<String, LoadSpec> specs = new LinkedHashMap<>();
    private final List<RecordSource> sources = new ArrayList<>();
    private final Map<String, Spool> taken = new LinkedHashMap<>();

    private ReplayWork(
            LoadRecord origin, Map<String, Long> counts, RejectQuery query, Consumer<LoadSpec.Builder> overrides) {
        this.origin = origin;
        this.query = query.withLoad(origin.id());
        StoredSpec stored = new StoredSpec(origin);
        counts.forEach((name, count) -> {
            LoadSpec.Builder builder = stored.settings(name);
            // A replay never deletes.
            overrides.accept(origin.mode() == Mode.REPLACE ? builder.mode(Mode.APPEND) : builder);
            LoadSpec spec = withJavaFilters(builder);
            if (spec.writing().mode() == Mode.REPLACE
                    || spec.writing().resumable()
                    || spec.writing().create()) {
                throw new LoadException("a replay cannot replace, create or be resumable; leave that option out");
            }
            Spool spool = new Spool();
            taken.put(name, spool);
            specs.put(name, spec);
            sources.add(new ReplaySource(stored.source(name).node(), spec.reading(), spool.rejects(), count));
        });
    }

    /** One replay for each load that has matching rejects. A failed load's are passed over, unless they were asked for. */
    static List<ReplayWork> of(
            LedgerSchema ledger, RejectQuery asked, boolean force, Consumer<LoadSpec.Builder> overrides) {
        RejectQuery query = asked.withStatus(Reject.Status.OPEN)
                .withKind(asked.kind() == null && asked.ids() == null ? Reject.Kind.REJECTED : asked.kind());
        return ledger.ifPresent(
                List.of(),
                () -> ledger.database().with(session -> {
                    Loads loads = new Loads(ledger, session);
                    List<ReplayWork> works = new ArrayList<>();
                    List<Long> failed = new ArrayList<>();
                    new Rejects(ledger, session).origins(query).forEach((id, counts) -> {
                        LoadRecord origin = loads.find(id)
                                .orElseThrow(
                                        () -> new LoadException(
                                                "the record of load " + id
                                                        + " is gone, and with it the settings for its rejects; export them, and load the file"));
                        if (origin.status() != LoadRecord.Status.SUCCEEDED) {
                            failed.add(id);
                            return;
                        }
                        loads.overwrittenSince(origin).filter(later -> !force).ifPresent(later -> {
                            throw new LoadException(
                                    "load " + later.id() + " changed " + origin.table() + " by " + later.mode()
                                            + " after load " + id
                                            + ", so its rejects may be out of date; give --force to replay them anyway, or dismiss them");
                        });
                        works.add(new ReplayWork(origin, counts, query, overrides));
                    });
                    if (!failed.isEmpty() && (works.isEmpty() || asked.ids() != null)) {
                        throw new LoadException(
                                "load " + failed.get(0)
                                        + " did not succeed, so its good rows are not in the table either; mend the file and load it again, then dismiss these rejects");
                    }
                    return works;
                }));
    }

    /** A filter in Java must be given again, or its rejects would land unchecked. It goes where it stood. */
    private LoadSpec withJavaFilters(LoadSpec.Builder builder) {
        List<Step> steps = new ArrayList<>(builder.build().steps());
        for (int place = 0; place < steps.size(); place++) {
            if (steps.get(place) instanceof Step.JavaRule lost && lost.filter() instanceof StepFormat.LostFilter) {
                Step given = steps.stream()
                        .skip(place + 1L)
                        .filter(step -> step instanceof Step.JavaRule rule
                                && !(rule.filter() instanceof StepFormat.LostFilter)
                                && rule.kind() == lost.kind())
                        .findFirst()
                        .orElseThrow(
                                () -> new LoadException(
                                        "load " + origin.id() + " had a step written in Java, \"" + lost.filter()
                                                + "\", which the ledger cannot keep; give it again, or drop the stored steps with --clear-steps"));
                steps.remove(given);
                steps.set(place, given);
            }
        }
        builder.clearSteps();
        steps.forEach(builder::step);
        return builder.build();
    }

    @Override
    public LoadSpec spec() {
        return specs.values().iterator().next();
    }

    @Override
    public LoadSpec specFor(RecordSource source) {
        return requireNonNull(specs.get(source.name()));
    }

    @Override
    public Subject open(Catalog catalog, Plugins plugins) {
        return new Subject(
                catalog.require(requireNonNull(spec().table()), "Name the one to replay into with --into"),
                sources,
                null,
                List.of());
    }

    @Override
    public String fingerprint(RecordSource source, Predicate<String> enough) {
        return "";
    }

    @Override
    public Long replayOf() {
        return origin.id();
    }

    /** Only now are the rejects read: another replay may have taken some while this one waited. */
    @Override
    public void begin(Rejects rejects) {
        close();
        rejects.take(
                query,
                reject -> Optional.ofNullable(taken.get(reject.source()))
                        .ifPresent(spool -> spool.add(out -> out.reject(reject))));
    }

    @Override
    public void store(Rejects rejects, long loadId, String table, Iterable<StoredReject> setAside) {
        taken.values().forEach(spool -> rejects.markReplayed(loadId, spool.rejects()));
        rejects.reopen(setAside);
    }

    @Override
    public void close() {
        taken.values().forEach(Spool::close);
    }
}
