package dev.tableload.internal.config;

import dev.tableload.internal.text.FileErrors;
import dev.tableload.internal.text.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Translates a Data Pipeline XML schema into the nodes of our own format, so that both mean the same. */
final class XmlSchemaFormat {
    /** Attributes of a field, and the keys that they become. */
    private static final Map<String, String> FIELD = Map.ofEntries(
            Map.entry("type", "type"),
            Map.entry("required", "required"),
            Map.entry("minimum", "min"),
            Map.entry("maximum", "max"),
            Map.entry("minimumLength", "minLength"),
            Map.entry("maximumLength", "maxLength"),
            Map.entry("allowBlank", "allowBlank"),
            Map.entry("pattern", "pattern"),
            Map.entry("precision", "precision"),
            Map.entry("scale", "scale"),
            Map.entry("defaultValue", "default"),
            Map.entry("defaultValueExpression", "defaultExpression"),
            Map.entry("sourceHeader", "from"),
            Map.entry("description", "description"));

    private record Element(Node attributes, String name, List<Element> children) {
        /** The children, after refusing any of another name. */
        List<Element> only(String... names) {
            for (Element child : children) {
                if (!List.of(names).contains(child.name)) {
                    throw child.attributes.error("unknown element <" + child.name + "> in <" + name + ">"
                            + Names.hint(child.name, List.of(names)));
                }
            }
            return children;
        }

        Node node(Object value) {
            return new Node(attributes.file(), attributes.line(), value);
        }
    }

    private XmlSchemaFormat() {}

    static Node read(Path file) {
        Element schema = parse(file);
        if (!schema.name.equals("schema")) {
            throw schema.attributes.error("expected <schema>, not <" + schema.name + ">");
        }
        schema.attributes.map(List.of("name", "description"));
        Map<String, Node> entities = new LinkedHashMap<>();
        for (Element group : schema.only("entities")) {
            for (Element entity : group.only("entity")) {
                putNamed(entities, entity, entity(entity));
            }
        }
        return schema.node(Map.of("entities", schema.node(entities)));
    }

    private static Map<String, Node> entity(Element entity) {
        entity.attributes.map(List.of(
                "name",
                "description",
                "allowExtraFieldsInValidation",
                "allowExtraFieldsInMapping",
                "addMissingOptionalFields"));
        Map<String, Node> fields = new LinkedHashMap<>();
        Map<String, Node> checks = new LinkedHashMap<>();
        List<Node> key = new ArrayList<>();
        for (Element group : entity.only("fields", "checks")) {
            if (group.name.equals("checks")) {
                for (Element check : group.only("check")) {
                    check.attributes.map(List.of("name", "expression"));
                    putNamed(checks, check, check.attributes.get("expression").text());
                }
                continue;
            }
            for (Element field : group.only("field")) {
                putNamed(fields, field, field(field));
                if (field.attributes.find("primaryKey").map(Node::bool).orElse(false)) {
                    key.add(field.attributes.get("name"));
                }
            }
        }
        Map<String, Node> keys = new HashMap<>(
                Map.of("fields", entity.node(fields), "checks", entity.node(checks), "key", entity.node(key)));
        entity.attributes.find("allowExtraFieldsInValidation").ifPresent(allow -> keys.put("allowExtraFields", allow));
        return keys;
    }

    private static Map<String, Node> field(Element field) {
        Set<String> known = new TreeSet<>(FIELD.keySet());
        known.addAll(List.of("name", "primaryKey", "position", "array", "strictArrays", "lenientPattern"));
        Map<String, Node> keys = new LinkedHashMap<>();
        field.attributes.map(known).forEach((name, value) -> {
            if (FIELD.containsKey(name)) {
                keys.put(FIELD.get(name), value);
            }
        });
        if (field.attributes.find("array").map(Node::bool).orElse(false)) {
            keys.put("type", field.node(field.attributes.get("type").text() + "[]"));
        }
        // This format counts positions from 0, and writes -1 for none.
        field.attributes
                .find("position")
                .map(Node::integer)
                .filter(position -> position >= 0)
                .ifPresent(position -> keys.put("position", field.node(String.valueOf(position + 1))));
        List<Node> allowed = new ArrayList<>();
        for (Element value : field.only("allowed")) {
            value.attributes.map(List.of("value"));
            allowed.add(value.attributes.get("value"));
        }
        keys.put("allowed", field.node(allowed));
        return keys;
    }

    private static void putNamed(Map<String, Node> named, Element element, Object value) {
        String name = element.attributes.get("name").text();
        if (named.put(name, element.node(value)) != null) {
            throw element.attributes.error("\"" + name + "\" is given twice; keep one");
        }
    }

    private static Element parse(Path file) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        String name = file.toString();
        try (InputStream in = Files.newInputStream(file)) {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            Deque<Element> open =
                    new ArrayDeque<>(List.of(new Element(new Node(name, 0, null), "", new ArrayList<>())));
            while (xml.hasNext()) {
                int event = xml.next();
                int line = xml.getLocation().getLineNumber();
                if (event == XMLStreamConstants.START_ELEMENT) {
                    Map<String, Node> attributes = new LinkedHashMap<>();
                    for (int i = 0; i < xml.getAttributeCount(); i++) {
                        attributes.put(xml.getAttributeLocalName(i), new Node(name, line, xml.getAttributeValue(i)));
                    }
                    Element element =
                            new Element(new Node(name, line, attributes), xml.getLocalName(), new ArrayList<>());
                    open.getFirst().children.add(element);
                    open.push(element);
                } else if (event == XMLStreamConstants.END_ELEMENT) {
                    open.pop();
                } else if (event == XMLStreamConstants.DTD) {
                    throw new Node(name, line, null).error("a schema may not have a DOCTYPE; remove it");
                }
            }
            return open.getFirst().children.get(0);
        } catch (IOException e) {
            throw FileErrors.of(name, e);
        } catch (XMLStreamException e) {
            throw new Node(name, e.getLocation() == null ? 0 : e.getLocation().getLineNumber(), null)
                    .error(String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", ""));
        }
    }
}
