package dev.tableload.report;

import dev.tableload.row.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A count of like problems, with a few of the values at fault. */
public record Reason(@Nullable String column, Code code, String reason, long count, List<String> examples) {}
