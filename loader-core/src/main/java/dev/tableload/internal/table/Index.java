package dev.tableload.internal.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index that no constraint stands for.
 *
 * @param columns empty if it is not simply an index of some columns
 * @param definition as the database spells it, where the other parts do not say all
 */
public record Index(
        String name,
        List<String> columns,
        List<String> descending,
        boolean unique,
        @Nullable String definition) {}
