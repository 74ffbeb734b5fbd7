package dev.tableload.internal.step;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.schema.DataType;
import dev.tableload.spec.Step;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills a slot with the id of the row that some fields find in another table.
 *
 * @param converters for each field, what reads its values as some type
 */
public record Lookup(Step.Lookup step, Slot slot, List<Slot> fields, List<Function<DataType, Converter>> converters)
        implements Stage {
    /** How a batch reaches the tables of its load's lookups. */
    public record Tables(Map<Step.Lookup, Parents> parents, Errands errands) implements Batch.Attachment {
        @Override
        public void reset() {}

        @Override
        public long footprint() {
            return 0;
        }
    }

    @Override
    public void run(Batch batch) {
        Tables tables = batch.attachment(Tables.class, () -> new Tables(Map.of(), new Errands(() -> {})));
        Parents parents = tables.parents.get(step);
        if (parents == null) {
            throw new LoadException("--lookup needs a database; name the table with --table");
        }
        Keys keys = new Keys(batch, parents);
        Map<Integer, Object> open = new LinkedHashMap<>();
        for (int row = 0; row < batch.size(); row++) {
            Object key = keys.of(row);
            Object answer = key == null ? null : parents.known(key);
            if (answer != null) {
                take(batch, row, answer, parents);
            } else if (key != null) {
                open.put(row, key);
            }
        }
        if (!open.isEmpty()) {
            Set<Object> distinct = new LinkedHashSet<>(open.values());
            Map<Object, Object> answers = tables.errands.run(() -> parents.ask(distinct));
            open.forEach((row, key) -> take(batch, row, requireNonNull(answers.get(key)), parents));
        }
    }

    private void take(Batch batch, int row, Object answer, Parents parents) {
        if (!(answer instanceof Parents.Miss)) {
            slot.put(batch, row, answer, 0);
            return;
        }
        List<String> values = fields.stream()
                .map(field -> String.valueOf(field.in(batch).text(row)))
                .toList();
        String key = String.join(", ", parents.key().keySet());
        // The problem is the field's, since that is what a user would fix.
        batch.reject(
                row,
                Problem.ofValue(
                        Code.FOREIGN_KEY,
                        fields.stream().map(Slot::name).collect(joining(", ")),
                        String.join(", ", values),
                        (answer == Parents.Miss.NONE
                                        ? "is the " + key + " of no row in "
                                        : "is the " + key + " of several rows in ")
                                + parents.label(),
                        slot.name() + " needs exactly one; mend the value or " + parents.label() + ", and replay"));
        slot.in(batch).states[row] = Vector.INVALID;
    }

    /** Reads a batch's keys, in the types of the columns that they are compared with. */
    private final class Keys {
        private final Batch batch;
        private final Parents parents;
        private final Vector[] given;
        private final Vector[] typed;
        private final Converter[] readers;
        private final Object[] parts = new Object[fields.size()];

        Keys(Batch batch, Parents parents) {
            this.batch = batch;
            this.parents = parents;
            this.given = fields.stream().map(field -> field.in(batch)).toArray(Vector[]::new);
            this.typed = parents.key().values().stream().map(Vector::single).toArray(Vector[]::new);
            this.readers = IntStream.range(0, parts.length)
                    .mapToObj(i -> converters.get(i).apply(typed[i].type))
                    .toArray(Converter[]::new);
        }

        /** Null for a row that needs no looking; its slot is then settled. A rejected row is looked up too, to find all its problems. */
        @Nullable
        Object of(int row) {
            byte[] states = slot.in(batch).states;
            if (!batch.isLive(row) && !(batch.isFaulty(row) && Slot.areKnown(fields, batch, row))) {
                states[row] = Vector.INVALID;
                return null;
            }
            if (!Vector.haveAll(given, row)) {
                states[row] = (byte)
                        (Arrays.stream(given).allMatch(field -> field.state(row) == Vector.ABSENT)
                                ? Vector.ABSENT
                                : Vector.MISSING);
                return null;
            }
            for (int i = 0; i < parts.length; i++) {
                parts[i] = requireNonNull(typed[i].kind.isText() ? given[i].text(row) : given[i].get(row));
                if (!typed[i].kind.isText()) {
                    if (readers[i].put(parts[i], typed[i], 0) != null) {
                        take(batch, row, Parents.Miss.NONE, parents);
                        return null;
                    }
                    parts[i] = requireNonNull(typed[i].get(0));
                }
            }
            return Parents.keyOf(parts);
        }
    }
}
