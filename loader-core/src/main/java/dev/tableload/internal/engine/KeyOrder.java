package dev.tableload.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.db.Constraint;
import dev.tableload.internal.db.Table;
import dev.tableload.row.LoadException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A job's loads with parents before children.
 *
 * @param deferred the foreign keys that close a cycle, and are checked at the end
 */
record KeyOrder(List<TableLoad> loads, Map<Constraint, Table> deferred) {
    static KeyOrder of(List<TableLoad> given) {
        KeyOrder order = new KeyOrder(new ArrayList<>(), new LinkedHashMap<>());
        List<TableLoad> left = new ArrayList<>(given);
        while (!left.isEmpty()) {
            Optional<TableLoad> ready = left.stream()
                    .filter(load -> order.waitsFor(load, left).findAny().isEmpty())
                    .findFirst();
            if (ready.isPresent()) {
                // Two loads of one table wait for the same parents, and so keep their order.
                order.loads.add(ready.get());
                left.remove(ready.get());
            } else {
                order.breakCycle(left);
            }
        }
        return order;
    }

    private Stream<Constraint> waitsFor(TableLoad load, List<TableLoad> left) {
        return load.table.constraints().stream()
                .filter(key -> key.parent() != null
                        && !key.parent().equals(load.table.name())
                        && !deferred.containsKey(key)
                        && left.stream().anyMatch(other -> other.table.name().equals(key.parent())));
    }

    /** Every load that is left waits for another, so following them must lead round a cycle. */
    private void breakCycle(List<TableLoad> left) {
        List<TableLoad> path = new ArrayList<>();
        List<Constraint> keys = new ArrayList<>();
        TableLoad at = left.get(0);
        while (!path.contains(at)) {
            Constraint key = waitsFor(at, left).findFirst().orElseThrow();
            path.add(at);
            keys.add(key);
            at = left.stream()
                    .filter(other -> other.table.name().equals(key.parent()))
                    .findFirst()
                    .orElseThrow();
        }
        int start = path.indexOf(at);
        for (int i = start; i < path.size(); i++) {
            if (keys.get(i).deferrable()) {
                deferred.put(keys.get(i), path.get(i).table);
                return;
            }
        }
        throw new LoadException(
                "the foreign keys form a cycle: "
                        + path.stream()
                                .skip(start)
                                .map(load -> load.table.label() + " -> ")
                                .collect(joining()) + at.table.label() + ", through "
                        + keys.stream().skip(start).map(Constraint::name).collect(joining(", "))
                        + ". Make one of them DEFERRABLE where the database allows it, or load its column afterwards with an upsert");
    }
}
