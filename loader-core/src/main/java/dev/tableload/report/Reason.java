package dev.tableload.report;

import dev.tableload.row.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A count of like problems, with a few of the values at fault.
 *
 * @param fixed how many of them have been fixed, and wait for a replay
 */
public record Reason(
        @Nullable String column, Code code, String reason, long count, long fixed, List<String> examples) {}
