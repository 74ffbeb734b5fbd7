package dev.tableload.internal.write;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.rows.ForwardingWriter;
import dev.tableload.internal.rows.KeyedRows;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.rows.Unchanged;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.step.MissingValues;
import dev.tableload.internal.table.Check;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.spec.Mode;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Skip and upsert: inserts the rows whose key is new, and skips or updates the others, as if one at a time. */
final class KeyedWriter extends ForwardingWriter {
    private final KeyedRows stored;
    private final Target target;
    private final boolean strictOrder;
    private final boolean independent;

    KeyedWriter(RowWriter inserter, KeyedRows stored, Target target) {
        super(inserter);
        this.stored = stored;
        this.target = target;
        Table table = target.table();
        this.strictOrder =
                table.is(Table.Trait.REWRITES_ROWS) || !table.selfReferences().isEmpty();
        // With no second unique key, rows with different keys cannot affect each other.
        this.independent = table.constraints().stream()
                        .noneMatch(c -> (c instanceof Key || (c instanceof Check check && check.exclusion()))
                                && !c.equals(target.key()))
                && target.keyPlaces().stream()
                        .allMatch(place -> target.columns().get(place).is(Column.Trait.BYTEWISE));
    }

    /** Defaults are only for new rows, and are fetched once those are known. */
    @Override
    public void fetchDefaults(Batch batch, int[] rows) {}

    @Override
    public boolean streams() {
        return false;
    }

    @Override
    public void sendTogether(Batch batch, int[] rows, Written written) {
        BitSet existing = stored.existing(batch, target.withKey(batch, rows));
        insert(batch, Rows.where(rows, row -> !existing.get(row)), written, true);
        change(batch, Rows.where(rows, existing::get), written, false);
    }

    @Override
    public void send(Batch batch, int[] all, Written written) {
        BitSet unchanged = Unchanged.of(batch);
        int[] rows = Rows.where(all, row -> !unchanged.get(row));
        if (rows.length < all.length) {
            written.unchanged += all.length - rows.length;
            written.existing.add(Map.entry(batch, Rows.where(all, unchanged::get)));
        }
        Vector[] key = target.vectors(batch, target.keyPlaces());
        int[] firsts = Rows.firstWithSameValues(key, rows, batch.size());
        // A trigger may drop a row or change its key, so a key that comes again must be looked up again.
        int segment = 0;
        BitSet seen = new BitSet();
        int[] segments = new int[batch.size()];
        for (int row : target.table().is(Table.Trait.REWRITES_ROWS) ? rows : new int[0]) {
            if (seen.get(firsts[row])) {
                seen.clear();
                segment++;
            }
            seen.set(firsts[row]);
            segments[row] = segment;
        }
        for (int[] some : segment == 0 ? List.of(rows) : Rows.runs(rows, row -> segments[row])) {
            send(batch, some, target.withKey(batch, some), firsts, written);
        }
    }

    private void send(Batch batch, int[] rows, int[] keyed, int[] firsts, Written written) {
        BitSet existing = stored.existing(batch, keyed);
        BitSet wasThere = (BitSet) existing.clone();
        long unchanged = written.unchanged;
        // A key's later rows find the one that its first inserts, unless that lacks a value.
        Vector[] vectors = target.vectors(batch);
        BitSet claimed = new BitSet();
        boolean repeats = false;
        for (int row : keyed) {
            repeats |= firsts[row] != row;
            if (claimed.get(firsts[row])) {
                existing.set(row);
            } else if (!existing.get(row) && lacking(vectors, row) < 0) {
                claimed.set(firsts[row]);
            }
        }
        if (strictOrder || (repeats && !independent)) {
            for (int[] run : Rows.runs(rows, existing::get)) {
                if (existing.get(run[0])) {
                    change(batch, run, written, false);
                } else {
                    insert(batch, run, written, false);
                }
            }
        } else {
            // Updating first splits fewer index pages. Where the order may matter, inserts go first: if it does, they
            // fail, and bisection then restores the file's.
            int[] found = Rows.where(rows, row -> existing.get(row) && firsts[row] == row);
            if (independent) {
                change(batch, found, written, true);
            }
            insert(batch, Rows.where(rows, row -> !existing.get(row)), written, false);
            if (!independent) {
                change(batch, found, written, false);
            }
            change(batch, Rows.where(rows, row -> existing.get(row) && firsts[row] != row), written, false);
        }
        // A trigger may delete a row between its look-up and its turn. So may another session, and the update then
        // finds
        // nothing to change.
        boolean atRisk = (rows.length > 1 && target.table().is(Table.Trait.REWRITES_ROWS))
                || (written.unchanged > unchanged && !stored.locksRows());
        written.stale |= atRisk
                && !stored.existing(batch, Rows.where(keyed, wasThere::get)).equals(wasThere);
    }

    private static int lacking(Vector[] vectors, int row) {
        for (int place = 0; place < vectors.length; place++) {
            if (vectors[place].state(row) == Vector.LACKING) {
                return place;
            }
        }
        return -1;
    }

    private void insert(Batch batch, int[] rows, Written written, boolean together) {
        Vector[] vectors = target.vectors(batch);
        int[] whole = Rows.where(rows, row -> {
            int place = lacking(vectors, row);
            if (place >= 0) {
                written.unstored.add(new Written.Entry(
                        batch,
                        row,
                        MissingValues.missing(target.columns().get(place).name())));
            }
            return place < 0;
        });
        if (whole.length > 0) {
            inner.fetchDefaults(batch, whole);
            if (together) {
                inner.sendTogether(batch, whole, written);
            } else {
                inner.send(batch, whole, written);
            }
            inner.finish(written);
        }
    }

    private void change(Batch batch, int[] rows, Written written, boolean anyOrder) {
        if (target.mode() == Mode.SKIP) {
            for (int row : rows) {
                written.unstored.add(new Written.Entry(batch, row, null));
            }
        } else if (rows.length > 0) {
            long before = written.updated + written.unstored.size();
            if (anyOrder) {
                stored.updateAll(batch, rows, written);
            } else {
                stored.update(batch, rows, written);
            }
            written.unchanged += rows.length - (written.updated + written.unstored.size() - before);
            written.existing.add(Map.entry(batch, rows));
        }
    }
}
