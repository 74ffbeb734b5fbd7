package dev.tableload.internal.ddl;

import java.util.Map;

/**
 * What a migration carries beyond a schema's entity.
 *
 * @param names by the entity's key, index, foreign key or SQL constraint
 * @param sqlTypes by field, in the target's own SQL
 * @param comments by field, with the table's own under the empty name
 * @param renamed whether columns get other names, so that expressions must be rewritten even for their own kind of database
 */
public record TableDetails(
        Map<Object, String> names, Map<String, String> sqlTypes, Map<String, String> comments, boolean renamed) {
    static final TableDetails NONE = new TableDetails(Map.of(), Map.of(), Map.of(), false);
}
