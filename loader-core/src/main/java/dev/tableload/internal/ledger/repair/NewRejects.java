package dev.tableload.internal.ledger.repair;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.RejectKeeper;
import dev.tableload.internal.ledger.store.RejectPages;
import dev.tableload.internal.ledger.store.RejectWriter;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.Selection;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Reading;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the rejects of a load of files. They supersede the open ones from earlier loads of the same files, which would
 * otherwise be listed and replayed twice.
 */
public final class NewRejects implements RejectKeeper {
    private static final String SAME_TABLE = """
            {loads} o ON o.target_table = n.target_table AND COALESCE(o.viewpoint, '-') = COALESCE(n.viewpoint, '-') AND o.replay_of IS NULL
              AND EXISTS (SELECT 1 FROM {rejects} r WHERE r.load_id = o.id AND r.status = 'open')""";

    /** A source of an earlier load that has open rejects. */
    private record Earlier(long load, String source, String fingerprint, boolean failedTry) {}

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
        List<Earlier> earlier = ledger.query(
                        """
                SELECT o.id, s.source, s.fingerprint, o.status, o.records_committed, o.source AS theirs, n.source AS ours
                FROM {loads} n JOIN\s""" + SAME_TABLE
                                + " JOIN {load_sources} s ON s.load_id = o.id WHERE n.id = :id AND o.id < :first AND o.status <> 'running' ORDER BY o.id")
                .bind("id", loadId)
                .bind("first", firstOfJob)
                .map((row, context) -> new Earlier(
                        row.getLong(1),
                        ledger.text(row, "source"),
                        ledger.text(row, "fingerprint"),
                        row.getString("status").equals("failed")
                                && row.getLong("records_committed") == 0
                                && row.getString("theirs").equals(row.getString("ours"))))
                .list();
        if (earlier.isEmpty()) {
            return List.of();
        }
        Map<String, String> names = new HashMap<>();
        ledger.query("SELECT fingerprint, source FROM {load_sources} WHERE load_id = :id")
                .bind("id", loadId)
                .map((row, context) -> Map.entry(ledger.text(row, "fingerprint"), ledger.text(row, "source")))
                .forEach(source -> names.put(source.getKey(), source.getValue()));
        Map<Long, StoredSpec> specs = new HashMap<>();
        BiFunction<Long, String, LoadSpec> settings = (load, source) -> specs.computeIfAbsent(
                        load, id -> new StoredSpec(ledger.loads().find(id).orElseThrow()))
                .settings(source)
                .build();
        Map<Long, long[]> counts = new TreeMap<>();
        for (Earlier old : earlier) {
            Selection theirs = Selection.ALL
                    .equal("load_id", old.load)
                    .equal("source", old.source)
                    .equal("status", Reject.Status.OPEN);
            String name = names.get(old.fingerprint);
            Reading before =
                    name == null ? null : settings.apply(old.load, old.source).reading();
            if (name != null
                    && before != null
                    && Objects.equals(
                            before.sheet(),
                            settings.apply(loadId, name).reading().sheet())) {
                long[] count = counts.computeIfAbsent(old.load, id -> new long[2]);
                // Only records that were read in the same way show, by differing, that one was fixed.
                boolean comparable = before.equals(settings.apply(loadId, name).reading())
                        && requireNonNull(specs.get(old.load))
                                .source(old.source)
                                .headers()
                                .equals(requireNonNull(specs.get(loadId))
                                        .source(name)
                                        .headers());
                count[1] += comparable
                        ? carryFixes(
                                ledger,
                                theirs,
                                Selection.ALL.equal("load_id", loadId).equal("source", name))
                        : 0;
                count[0] += ledger.rejects().dismiss(theirs);
            } else if (old.failedTry) {
                // The file has been mended since, and its rejects only showed why that try failed.
                ledger.rejects().dismiss(theirs);
            }
        }
        return counts.entrySet().stream()
                .filter(load -> load.getValue()[0] > 0)
                .map(load ->
                        "superseded " + Values.count(load.getValue()[0], "open reject") + " of load " + load.getKey()
                                + (load.getValue()[1] == 0
                                        ? ""
                                        : "; " + load.getValue()[1] + (load.getValue()[1] == 1 ? " fix" : " fixes")
                                                + " carried over, to be replayed"))
                .toList();
    }

    /** Both lists are in file order. A line with several records has no sure twin, and is passed over. */
    private static long carryFixes(LedgerSession ledger, Selection theirs, Selection ours) {
        RejectPages pages = new RejectPages(ours, false);
        Iterator<Rejects.Entry> fresh = RejectPages.iterate(size -> pages.next(ledger.rejects(), size));
        Deque<StoredReject> ahead = new ArrayDeque<>();
        LongAdder carried = new LongAdder();
        ledger.rejects().forEachPage(theirs, page -> {
            List<Fixes.Edit> edits = new ArrayList<>();
            for (Rejects.Entry entry : page) {
                StoredReject old = entry.stored();
                do {
                    ahead.removeIf(twin -> twin.line() < old.line());
                } while (ahead.size() < 2
                        && fresh.hasNext()
                        && ahead.add(fresh.next().stored()));
                List<StoredReject> twins =
                        ahead.stream().filter(twin -> twin.line() == old.line()).toList();
                if (twins.size() == 1
                        && !(old.raw().equals(twins.get(0).raw())
                                && Objects.equals(old.fields(), twins.get(0).fields()))) {
                    edits.add(new Fixes.Edit(
                            twins.get(0).id(),
                            old.fields() == null ? null : Json.members(old.fields()),
                            old.raw().equals(twins.get(0).raw()) ? null : old.raw()));
                }
            }
            carried.add(new Fixes(ledger.rejects()).apply(edits));
        });
        return carried.sum();
    }
}
