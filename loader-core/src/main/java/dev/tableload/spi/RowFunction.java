package dev.tableload.spi;

import dev.tableload.schema.FieldType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function for expressions, found by {@link java.util.ServiceLoader}. Several threads may call it at once. If an
 * argument is null, so is the result, without a call.
 */
public interface RowFunction {
    String name();

    List<FieldType> parameters();

    FieldType result();

    /**
     * Takes and gives the Java types that {@link dev.tableload.row.Row} lists. An {@link IllegalArgumentException}, {@link
     * ArithmeticException} or {@link java.time.DateTimeException} rejects the row; any other fails the load.
     */
    @Nullable
    Object apply(List<Object> arguments);
}
