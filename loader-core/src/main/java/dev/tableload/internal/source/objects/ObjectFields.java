package dev.tableload.internal.source.objects;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.spi.Format;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields that some records and maps have among them, in the order in which they were first met. */
final class ObjectFields {
    private final String source;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();

    /** The one class that a field's values have; {@code Object} if they have several. */
    private final Map<String, Class<?>> classes = new HashMap<>();

    /** For each class of record, its accessors by their field's place. */
    private final Map<Class<?>, @Nullable Method[]> accessors = new HashMap<>();

    private long count;

    ObjectFields(String source) {
        this.source = source;
    }

    /** Learns an object's fields, or refuses one that has none. */
    void meet(@Nullable Object object) {
        count++;
        if (object != null && accessors.containsKey(object.getClass())) {
            return;
        }
        if (object instanceof Map<?, ?> map) {
            map.forEach((key, value) -> {
                if (!(key instanceof String name) || name.isBlank()) {
                    throw unusable("is a map with the key \"" + key
                            + "\", which is no name; use text keys, such as the columns' names");
                }
                add(name, value == null ? null : value.getClass());
            });
        } else if (!(object instanceof Record)) {
            throw unusable(
                    (object == null ? "is null" : "is a " + object.getClass().getName())
                            + ", which has no named values; give records or maps");
        } else {
            accessors.put(object.getClass(), accessorsOf(object.getClass()));
        }
        if (names.isEmpty()) {
            throw unusable("has no named values; give records or maps that have some");
        }
    }

    private LoadException unusable(String finding) {
        return new LoadException(source + ": item " + count + " " + finding);
    }

    private void add(String name, @Nullable Class<?> type) {
        if (!places.containsKey(name)) {
            if (names.size() == Records.MAX_FIELDS) {
                throw unusable("brings the names past the limit of " + Values.count(Records.MAX_FIELDS, "field")
                        + "; use the same keys in each map");
            }
            places.put(name, names.size());
            names.add(name);
        }
        if (type != null && classes.get(name) != type) {
            classes.merge(name, type, (known, other) -> Object.class);
        }
    }

    private @Nullable Method[] accessorsOf(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Arrays.stream(components).forEach(component -> add(component.getName(), component.getType()));
        @Nullable Method[] methods = new Method[names.size()];
        for (RecordComponent component : components) {
            if (!component.getAccessor().trySetAccessible()) {
                throw unusable("is a " + type.getName() + ", which its module hides; open its package, or give maps");
            }
            methods[requireNonNull(places.get(component.getName()))] = component.getAccessor();
        }
        return methods;
    }

    /** Gives a value for each field, in order. */
    void give(Object object, Format.Cells cells) {
        if (!(object instanceof Record) && object instanceof Map<?, ?> map) {
            for (String name : names) {
                Object value = map.get(name);
                if (value == null && !map.containsKey(name)) {
                    cells.absent();
                } else {
                    JavaValues.give(value, cells);
                }
            }
            return;
        }
        @Nullable Method[] methods = requireNonNull(accessors.get(object.getClass()));
        for (int place = 0; place < names.size(); place++) {
            Method accessor = place < methods.length ? methods[place] : null;
            if (accessor == null) {
                cells.absent();
            } else {
                JavaValues.give(JavaValues.read(accessor, object), cells);
            }
        }
    }

    long count() {
        return count;
    }

    List<String> names() {
        return List.copyOf(names);
    }

    List<FieldDef> definitions() {
        return names.stream().map(name -> FieldDef.named(name).build()).toList();
    }

    /** The types that the values' classes settle. */
    Map<String, DataType> types() {
        Map<String, DataType> types = new HashMap<>();
        classes.forEach((name, type) -> JavaValues.typeOf(type).ifPresent(found -> types.put(name, found)));
        return types;
    }
}
