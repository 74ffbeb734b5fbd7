package dev.tableload.row;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record's typed values. Names are matched as headers are.
 *
 * <p>Whole numbers are {@code Long}; decimals and big integers {@code BigDecimal}; floats and doubles {@code Double};
 * dates and times {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime} and {@code Instant}; arrays {@code List};
 * then {@code Boolean}, {@code UUID} and {@code byte[]}. Everything else is a {@code String}.
 */
public interface Row {
    String source();

    /** Where the record starts in its source. */
    long line();

    List<String> names();

    /** The value, or null if it is missing. */
    @Nullable
    Object get(String name);

    /** The value in its plain spelling, or null if it is missing. */
    @Nullable
    String getText(String name);

    /** The value of any kind of number, or null if it is missing. */
    default @Nullable BigDecimal getDecimal(String name) {
        Object value = get(name);
        return value == null || value instanceof BigDecimal ? (BigDecimal) value : new BigDecimal(value.toString());
    }
}
