package dev.tableload.internal.step;

import dev.tableload.internal.text.Values;
import dev.tableload.schema.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The table that a lookup looks in. A key is one value, or a list of them if it has several parts. */
public interface Parents {
    /** The answer for a key that finds no single row. Any other answer is the id. */
    enum Miss {
        NONE,
        SEVERAL
    }

    String label();

    /** The columns by which a row is found, with their types. */
    Map<String, DataType> key();

    /** The answer if it needs no question to the database, or else null. Any thread may call this. */
    @Nullable
    Object known(Object key);

    /** Asks the database, and gives an answer for each key. Only the load's own thread may call this. */
    Map<Object, Object> ask(Set<Object> keys);

    /** The key that has these parts. */
    static Object keyOf(Object[] parts) {
        Arrays.setAll(parts, i -> parts[i] instanceof byte[] ? Values.text(parts[i]) : parts[i]);
        return parts.length == 1 ? parts[0] : List.of(parts);
    }

    static List<?> partsOf(Object key, int count) {
        return count == 1 ? List.of(key) : (List<?>) key;
    }
}
