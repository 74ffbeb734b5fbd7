package dev.tableload.internal.dialect;

/**
 * The state of what numbers a column's rows: a sequence, or the table's own counter.
 *
 * @param next the number that it gives next
 * @param last the highest that it can give
 * @param step what it adds for each row
 */
public record Counter(long next, long last, long step) {
    public boolean rising() {
        return step > 0;
    }
}
