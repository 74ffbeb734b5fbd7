package dev.tableload.internal.step;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills a missing value with the last one seen for the same key. A row whose key is missing neither gives nor gets one. */
public final class Carry implements Stage {
    /** The last values are held in memory. */
    private static final int MAX_KEYS = 1_000_000;

    private final Slot slot;
    private final List<Slot> key;
    private final Map<Object, Object> last = new HashMap<>();

    public Carry(Slot slot, List<Slot> key) {
        this.slot = slot;
        this.key = key;
    }

    @Override
    public boolean ordered() {
        return true;
    }

    @Override
    public void finish() {
        last.clear();
    }

    @Override
    public void run(Batch batch) {
        Vector vector = slot.in(batch);
        for (int row = 0; row < batch.size(); row++) {
            if (!batch.records.origins.isEmpty()) {
                restore(batch, row);
            } else if (vector.isMissing(row)) {
                // A row that is rejected already gets its value too, for the ledger to keep until the replay.
                Object value = last.get(keyOf(batch, row));
                if (value != null) {
                    slot.put(batch, row, value, Vector.FILLED);
                    vector.noteCarried(row);
                }
            } else if (vector.has(row) && (batch.isLive(row) || isFaultyElsewhere(batch, row))) {
                remember(keyOf(batch, row), requireNonNull(vector.get(row)));
            }
        }
    }

    /** A bad value in another column says nothing against this one. Passing it over would give the rows below an older one. */
    private boolean isFaultyElsewhere(Batch batch, int row) {
        return batch.isFaulty(row)
                && batch.problems(row).stream()
                        .allMatch(problem ->
                                problem.column() != null && !problem.column().equals(slot.name()));
    }

    /** In a replay the neighbours are other rejects, so only what was carried in the original load is right. */
    private void restore(Batch batch, int row) {
        String carried = batch.records.origins.get(row).carried();
        Object value = carried == null || !slot.in(batch).isMissing(row)
                ? null
                : Json.members(carried).get(slot.name());
        if (value != null) {
            slot.put(batch, row, value, Vector.FILLED);
        }
    }

    private void remember(@Nullable Object rowKey, Object value) {
        if (rowKey != null && last.put(rowKey, value) == null && last.size() > MAX_KEYS) {
            throw new LoadException("carry " + slot.name() + ": there are more than the limit of "
                    + Values.count(MAX_KEYS, "key") + "; split the file by key");
        }
    }

    private @Nullable Object keyOf(Batch batch, int row) {
        if (key.size() == 1) {
            return part(key.get(0).in(batch), row);
        }
        List<@Nullable Object> parts = new ArrayList<>(key.size());
        key.forEach(part -> parts.add(part(part.in(batch), row)));
        return parts.contains(null) ? null : parts;
    }

    private static @Nullable Object part(Vector vector, int row) {
        Object value = vector.get(row);
        return value instanceof BigDecimal number
                ? number.stripTrailingZeros()
                : value instanceof byte[] ? Values.text(value) : value;
    }
}
