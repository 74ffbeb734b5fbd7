package dev.tableload.report;

/** How many of a column's stored values a rule changed. */
public record ColumnChanges(String column, long filled, long trimmed, long rounded, long cleaned) {}
