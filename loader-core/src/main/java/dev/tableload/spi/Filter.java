package dev.tableload.spi;

import dev.tableload.row.Row;
import java.util.List;

/**
 * A test of one row, which serves as a check and as a filter. Its {@code toString()} is the reason that the ledger
 * keeps. It sees rows one at a time, in file order; a row is valid only during the call. An exception fails the load.
 */
@FunctionalInterface
public interface Filter {
    /** Whether the row passes. */
    boolean test(Row row);

    /** Fields that this reads and the table does not store, so that their headers are not taken for misspellings. */
    default List<String> reads() {
        return List.of();
    }
}
