package dev.tableload.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.table.Constraint;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Orders rows so that parents come before children, and otherwise as in the file. Rows with the same unique key keep
 * their order, so the first still wins. Rows that need each other come out as one group. Keys are known only by hash: a
 * collision adds a needless ordering, and the database still judges every row.
 */
final class ParentOrder {
    /** A row must follow the last row (or the last earlier one) whose {@code has} equals its own {@code wants}. */
    private record Link(List<Integer> wants, List<Integer> has, boolean earlierOnly) {}

    private final Target target;
    private final List<Link> links = new ArrayList<>();
    private final Map<List<Integer>, LongStream.Builder> hashes = new HashMap<>();
    private int size;

    ParentOrder(Target target) {
        this.target = target;
        for (Constraint constraint : target.table().constraints()) {
            ForeignKey toSelf = constraint instanceof ForeignKey key
                            && key.parent().equals(target.table().name())
                    ? key
                    : null;
            boolean self = toSelf != null;
            List<Integer> own = target.places(constraint.columns());
            List<Integer> other = toSelf != null ? target.places(toSelf.parentColumns()) : own;
            if (own != null && other != null && (self || constraint instanceof Key)) {
                links.add(new Link(own, other, !self));
                Stream.of(own, other).forEach(places -> hashes.putIfAbsent(places, LongStream.builder()));
            }
        }
    }

    void add(Batch batch, int row) {
        hashes.forEach((places, all) -> all.add(hash(target.vectors(batch, places), row)));
        size++;
    }

    /** 0 for a key with a null. Loose about case, padding and zeros, since the database may be. */
    private static long hash(Vector[] key, int row) {
        long hash = 1;
        for (Vector vector : key) {
            Object value = vector.get(row);
            if (value == null) {
                return 0;
            }
            String text = Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value)
                            .stripTrailing()
                            .toLowerCase(Locale.ROOT)
                    + '\0';
            for (int i = 0; i < text.length(); i++) {
                hash = (hash ^ text.charAt(i)) * 0x100000001B3L;
            }
        }
        return hash | 1;
    }

    /** For each link and row, the row that it must follow, or -1. */
    private int[][] edges() {
        Map<List<Integer>, long[]> keys = new HashMap<>();
        hashes.forEach((places, all) -> keys.put(places, all.build().toArray()));
        hashes.clear();
        return links.stream()
                .map(link -> {
                    long[] wants = requireNonNull(keys.get(link.wants));
                    long[] has = requireNonNull(keys.get(link.has));
                    int[] table = new int[Integer.highestOneBit(size * 4 + 1)];
                    int[] edges = new int[size];
                    for (int row = 0; row < size; row++) {
                        int place = place(table, has, has[row]);
                        edges[row] = table[place] - 1;
                        table[place] = has[row] == 0 ? 0 : row + 1;
                    }
                    for (int row = 0; !link.earlierOnly && row < size; row++) {
                        edges[row] = table[place(table, has, wants[row])] - 1;
                    }
                    return edges;
                })
                .toArray(int[][]::new);
    }

    private static int place(int[] table, long[] has, long hash) {
        int place = (int) ((hash * 0x9E3779B97F4A7C15L) >>> 33) & (table.length - 1);
        while (table[place] != 0 && has[table[place] - 1] != hash) {
            place = (place + 1) & (table.length - 1);
        }
        return place;
    }

    /** Tarjan's components, in linear time and without recursion, since a chain may be as long as the file. */
    void forEachGroup(Consumer<int[]> action) {
        int[][] edges = edges();
        int[] index = new int[size];
        int[] low = new int[size];
        int[] nextEdge = new int[size];
        int[] path = new int[size];
        int[] open = new int[size];
        int visited = 0;
        int opened = 0;
        for (int root = 0; root < size; root++) {
            int depth = 0;
            for (int visit = index[root] == 0 ? root : -1; visit >= 0 || depth > 0; ) {
                if (visit >= 0) {
                    index[visit] = low[visit] = ++visited;
                    path[depth++] = open[opened++] = visit;
                    visit = -1;
                }
                int row = path[depth - 1];
                if (nextEdge[row] < edges.length) {
                    int other = edges[nextEdge[row]++][row];
                    if (other >= 0 && index[other] == 0) {
                        visit = other;
                    } else if (other >= 0) {
                        low[row] = Math.min(low[row], index[other]);
                    }
                    continue;
                }
                if (--depth > 0) {
                    low[path[depth - 1]] = Math.min(low[path[depth - 1]], low[row]);
                }
                if (low[row] == index[row]) {
                    int end = opened;
                    do {
                        index[open[--opened]] = Integer.MAX_VALUE;
                    } while (open[opened] != row);
                    int[] group = Arrays.copyOfRange(open, opened, end);
                    Arrays.sort(group);
                    action.accept(group);
                }
            }
        }
    }
}
