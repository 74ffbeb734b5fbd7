package dev.tableload.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Table;
import dev.tableload.row.LoadException;
import dev.tableload.schema.Deferral;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job's loads with parents before children.
 *
 * @param deferred the foreign keys that close a cycle, and are checked at the end
 */
public record KeyOrder<T>(List<T> loads, Set<ForeignKey> deferred) {
    /** Refuses tables whose foreign keys form a cycle that no order of loading can satisfy. */
    public static void requireLoadable(List<Table> tables) {
        of(tables, table -> table);
    }

    static <T> KeyOrder<T> of(List<T> given, Function<T, Table> tableOf) {
        KeyOrder<T> order = new KeyOrder<>(new ArrayList<>(), new LinkedHashSet<>());
        List<T> left = new ArrayList<>(given);
        while (!left.isEmpty()) {
            List<Table> tables = left.stream().map(tableOf).toList();
            OptionalInt ready = IntStream.range(0, tables.size())
                    .filter(place ->
                            order.waitsFor(tables.get(place), tables).findAny().isEmpty())
                    .findFirst();
            if (ready.isPresent()) {
                // Two loads of one table wait for the same parents, and so keep their order.
                order.loads.add(left.remove(ready.getAsInt()));
            } else {
                order.breakCycle(tables);
            }
        }
        return order;
    }

    private Stream<ForeignKey> waitsFor(Table table, List<Table> left) {
        return table.foreignKeys().stream()
                .filter(key -> !key.parent().equals(table.name())
                        && !deferred.contains(key)
                        && left.stream().anyMatch(other -> other.name().equals(key.parent())));
    }

    /** Every table that is left waits for another, so following them must lead round a cycle. */
    private void breakCycle(List<Table> left) {
        List<Table> path = new ArrayList<>();
        List<ForeignKey> keys = new ArrayList<>();
        Table at = left.get(0);
        while (!path.contains(at)) {
            ForeignKey key = waitsFor(at, left).findFirst().orElseThrow();
            path.add(at);
            keys.add(key);
            at = left.stream()
                    .filter(other -> other.name().equals(key.parent()))
                    .findFirst()
                    .orElseThrow();
        }
        int start = path.indexOf(at);
        Optional<ForeignKey> deferrable = keys.stream()
                .skip(start)
                .filter(key -> key.deferral() != Deferral.NONE)
                .findFirst();
        if (deferrable.isEmpty()) {
            throw new LoadException(
                    "the foreign keys form a cycle: "
                            + path.stream()
                                    .skip(start)
                                    .map(table -> table.label() + " -> ")
                                    .collect(joining()) + at.label() + ", through "
                            + keys.stream().skip(start).map(ForeignKey::name).collect(joining(", "))
                            + ". Make one of them DEFERRABLE where the database allows it, or load its column afterwards with an upsert");
        }
        deferred.add(deferrable.get());
    }
}
