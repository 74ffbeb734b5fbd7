package dev.tableload.internal.config;

import dev.tableload.internal.text.Names;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;

/** Makes a user's configuration record from properties, whose names are matched as headers are. */
public final class Binding {
    private Binding() {}

    public static <C> C toRecord(Node properties, Class<C> type) {
        List<String> names = Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getName)
                .toList();
        Map<String, @Nullable Object> values = new HashMap<>();
        properties.map().forEach((key, value) -> {
            int place = Names.find(key, names);
            if (place < 0) {
                throw value.error("there is no property \"" + key + "\"" + Names.hint(key, names));
            }
            values.put(names.get(place), value.plain());
        });
        for (RecordComponent component : type.getRecordComponents()) {
            if (component.getType() != Optional.class && values.get(component.getName()) == null) {
                throw properties.error("the property \"" + component.getName() + "\" is required; add it under with:");
            }
            values.putIfAbsent(component.getName(), null);
        }
        try {
            return JsonMapper.builder()
                    .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                    .build()
                    .convertValue(values, type);
        } catch (JacksonException e) {
            String property = e.getPath().isEmpty()
                    ? ""
                    : "the property \"" + e.getPath().get(0).getPropertyName() + "\" is wrong: ";
            throw properties.error(property
                    + (property.isEmpty() && e.getCause() != null
                            ? e.getCause().getMessage()
                            : e.getOriginalMessage()));
        }
    }
}
