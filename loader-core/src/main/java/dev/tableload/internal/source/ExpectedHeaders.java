package dev.tableload.internal.source;

import java.util.List;

/**
 * What the load is looking for, by which a header is told from a title.
 *
 * @param names the columns, and any other header that a setting names; empty if there is no table yet
 * @param columns the headers that would supply the table's columns
 */
public record ExpectedHeaders(List<String> names, List<String> columns) {
    public static final ExpectedHeaders ANYTHING = new ExpectedHeaders(List.of(), List.of());
}
