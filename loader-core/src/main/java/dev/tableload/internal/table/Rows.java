package dev.tableload.internal.table;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Vector;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Lists of a batch's rows. */
public final class Rows {
    private Rows() {}

    /** Cuts rows, in order, wherever their mark changes. */
    public static <T> List<int[]> runs(int[] rows, IntFunction<T> mark) {
        List<int[]> runs = new ArrayList<>();
        for (int from = 0, to; from < rows.length; from = to) {
            T first = mark.apply(rows[from]);
            to = from + 1;
            while (to < rows.length && mark.apply(rows[to]).equals(first)) {
                to++;
            }
            runs.add(Arrays.copyOfRange(rows, from, to));
        }
        return runs;
    }

    public static int[] where(int[] rows, IntPredicate test) {
        int[] kept = new int[rows.length];
        int count = 0;
        for (int row : rows) {
            if (test.test(row)) {
                kept[count++] = row;
            }
        }
        return count == rows.length ? kept : Arrays.copyOf(kept, count);
    }

    /** For each of these rows, by its number, the first of them with the same bytes in these vectors. */
    public static int[] firstWithSameValues(Vector[] vectors, int[] rows, int batchSize) {
        int[] firsts = new int[batchSize];
        int mask = Integer.highestOneBit(rows.length * 4 + 1) - 1;
        int[] table = new int[mask + 1];
        for (int row : rows) {
            int place = (int) (hash(vectors, row) >>> 32) & mask;
            while (table[place] != 0 && !same(vectors, row, table[place] - 1)) {
                place = (place + 1) & mask;
            }
            if (table[place] == 0) {
                table[place] = row + 1;
            }
            firsts[row] = table[place] - 1;
        }
        return firsts;
    }

    /** Equal for rows with equal values, in any batch. */
    public static long hash(Vector[] vectors, int row) {
        long hash = 0;
        for (Vector vector : vectors) {
            long value = vector.values[row];
            if (!vector.has(row)) {
                value = 0;
            } else if (vector.isCell(row)) {
                int to = Cell.to(value);
                int from = Cell.from(value);
                value = 1;
                for (int i = from; i < to; i++) {
                    value = (value ^ vector.bytes.array[i]) * 0x100000001B3L;
                }
            } else if (vector.kind == FieldType.ARRAY) {
                value = String.valueOf(vector.text(row)).hashCode();
            } else if (vector.kind == FieldType.UUID) {
                value = value * 0x100000001B3L + vector.extra[row];
            }
            hash = (Long.rotateLeft(hash, 29) ^ value) * 0x9E3779B97F4A7C15L;
        }
        return hash;
    }

    private static boolean same(Vector[] vectors, int row, int other) {
        for (Vector vector : vectors) {
            long a = vector.values[row];
            long b = vector.values[other];
            boolean same;
            if (!vector.has(row) || !vector.has(other)) {
                same = vector.has(row) == vector.has(other);
            } else if (vector.isCell(row) && vector.isCell(other)) {
                same = Arrays.equals(
                        vector.bytes.array, Cell.from(a), Cell.to(a), vector.bytes.array, Cell.from(b), Cell.to(b));
            } else if (vector.kind == FieldType.ARRAY) {
                same = Objects.equals(vector.text(row), vector.text(other));
            } else {
                same = a == b && (vector.extra.length == 0 || vector.extra[row] == vector.extra[other]);
            }
            if (!same) {
                return false;
            }
        }
        return true;
    }
}
