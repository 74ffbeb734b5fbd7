package dev.tableload.report;

/**
 * How many of a column's stored values a rule changed.
 *
 * @param cleaned by a {@code clean} step, or by dropping a currency sign
 * @param markers texts such as {@code NULL} that were read as missing
 */
public record ColumnChanges(String column, long filled, long trimmed, long rounded, long cleaned, long markers) {}
