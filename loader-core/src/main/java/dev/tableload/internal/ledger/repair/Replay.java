package dev.tableload.internal.ledger.repair;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.config.StepFormat;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.RejectKeeper;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Fingerprint;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.replay.ReplaySource;
import dev.tableload.report.LoadRecord;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Step;
import dev.tableload.spi.Format;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One load's open rejects as the records of a new load, which marks them instead of storing new ones. */
public final class Replay implements Dataset, RejectKeeper {
    private final LoadRecord origin;
    private final RejectQuery query;
    private final Map<String, LoadSpec> specs = new LinkedHashMap<>();
    private final List<RecordSource> sources = new ArrayList<>();
    private final Map<String, Spool> taken = new LinkedHashMap<>();

    private Replay(
            LoadRecord origin, Map<String, Long> counts, RejectQuery query, Consumer<LoadSpec.Builder> overrides) {
        this.origin = origin;
        this.query = query.withLoad(origin.id());
        StoredSpec stored = new StoredSpec(origin);
        counts.forEach((name, count) -> {
            LoadSpec.Builder builder = stored.settings(name);
            // A replay never deletes.
            overrides.accept(origin.mode() == Mode.REPLACE ? builder.mode(Mode.APPEND) : builder);
            // A record that is filtered now must stay in the ledger, or it would count as replayed.
            LoadSpec spec = withJavaFilters(builder.keepFiltered(true));
            if (spec.writing().mode() == Mode.REPLACE
                    || spec.writing().resumable()
                    || spec.writing().create()
                    || !spec.writing().ledger()) {
                throw new LoadException(
                        "a replay cannot replace, create, be resumable or do without the ledger; leave that option out");
            }
            Spool spool = new Spool();
            taken.put(name, spool);
            specs.put(name, spec);
            sources.add(new ReplaySource(stored.source(name).node(), spec.reading(), spool.rejects(), count));
        });
    }

    /** One replay for each load that has matching rejects. A failed load's are passed over, unless they were asked for. */
    public static List<Replay> of(
            LedgerSession ledger, RejectQuery asked, boolean force, Consumer<LoadSpec.Builder> overrides) {
        RejectQuery query = asked.withStatus(Reject.Status.OPEN)
                .withKind(asked.kind() == null && asked.ids() == null ? Reject.Kind.REJECTED : asked.kind());
        List<Replay> replays = new ArrayList<>();
        List<Long> failed = new ArrayList<>();
        ledger.rejects().origins(query).forEach((id, counts) -> {
            LoadRecord origin = ledger.loads()
                    .find(id)
                    .orElseThrow(
                            () -> new LoadException(
                                    "the record of load " + id
                                            + " is gone, and with it the settings for its rejects; export them, and load the file with --ignore '#id'"));
            if (origin.status() != LoadRecord.Status.SUCCEEDED) {
                failed.add(id);
                return;
            }
            ledger.loads().overwrittenSince(origin).filter(later -> !force).ifPresent(later -> {
                throw new LoadException("load " + later.id() + " changed " + origin.table() + " by " + later.mode()
                        + " after load " + id
                        + ", so its rejects may be out of date; give --force to replay them anyway, or dismiss them");
            });
            replays.add(new Replay(origin, counts, query, overrides));
        });
        if (!failed.isEmpty() && (replays.isEmpty() || asked.ids() != null)) {
            throw new LoadException(
                    "load " + failed.get(0)
                            + (ledger.loads().progress(failed.get(0)).committed() > 0
                                    ? " did not finish; run its command again on the same files, and then replay"
                                    : " did not succeed, so its good rows are not in the table either; mend the file and load it again, then dismiss these rejects"));
        }
        return replays;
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

    public LoadSpec spec() {
        return specs.values().iterator().next();
    }

    @Override
    public List<String> tableNames() {
        return List.of(origin.table());
    }

    @Override
    public String missingTableRemedy() {
        return "Name the one to replay into with --into";
    }

    @Override
    public List<RecordSource> open(ExpectedHeaders headers, Supplier<List<Format>> formats) {
        return sources;
    }

    @Override
    public LoadSpec settingsFor(RecordSource source, LoadSpec spec) {
        return requireNonNull(specs.get(source.name()));
    }

    @Override
    public Optional<Fingerprint> fingerprint(RecordSource source) {
        return Optional.empty();
    }

    @Override
    public Long replayOf() {
        return origin.id();
    }

    /** Only now are the rejects read, and locked: another replay may have taken some while this one waited. */
    @Override
    public void begin(LedgerSession ledger) {
        close();
        ledger.rejects()
                .forEachPage(
                        ledger.rejects().matching(query),
                        page -> page.forEach(entry -> Optional.ofNullable(
                                        taken.get(entry.stored().source()))
                                .ifPresent(spool -> spool.add(out -> out.reject(entry.stored())))));
    }

    @Override
    public void store(LedgerSession ledger, long loadId, String table, Iterable<StoredReject> setAside) {
        taken.values().forEach(spool -> ledger.rejects().markReplayed(loadId, spool.rejects()));
        ledger.rejects().reopen(loadId, setAside);
    }

    @Override
    public List<String> conclude(LedgerSession ledger, long loadId, long firstOfJob) {
        return List.of();
    }

    @Override
    public void close() {
        taken.values().forEach(Spool::close);
    }
}
