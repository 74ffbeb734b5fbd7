package dev.tableload.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Isolator;
import dev.tableload.internal.ledger.Spool;
import dev.tableload.internal.plan.Plan;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/**
 * The rest of a source, from the first row whose parent in the same table is not there yet. The rows wait on disk, with
 * only their keys in memory, and are written at the end with parents first.
 */
final class WaitingRows implements AutoCloseable {
    private static final long MOST = Math.min(Runtime.getRuntime().maxMemory() / 256, 200_000_000);
    private static final int BATCH_ROWS = 2000;

    private final Plan plan;
    private final Spool spool = new Spool();
    private final ParentOrder order;
    private final LongStream.Builder rows = LongStream.builder();
    /** By place in the file, where the record is if it has been set aside. */
    private long[] setAside = new long[1024];

    private int records;

    WaitingRows(Plan plan) {
        this.plan = plan;
        this.order = new ParentOrder(plan.target);
    }

    /** Takes a batch whose live rows from {@code first} on are unwritten. */
    void add(Batch batch, int first, Tally tally) {
        int base = records;
        records += batch.size();
        if (records > MOST) {
            throw new LoadException(
                    plan.source.name() + ": more than " + Values.count(MOST, "row")
                            + " follow one whose parent is not there yet; put parents first, or give Java a larger heap (-Xmx)");
        }
        setAside = setAside.length < records ? Arrays.copyOf(setAside, 2 * records) : setAside;
        Arrays.fill(setAside, base, records, -1);
        Vector[] vectors = plan.target.vectors(batch);
        for (int row = first; row < batch.size(); row++) {
            int own = row;
            if (batch.isLive(row)) {
                order.add(batch, row);
                rows.add(spool.add(out -> {
                    out.number((long) base + own).reject(plan.describe(batch, own));
                    for (Vector vector : vectors) {
                        out.number(vector.states[own])
                                .text(vector.has(own) ? Values.text(requireNonNull(vector.stored(own))) : null);
                    }
                }));
            }
        }
        settle(batch, first, tally, row -> base + row);
    }

    private void settle(Batch batch, int unwritten, Tally tally, IntUnaryOperator place) {
        tally.settle(
                plan,
                batch,
                unwritten,
                (reject, row) -> setAside[place.applyAsInt(row)] = spool.add(out -> out.reject(reject)));
    }

    /** Accounts for a batch that {@link #write} made. */
    void settled(Batch batch, Tally tally) {
        settle(batch, batch.size(), tally, row -> (int) batch.records.lines[row]);
    }

    /** Writes the rows, and then hands on in file order those that were set aside. */
    void write(Isolator isolator, Tally tally, Runnable afterBatch) {
        isolator.parentsComeFirst();
        long[] offsets = rows.build().toArray();
        Spool.Cursor cursor = spool.cursor();
        List<Spool.In> pending = new ArrayList<>();
        long[] bytes = {0};
        Runnable send = () -> {
            if (!pending.isEmpty()) {
                isolator.add(batchOf(pending), false);
            }
            pending.clear();
            bytes[0] = 0;
            afterBatch.run();
        };
        order.forEachGroup(group -> {
            List<Spool.In> members = Arrays.stream(group)
                    .mapToObj(row -> cursor.at(offsets[row]))
                    .toList();
            if (group.length > 1) {
                send.run();
                isolator.addCircle(batchOf(members));
            } else {
                bytes[0] += members.get(0).buffer().remaining();
                pending.addAll(members);
                if (pending.size() >= Math.min(BATCH_ROWS, plan.batchRows(Pipeline.BATCH_BYTES))
                        || bytes[0] > 4L * Pipeline.BATCH_BYTES) {
                    send.run();
                }
            }
        });
        send.run();
        isolator.finish();
        Arrays.stream(setAside, 0, records)
                .filter(offset -> offset >= 0)
                .forEach(offset -> tally.add(cursor.at(offset).reject()));
    }

    /** In place of its line, each record has its place among the waiting ones. */
    private Batch batchOf(List<Spool.In> waiting) {
        Batch batch = plan.newBatch();
        waiting.forEach(in -> batch.records.add(0, 0, in.number(), null));
        batch.reset();
        Vector[] vectors = plan.target.vectors(batch);
        // A value that only the database reads has been put into its spelling already.
        List<Converter> converters = plan.target.columns().stream()
                .map(column -> (column.type().kind() == FieldType.OTHER ? StoredForm.Plain.FORM : column.form())
                        .converter(column.type(), Spelling.plain(plan.spec.conversion(), true)))
                .toList();
        for (int row = 0; row < waiting.size(); row++) {
            Spool.In in = waiting.get(row);
            batch.described.put(row, in.reject());
            for (int i = 0; i < vectors.length; i++) {
                byte state = (byte) in.number();
                String text = in.text();
                Flaw flaw = text == null ? null : converters.get(i).put(text, vectors[i], row);
                vectors[i].states[row] = state;
                vectors[i].marked = true;
                batch.needsDefaults |= vectors[i].state(row) == Vector.DEFAULT;
                if (text != null && flaw != null) {
                    batch.reject(row, flaw.at(plan.target.columns().get(i).name(), text));
                }
            }
        }
        return batch;
    }

    @Override
    public void close() {
        spool.close();
    }
}
