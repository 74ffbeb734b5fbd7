package dev.tableload.internal.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a map to be written, leaving out what is absent, empty or usual. */
public final class Entries {
    private final Map<String, Object> map = new LinkedHashMap<>();

    public Entries put(String key, @Nullable Object value) {
        if (value != null && !value.equals(List.of()) && !value.equals(Map.of())) {
            map.put(key, value instanceof Enum<?> choice ? choice.name().toLowerCase(Locale.ROOT) : value);
        }
        return this;
    }

    public Entries put(String key, Object value, Object usual) {
        return value.equals(usual) ? this : put(key, value);
    }

    public Map<String, Object> map() {
        return map;
    }
}
