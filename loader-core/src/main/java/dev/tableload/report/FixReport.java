package dev.tableload.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a fix changed, or in a dry run would change.
 *
 * @param changed the rejects that got new values
 * @param noted the rejects that got a new note
 * @param addedColumns columns of an edited export that were not exported, and so were passed over
 */
public record FixReport(long changed, long dismissed, long noted, List<Field> fields, List<String> addedColumns) {
    public static final FixReport NOTHING = new FixReport(0, 0, 0, List.of(), List.of());

    /** How many values of one field changed, and the first such change. */
    public record Field(
            String header,
            long count,
            @Nullable String from,
            @Nullable String to) {}
}
