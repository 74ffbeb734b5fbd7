package dev.tableload.internal.ledger.repair;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.RejectKeeper;
import dev.tableload.internal.ledger.store.RejectWriter;
import dev.tableload.internal.ledger.store.Selection;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Reject;
import dev.tableload.spec.Reading;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rejects of a load of files. They supersede the open ones from earlier loads of the same files, which would
 * otherwise be listed and replayed twice.
 */
public final class NewRejects implements RejectKeeper {
    /** The sources of the table's earlier loads that have open rejects, the newest first. */
    private static final String EARLIER = """
            SELECT o.id, s.source, s.fingerprint FROM {loads} n
            JOIN {loads} o ON o.target_table = n.target_table AND COALESCE(o.viewpoint, '-') = COALESCE(n.viewpoint, '-')
            JOIN {load_sources} s ON s.load_id = o.id
            WHERE n.id = :id AND o.id < :first AND o.status <> 'running' AND o.replay_of IS NULL
              AND EXISTS (SELECT 1 FROM {rejects} r WHERE r.load_id = o.id AND r.status = 'open')
            ORDER BY o.id DESC""";

    private record Earlier(long load, String source, String fingerprint) {}

    @Override
    public @Nullable Long replayOf() {
        return null;
    }

    /** Files need nothing from the ledger. */
    @Override
    public void begin(LedgerSession ledger) {}

    @Override
    public void store(LedgerSession ledger, long loadId, String table, Iterable<StoredReject> setAside) {
        new RejectWriter(ledger, loadId, table).write(setAside);
    }

    @Override
    public List<String> conclude(LedgerSession ledger, long loadId, long firstOfJob) {
        List<Earlier> earlier = ledger.query(EARLIER)
                .bind("id", loadId)
                .bind("first", firstOfJob)
                .map((row, context) ->
                        new Earlier(row.getLong(1), ledger.text(row, "source"), ledger.text(row, "fingerprint")))
                .list();
        if (earlier.isEmpty()) {
            return List.of();
        }
        ledger.loads().dismissFailedTries(loadId);
        Map<String, String> names = new HashMap<>();
        ledger.query("SELECT fingerprint, source FROM {load_sources} WHERE load_id = :id")
                .bind("id", loadId)
                .map((row, context) -> Map.entry(ledger.text(row, "fingerprint"), ledger.text(row, "source")))
                .forEach(source -> names.put(source.getKey(), source.getValue()));
        StoredSpecs specs = new StoredSpecs(ledger);
        Map<Long, Long> dismissed = new TreeMap<>();
        Map<Long, Long> carried = new HashMap<>();
        Set<Long> fixed = new HashSet<>();
        for (Earlier old : earlier) {
            String name = names.get(old.fingerprint);
            if (name == null) {
                continue;
            }
            Selection theirs = Selection.ALL
                    .equal("load_id", old.load)
                    .equal("source", old.source)
                    .equal("status", Reject.Status.OPEN);
            Reading before = specs.of(old.load).settings(old.source).build().reading();
            Reading now = specs.of(loadId).settings(name).build().reading();
            StoredSpec.SourceSpec source = specs.of(loadId).source(name);
            if (before.equals(now)
                    && specs.of(old.load).source(old.source).headers().equals(source.headers())) {
                Handover handover = new Handover(
                        ledger.rejects(),
                        Selection.ALL.equal("load_id", loadId).equal("source", name),
                        "json".equals(source.node().text("format")),
                        fixed);
                ledger.rejects().forEachPage(theirs, handover::take);
                dismissed.merge(old.load, handover.dismissed(), Long::sum);
                carried.merge(old.load, handover.carried(), Long::sum);
            } else if (Objects.equals(before.sheet(), now.sheet())) {
                dismissed.merge(old.load, ledger.rejects().dismiss(theirs), Long::sum);
            }
        }
        return dismissed.entrySet().stream()
                .filter(load -> load.getValue() > 0)
                .map(load -> note(load.getKey(), load.getValue(), carried.getOrDefault(load.getKey(), 0L)))
                .toList();
    }

    private static String note(long load, long dismissed, long carried) {
        return "superseded " + Values.count(dismissed, "open reject") + " of load " + load
                + (carried == 0
                        ? ""
                        : "; " + carried + (carried == 1 ? " fix" : " fixes") + " carried over, to be replayed");
    }
}
