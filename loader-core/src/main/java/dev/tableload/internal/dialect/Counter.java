package dev.tableload.internal.dialect;

/**
 * The state of what numbers a column's rows: a sequence, or the table's own counter.
 *
 * @param next the number that it gives next
 * @param last the highest that it can give
 */
public record Counter(long next, long last, boolean rising) {}
