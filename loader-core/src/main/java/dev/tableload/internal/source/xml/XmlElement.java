package dev.tableload.internal.source.xml;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An element's text, and its attributes and elements by name. */
record XmlElement(String text, Map<String, List<XmlElement>> parts) {
    /** The header of a record's own text. */
    private static final String TEXT = "text";

    /**
     * A record's values, by their paths. What is repeated in any record is a list in every record, so that a column has one shape.
     *
     * @param repeated the paths known to be repeated; those found here are added
     */
    Map<String, @Nullable Object> fields(Set<String> repeated) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        addFields("", "", repeated, fields);
        return fields;
    }

    private void addFields(String path, String header, Set<String> repeated, Map<String, @Nullable Object> fields) {
        parts.forEach((name, elements) -> {
            String partPath = path.isEmpty() ? name : path + "/" + name;
            String partHeader = header.isEmpty() ? name : header + "/" + name;
            if (elements.size() > 1) {
                repeated.add(partPath);
            }
            if (repeated.contains(partPath)) {
                List<@Nullable Object> items = new ArrayList<>();
                elements.forEach(element -> items.add(element.item(partPath, repeated)));
                fields.put(partHeader, items);
            } else {
                elements.get(0).addFields(partPath, partHeader, repeated, fields);
            }
        });
        if (!text.isEmpty() || (parts.isEmpty() && !header.isEmpty())) {
            fields.put(header.isEmpty() ? TEXT : header, text.isEmpty() ? null : text);
        }
    }

    /** One of a list: its text, or its own fields, which belong together. */
    private @Nullable Object item(String path, Set<String> repeated) {
        if (parts.isEmpty()) {
            return text.isEmpty() ? null : text;
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        addFields(path, "", repeated, fields);
        return fields;
    }
}
