package dev.tableload.report;

/** What became of a load's records. In a load that succeeded, {@code read} is the sum of the other four. */
public record Counts(long read, long loaded, long skipped, long filtered, long rejected) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(
                read + other.read,
                loaded + other.loaded,
                skipped + other.skipped,
                filtered + other.filtered,
                rejected + other.rejected);
    }
}
