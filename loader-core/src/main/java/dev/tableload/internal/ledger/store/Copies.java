package dev.tableload.internal.ledger.store;

import dev.tableload.internal.config.Node;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Json;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadRecord;
import dev.tableload.spec.LoadSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** The ledger's loads that copied a whole table. A load's fingerprint says how far its migration has come. */
public record Copies(LedgerSession ledger) {
    /** How the name of a source ends whose rows were taken out of their table again, for lack of a parent. */
    public static final String ORPHANS = " (orphans)";

    /** How a fingerprint begins while its migration is unfinished. */
    public static final String UNFINISHED = "table ";

    /** The setting of a source under which the ledger keeps how its table was read. */
    public static final String RECORD = "migration";

    private static final String FINISHED = "migrated";
    private static final String ABANDONED = "abandoned";

    /** A table's latest copy, and the loads that set its orphans aside. */
    public record Copy(LoadRecord load, List<LoadRecord> orphans) {
        public boolean isUnfinished() {
            return String.valueOf(load.fingerprint()).startsWith(UNFINISHED);
        }

        public boolean isFinished() {
            return FINISHED.equals(load.fingerprint());
        }

        public List<LoadRecord> all() {
            return Stream.concat(Stream.of(load), orphans.stream()).toList();
        }

        /** What the load recorded of its source. */
        public Node source() {
            return new StoredSpec(load).source(load.source()).node();
        }

        public LoadSpec spec() {
            return new StoredSpec(load).settings(load.source()).build();
        }

        public Counts counts() {
            long taken = orphans.stream()
                    .mapToLong(sweep -> sweep.counts().rejected())
                    .sum();
            return load.counts().plus(new Counts(0, -taken, 0, 0, taken));
        }
    }

    /** Like {@link #latest}, where there may be no ledger, or one from before there were copies. */
    public static Map<String, Copy> of(LedgerSchema ledger, Session session) {
        return ledger.version(session) < 3 ? Map.of() : new Copies(ledger.on(session)).latest();
    }

    /** By the label of their table, the oldest first. */
    public Map<String, Copy> latest() {
        Map<String, Copy> copies = new LinkedHashMap<>();
        ledger.query("SELECT * FROM {loads} WHERE status = 'succeeded' AND (fingerprint LIKE '" + UNFINISHED
                        + "%' OR fingerprint IN ('" + FINISHED + "', '" + ABANDONED + "')) ORDER BY id")
                .map(ledger.loads()::record)
                .forEach(load -> {
                    Copy copy = copies.get(load.table());
                    if (copy != null && load.source().equals(copy.load.source() + ORPHANS)) {
                        copy.orphans.add(load);
                    } else {
                        copies.remove(load.table());
                        copies.put(load.table(), new Copy(load, new ArrayList<>()));
                    }
                });
        return copies;
    }

    /** Says that its rows are gone, so that no later run takes the table for complete. */
    public void abandon(Copy copy) {
        ledger.update("UPDATE {loads} SET fingerprint = '" + ABANDONED + "' WHERE id = :id")
                .bind("id", copy.load.id())
                .execute();
    }

    /** Says that these copies are in place, and points their replays there. */
    public void finish(Map<TableName, Copy> copies) {
        PreparedBatch batch =
                ledger.batch("UPDATE {loads} SET fingerprint = '" + FINISHED + "', spec = {json :spec} WHERE id = :id");
        copies.forEach((table, copy) -> {
            Map<String, @Nullable Object> spec = Json.members(copy.load.spec());
            spec.put("table", table.exact());
            batch.bind("spec", ledger.stored(Json.write(spec)))
                    .bind("id", copy.load.id())
                    .add();
        });
        batch.execute();
    }
}
