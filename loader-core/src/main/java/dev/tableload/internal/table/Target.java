package dev.tableload.internal.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.spec.Mode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that a source's batches supply.
 *
 * @param slots for each column, its vector in a batch
 * @param key for skip and upsert, the constraint by which a row is found
 * @param updatable the places of the columns that an upsert changes
 * @param compared those among them that make a row count as changed. The others only say where it came from
 */
public record Target(
        Table table,
        List<Column> columns,
        List<Integer> slots,
        Mode mode,
        @Nullable Key key,
        List<Integer> updatable,
        List<Integer> compared) {
    public Vector[] vectors(Batch batch) {
        Vector[] vectors = new Vector[slots.size()];
        Arrays.setAll(vectors, place -> batch.vectors[slots.get(place)]);
        return vectors;
    }

    /** The places of columns among those supplied, or null if one is not. */
    public @Nullable List<Integer> places(List<String> names) {
        List<Integer> places = new ArrayList<>();
        for (String name : names) {
            int place = 0;
            while (place < columns.size() && !columns.get(place).name().equals(name)) {
                place++;
            }
            places.add(place);
        }
        return places.contains(columns.size()) ? null : places;
    }

    public Vector[] vectors(Batch batch, List<Integer> places) {
        return places.stream().map(place -> batch.vectors[slots.get(place)]).toArray(Vector[]::new);
    }

    public List<Integer> keyPlaces() {
        return requireNonNull(places(requireNonNull(key).columns()));
    }

    public List<Column> keyColumns() {
        return keyPlaces().stream().map(columns::get).toList();
    }

    /** Those of these rows that the key can find: they have all of it, or lack a part where the key takes NULL for a value. */
    public int[] withKey(Batch batch, int[] rows) {
        Vector[] parts = vectors(batch, keyPlaces());
        boolean nullsEqual = requireNonNull(key).nullsEqual();
        return Rows.where(
                rows,
                row -> Vector.haveAll(parts, row)
                        || (nullsEqual && Arrays.stream(parts).allMatch(part -> part.has(row) || part.isMissing(row))));
    }

    public String columnList() {
        return columns.stream().map(Column::sql).collect(joining(", "));
    }
}
