package dev.tableload.spi;

import java.util.List;

/**
 * A step written by the user, found by {@link java.util.ServiceLoader}. Each use in a load gets an instance of its own,
 * which sees rows in file order and never from two threads at once, so it can keep state in plain fields. An exception
 * fails the load; {@link EditableRow#reject} refuses one row.
 *
 * @param <C> a record whose components are the properties. A component is required unless it is an {@code Optional}.
 */
public interface Processor<C extends Record> {
    /** The name that settings use. */
    String name();

    Class<C> configuration();

    /** Called once, before the first row. Throw {@link IllegalArgumentException} to refuse the configuration. */
    void setUp(C configuration, Fields fields);

    void process(EditableRow row);

    /** Override this to take many rows at once, as for a look-up. The result must not depend on where batches end. */
    default void processBatch(List<EditableRow> rows) {
        rows.forEach(this::process);
    }

    /** Where a processor declares its fields, so that a wrong name is found before the first row. */
    interface Fields {
        void reads(String name);

        void writes(String name);
    }
}
