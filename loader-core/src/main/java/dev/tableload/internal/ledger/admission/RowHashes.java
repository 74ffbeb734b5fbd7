package dev.tableload.internal.ledger.admission;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.plan.SourcePlan;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Rows;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Digest;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Hashes a source's rows that have no key, by their converted values, so that spelling and the order of columns do not
 * matter. Ledgers hold these hashes: never change how they are made.
 */
final class RowHashes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final List<Slot> read;

    /** For each of the table's keys that the source supplies, the parts that a row may leave blank. */
    private final List<List<Slot>> keys = new ArrayList<>();

    RowHashes(SourcePlan plan) {
        this.read = plan.readSlots();
        Target target = plan.target();
        for (Key key : target.table().keys()) {
            List<Integer> places = key.plain() ? target.places(key.columns()) : null;
            if (places != null) {
                keys.add(places.stream()
                        .filter(place -> mayBeBlank(target.columns().get(place), key))
                        .map(place -> plan.slots().get(target.slots().get(place)))
                        .filter(read::contains)
                        .toList());
            }
        }
    }

    /** A blank is no key if it is stored as a NULL that equals no other, or is replaced by a new value each time. */
    private static boolean mayBeBlank(Column column, Key key) {
        return (!column.notNull() && !key.nullsEqual())
                || column.identity() != FieldDef.Identity.NONE
                || (column.defaultSql() != null && !column.is(Column.Trait.CONSTANT_DEFAULT));
    }

    /** Whether any row can lack a key. */
    boolean mayFindAny() {
        return keys.stream().noneMatch(List::isEmpty);
    }

    /** Hashes a batch's rows now, before steps change them. The result gives those of the rows that are still live later. */
    Supplier<long[]> of(Batch batch) {
        int[] rows = batch.liveRows();
        for (List<Slot> key : keys) {
            Vector[] parts = key.stream().map(slot -> slot.in(batch)).toArray(Vector[]::new);
            rows = Rows.where(rows, row -> !Vector.haveAll(parts, row));
        }
        long[] hashes = new long[rows.length];
        for (Slot slot : read) {
            add(slot.in(batch), Digest.mix(slot.name().hashCode()), rows, hashes);
        }
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = Digest.mix(hashes[i]) >>> (64 - RowSample.BITS);
        }
        int[] hashed = rows;
        int setAside = batch.setAside;
        return () -> batch.setAside == setAside
                ? hashes
                : IntStream.range(0, hashes.length)
                        .filter(i -> batch.isLive(hashed[i]))
                        .mapToLong(i -> hashes[i])
                        .toArray();
    }

    /** A missing value adds nothing, just as a missing column does. */
    private static void add(Vector vector, long seed, int[] rows, long[] hashes) {
        for (int i = 0; i < rows.length; i++) {
            if (vector.has(rows[i])) {
                hashes[i] += Digest.mix(seed ^ value(vector, rows[i]));
            }
        }
    }

    private static long value(Vector vector, int row) {
        long value = vector.values[row];
        if (vector.isCell(row)) {
            return bytes(vector.bytes.array, Cell.from(value), Cell.to(value));
        }
        if (vector.elements != null) {
            return String.valueOf(vector.text(row)).hashCode();
        }
        long extra = vector.extra.length == 0 ? 0 : vector.extra[row];
        while (vector.kind == FieldType.BIG_DECIMAL && extra > 0 && value % 10 == 0) {
            value /= 10;
            extra--;
        }
        return value + Digest.mix(extra);
    }

    private static long bytes(byte[] array, int from, int to) {
        long hash = (long) to - from;
        int at = from;
        for (; at + 8 <= to; at += 8) {
            hash = Digest.mix(hash ^ (long) LONGS.get(array, at));
        }
        long rest = 0;
        for (; at < to; at++) {
            rest = rest << 8 | (array[at] & 0xFF);
        }
        return Digest.mix(hash) ^ rest;
    }
}
