package dev.tableload.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.pipeline.BatchOrigin;
import dev.tableload.internal.pipeline.Pipeline;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.schema.FieldType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Rows that wait on disk, with only their keys in memory. A row's <em>place</em> is its number among them, in file order. */
final class WaitingRows implements AutoCloseable {
    private static final long MOST = Math.min(Runtime.getRuntime().maxMemory() / 256, 200_000_000);
    private static final int BATCH_ROWS = 2000;
    private static final long BATCH_BYTES = 4L * Pipeline.BATCH_BYTES;

    /** Rows that go into one batch. Those of a circle refer to each other, so that none can go first. */
    record Slice(int[] places, boolean isCircle) {}

    private final PlannedSource source;
    private final Spool spool = new Spool();
    private final Spool.Cursor cursor = spool.cursor();
    private final ParentOrder order;
    private final List<Converter> converters;
    private final IntStream.Builder live = IntStream.builder();
    private final BitSet setAside = new BitSet();
    private long[] offsets = new long[1024];
    private int[] sizes = new int[1024];
    private int count;

    WaitingRows(PlannedSource source) {
        this.source = source;
        this.order = new ParentOrder(source.target());
        // A value that only the database reads has been put into its spelling already, and any other has been rounded.
        this.converters = source.target().columns().stream()
                .map(column -> (column.type().kind() == FieldType.OTHER ? StoredForm.Plain.FORM : column.form())
                        .converter(
                                column.type(), Spelling.plain(source.plan.spec().conversion(), true)))
                .toList();
    }

    boolean isEmpty() {
        return count == 0;
    }

    void add(RowRange rows) {
        if ((long) count + rows.to() - rows.from() > MOST) {
            throw new LoadException(
                    source.name() + ": more than " + Values.count(MOST, "row")
                            + " follow one whose parent is not there yet; put parents first, or give Java a larger heap (-Xmx)");
        }
        for (int row = rows.from(); row < rows.to(); row++) {
            if (count == offsets.length) {
                offsets = Arrays.copyOf(offsets, 2 * count);
                sizes = Arrays.copyOf(sizes, 2 * count);
            }
            if (rows.batch().isLive(row)) {
                order.add(rows.batch(), row);
                live.add(count);
            }
            replace(count++, rows.batch(), row);
        }
    }

    /** Stores a row as it is now, with its problems if it has any. */
    void replace(int place, Batch batch, int row) {
        setAside.set(place, !batch.isLive(row));
        offsets[place] = spool.add(out -> {
            out.reject(BatchOrigin.of(batch).describe(row));
            for (Vector vector : source.target().vectors(batch)) {
                out.number(vector.states[row])
                        .number(vector.notes(row))
                        .text(vector.has(row) ? Values.text(requireNonNull(vector.stored(row))) : null);
            }
        });
        sizes[place] = (int) (spool.end() - offsets[place]);
    }

    /** The live rows, with parents before their children. */
    Deque<Slice> parentsFirst() {
        int[] places = live.build().toArray();
        Deque<Slice> slices = new ArrayDeque<>();
        Gathering gathering = new Gathering();
        order.forEachGroup(group -> {
            if (group.length > 1 || gathering.isFull()) {
                gathering.take().ifPresent(slices::add);
            }
            if (group.length > 1) {
                slices.add(new Slice(
                        Arrays.stream(group).map(member -> places[member]).toArray(), true));
            } else {
                gathering.add(places[group[0]]);
            }
        });
        gathering.take().ifPresent(slices::add);
        return slices;
    }

    /** The next of the rows that were set aside, in file order. */
    Optional<Batch> nextSetAside() {
        Gathering gathering = new Gathering();
        for (int place = setAside.nextSetBit(0);
                place >= 0 && !gathering.isFull();
                place = setAside.nextSetBit(place)) {
            setAside.clear(place);
            gathering.add(place);
        }
        return gathering.take().map(slice -> batchOf(slice.places));
    }

    Batch batchOf(int[] places) {
        Batch batch = BatchOrigin.newBatch(source);
        Arrays.stream(places).forEach(place -> batch.records.add(0, 0, 0, null));
        batch.reset();
        Vector[] vectors = source.target().vectors(batch);
        for (int row = 0; row < places.length; row++) {
            Spool.In in = cursor.at(offsets[places[row]]);
            StoredReject record = in.reject();
            BatchOrigin.of(batch).remember(row, record);
            for (Problem problem : record.problems()) {
                batch.reject(row, problem);
            }
            for (int i = 0; i < vectors.length; i++) {
                byte state = (byte) in.number();
                vectors[i].note(row, (int) in.number());
                String text = in.text();
                Flaw flaw = text == null ? null : converters.get(i).put(text, vectors[i], row);
                if (text != null && flaw != null) {
                    batch.reject(row, flaw.at(source.target().columns().get(i).name(), text));
                } else {
                    vectors[i].states[row] = state;
                }
                vectors[i].marked = true;
                batch.needsDefaults |= vectors[i].state(row) == Vector.DEFAULT;
            }
        }
        return batch;
    }

    @Override
    public void close() {
        spool.close();
    }

    /** Places that are to make one batch. */
    private final class Gathering {
        private final List<Integer> places = new ArrayList<>();
        private final int mostRows = Math.min(BATCH_ROWS, source.batchRows(Pipeline.BATCH_BYTES));
        private long bytes;

        void add(int place) {
            places.add(place);
            bytes += sizes[place];
        }

        boolean isFull() {
            return places.size() >= mostRows || bytes > BATCH_BYTES;
        }

        Optional<Slice> take() {
            int[] taken = places.stream().mapToInt(Integer::intValue).toArray();
            places.clear();
            bytes = 0;
            return taken.length == 0 ? Optional.empty() : Optional.of(new Slice(taken, false));
        }
    }
}
