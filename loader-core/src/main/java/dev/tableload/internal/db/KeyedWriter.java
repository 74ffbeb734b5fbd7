package dev.tableload.internal.db;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.step.Completion;
import dev.tableload.spec.Mode;
import java.util.Arrays;
import java.util.BitSet;

/** Skip and upsert: inserts the rows whose key is new, and skips or updates the others, as if one at a time. */
final class KeyedWriter implements RowWriter {
    private final RowWriter inserter;
    private final KeyedRows stored;
    private final Target target;
    private final boolean strictOrder;
    private final boolean independent;

    KeyedWriter(RowWriter inserter, KeyedRows stored, Target target) {
        this.inserter = inserter;
        this.stored = stored;
        this.target = target;
        Table table = target.table();
        this.strictOrder =
                table.is(Table.Trait.REWRITES_ROWS) || !table.selfReferences().isEmpty();
        // With no second unique key, rows with different keys cannot affect each other.
        this.independent = table.constraints().stream()
                        .noneMatch(
                                c -> (c.isUnique() || c.kind() == Constraint.Kind.EXCLUSION) && !c.equals(target.key()))
                && target.keyPlaces().stream()
                        .allMatch(place -> target.columns().get(place).is(Column.Trait.BYTEWISE));
    }

    @Override
    public void prepare(Batch batch) {
        inserter.prepare(batch);
    }

    @Override
    public void sendTogether(Batch batch, int[] rows, Written written) {
        Vector[] key = target.vectors(batch, target.keyPlaces());
        BitSet existing = stored.existing(batch, Rows.where(rows, row -> Rows.isComplete(key, row)));
        insert(batch, Rows.where(rows, row -> !existing.get(row)), written, true);
        change(batch, Rows.where(rows, existing::get), written, false);
    }

    @Override
    public void send(Batch batch, int[] rows, Written written) {
        Vector[] key = target.vectors(batch, target.keyPlaces());
        for (int[] left = rows; left.length > 0; ) {
            int[] keyed = Rows.where(left, row -> Rows.isComplete(key, row));
            int[] firsts = Rows.firstWithSameValues(key, left, batch.size());
            BitSet existing = stored.existing(batch, keyed);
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
                left = sendInRuns(batch, left, existing, written);
            } else {
                // Inserts go first: where that order matters, it fails, and bisection then restores the file's.
                insert(batch, Rows.where(left, row -> !existing.get(row)), written, false);
                change(batch, Rows.where(left, row -> existing.get(row) && firsts[row] == row), written, independent);
                change(batch, Rows.where(left, row -> existing.get(row) && firsts[row] != row), written, false);
                return;
            }
        }
    }

    /** Gives the rows that must be looked up again, because a trigger dropped a row that they counted on. */
    private int[] sendInRuns(Batch batch, int[] rows, BitSet existing, Written written) {
        int done = 0;
        for (int[] run : Rows.runs(rows, existing::get)) {
            long dropped = written.sent - written.inserted;
            if (existing.get(run[0])) {
                change(batch, run, written, false);
            } else {
                insert(batch, run, written, false);
            }
            done += run.length;
            if (written.sent - written.inserted > dropped) {
                break;
            }
        }
        return Arrays.copyOfRange(rows, done, rows.length);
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
                written.unstored.add(new Written.Unstored(
                        batch,
                        row,
                        Completion.missing(target.columns().get(place).name())));
            }
            return place < 0;
        });
        if (whole.length > 0) {
            inserter.complete(batch, whole);
            if (together) {
                inserter.sendTogether(batch, whole, written);
            } else {
                inserter.send(batch, whole, written);
            }
            inserter.finish(written);
        }
    }

    private void change(Batch batch, int[] rows, Written written, boolean anyOrder) {
        if (target.mode() == Mode.SKIP) {
            for (int row : rows) {
                written.unstored.add(new Written.Unstored(batch, row, null));
            }
        } else if (rows.length > 0) {
            long changed = anyOrder ? stored.updateAll(batch, rows) : stored.update(batch, rows);
            written.updated += changed;
            written.unchanged += rows.length - changed;
            for (int row : rows) {
                written.existing.add(new Written.Unstored(batch, row, null));
            }
        }
    }

    @Override
    public void abort() {
        inserter.abort();
    }
}
