package dev.tableload.internal.ledger.store;

import static java.util.stream.Collectors.joining;

import dev.tableload.row.Code;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Some of the ledger's rejects: a condition on their table, and its parameters by name. */
public record Selection(String condition, Map<String, Object> values) {
    public static final Selection ALL = new Selection("1 = 1", Map.of());

    public Selection and(String more, Map<String, ?> parameters) {
        return new Selection(condition + " AND " + more, with(parameters).values);
    }

    /** With parameters for the rest of a statement. */
    Selection with(Map<String, ?> parameters) {
        Map<String, Object> all = new HashMap<>(values);
        all.putAll(parameters);
        return new Selection(condition, all);
    }

    /** A null value asks for nothing. */
    public Selection equal(String column, @Nullable Object value) {
        String name = column + values.size();
        return value == null
                ? this
                : and(column + " = :" + name, Map.of(name, value instanceof Enum ? value.toString() : value));
    }

    public Selection in(String column, Collection<Long> ids) {
        // Some databases take only a thousand values in a list.
        return and(
                ids.isEmpty()
                        ? "1 = 0"
                        : Rejects.chunks(List.copyOf(ids)).stream()
                                .map(some -> some.stream()
                                        .map(String::valueOf)
                                        .collect(joining(", ", column + " IN (", ")")))
                                .collect(joining(" OR ", "(", ")")),
                Map.of());
    }

    /** Those whose first problem is of this kind. */
    public Selection firstProblem(@Nullable String column, Code code, String reason) {
        return equal("column_name", column).equal("code", code).equal("reason", reason);
    }

    Selection between(long after, long last) {
        return and("id > :after AND id <= :last", Map.of("after", after, "last", last));
    }

    /** The same, in a form for which no index serves and which the planner expects nearly every row to meet. */
    Selection opaque() {
        return new Selection("CASE WHEN " + condition + " THEN 1 END IS NOT NULL", values);
    }
}
