package dev.tableload.internal.step;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Row;
import dev.tableload.spi.EditableRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A batch's row, as the user's code sees it. */
public record RowView(Columns columns, Batch batch, int row) implements EditableRow {
    /** The slots that rows of one source have. */
    public static final class Columns {

        private final List<String> names;
        private final Map<String, Slot> slots;
        private final Set<Slot> writable;
        private final Map<String, Slot> found = new ConcurrentHashMap<>();

        /** {@code slots} has each slot under its own name, and under its header too. */
        public Columns(Map<String, Slot> slots, Set<Slot> writable) {
            this.names = slots.values().stream().map(Slot::name).distinct().toList();
            this.slots = slots;
            this.writable = writable;
        }

        Slot slot(String name) {
            return found.computeIfAbsent(name, wanted -> {
                List<String> known = List.copyOf(slots.keySet());
                List<Slot> matches = Names.matches(wanted, known).stream()
                        .map(place -> slots.get(known.get(place)))
                        .distinct()
                        .toList();
                if (matches.size() != 1) {
                    throw new IllegalArgumentException(
                            "there is no single field \"" + wanted + "\"" + Names.hint(wanted, names));
                }
                return matches.get(0);
            });
        }
    }

    @Override
    public String source() {
        return batch.source;
    }

    @Override
    public long line() {
        return batch.records.lines[row];
    }

    @Override
    public List<String> names() {
        return columns.names;
    }

    @Override
    public @Nullable Object get(String name) {
        return columns.slot(name).in(batch).get(row);
    }

    @Override
    public @Nullable String getText(String name) {
        return columns.slot(name).in(batch).text(row);
    }

    @Override
    public void set(String name, @Nullable Object value) {
        Slot slot = columns.slot(name);
        if (!columns.writable.contains(slot)) {
            throw new IllegalStateException("declare \"" + name + "\" with fields.writes() in setUp");
        }
        boolean fills = slot.in(batch).isMissing(row);
        slot.put(batch, row, value, fills ? Vector.FILLED : 0);
        if (fills) {
            slot.in(batch).noteCarried(row);
        }
    }

    @Override
    public void reject(String reason) {
        batch.reject(row, Problem.of(Code.RULE, reason));
    }

    @Override
    public void filter(String reason) {
        batch.reject(row, Problem.of(Code.FILTER, reason));
    }

    /** A row that stays valid after its batch is reused. */
    public Row copy() {
        Map<Slot, @Nullable Object> values = new HashMap<>();
        columns.slots.values().forEach(slot -> values.put(slot, slot.in(batch).get(row)));
        return new Copy(columns, source(), line(), values);
    }

    @Override
    public String toString() {
        return copy().toString();
    }

    private record Copy(Columns columns, String source, long line, Map<Slot, @Nullable Object> values) implements Row {

        @Override
        public List<String> names() {
            return columns.names;
        }

        @Override
        public @Nullable Object get(String name) {
            return values.get(columns.slot(name));
        }

        @Override
        public @Nullable String getText(String name) {
            Object value = get(name);
            return value == null ? null : Values.text(value);
        }

        @Override
        public String toString() {
            return names().stream().map(name -> name + "=" + getText(name)).collect(joining(", ", "{", "}"));
        }
    }
}
