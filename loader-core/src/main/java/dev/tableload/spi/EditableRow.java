package dev.tableload.spi;

import dev.tableload.row.Row;
import org.jspecify.annotations.Nullable;

/** A row that a processor may change or set aside. It is valid only during the call that received it. */
public interface EditableRow extends Row {
    /** Sets a value that the processor declared in its set-up. One that does not fit its column rejects the row. */
    void set(String name, @Nullable Object value);

    /** Rejects the row, with the code {@code rule}. */
    void reject(String reason);

    /** Sets the row aside as filtered, which is no error. */
    void filter(String reason);
}
