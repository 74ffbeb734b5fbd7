package dev.tableload.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.text.FileErrors;
import dev.tableload.internal.text.Json;
import dev.tableload.row.LoadException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.dataformat.yaml.YAMLFactory;
import tools.jackson.dataformat.yaml.YAMLParser;
import tools.jackson.dataformat.yaml.YAMLWriteFeature;

/** Reads YAML and JSON into nodes, and writes YAML. */
public final class Documents {
    private Documents() {}

    /** Reads a file as JSON if its name says so, else as YAML. */
    public static Node read(Path file) {
        String name = file.toString();
        try (InputStream in = Files.newInputStream(file)) {
            return parse(
                    name,
                    () -> name.toLowerCase(Locale.ROOT).endsWith(".json")
                            ? Json.FACTORY.createParser(ObjectReadContext.empty(), in)
                            : Yaml.parser(in));
        } catch (IOException e) {
            throw FileErrors.of(name, e);
        }
    }

    public static Node json(String origin, String text) {
        return parse(origin, () -> Json.FACTORY.createParser(ObjectReadContext.empty(), text));
    }

    /** YAML given as text, such as an option's value. */
    public static Node yaml(String origin, String text) {
        return parse(origin, () -> Yaml.parser(new ByteArrayInputStream(text.getBytes(UTF_8))));
    }

    public static String toYaml(Object value) {
        return Yaml.write(value);
    }

    private static Node parse(String name, Supplier<JsonParser> open) {
        try (JsonParser parser = open.get()) {
            if (parser.nextToken() == null) {
                throw new LoadException(name + " is empty");
            }
            Node node = node(name, parser, parser.currentTokenLocation().getLineNr());
            if (parser.nextToken() != null) {
                throw new Node(name, parser.currentTokenLocation().getLineNr(), null)
                        .error("a second document starts here; keep one in a file");
            }
            return node;
        } catch (JacksonException e) {
            // The parser quotes the faulty line, indented, and that line may hold a password.
            String finding = String.valueOf(e.getOriginalMessage())
                    .lines()
                    .filter(line -> !line.startsWith(" ") && !line.isBlank())
                    .collect(joining(": "));
            throw new Node(name, e.getLocation() == null ? 0 : e.getLocation().getLineNr(), null).error(finding);
        }
    }

    private static Node node(String name, JsonParser parser, int line) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, Node> entries = new LinkedHashMap<>();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String key = parser.currentName();
                int keyLine = parser.currentTokenLocation().getLineNr();
                parser.nextToken();
                Node entry = node(name, parser, keyLine);
                if (entries.put(key, entry) != null) {
                    throw entry.error("\"" + key + "\" is given twice; keep one");
                }
            }
            return new Node(name, line, entries);
        }
        if (token == JsonToken.START_ARRAY) {
            List<Node> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(node(name, parser, parser.currentTokenLocation().getLineNr()));
            }
            return new Node(name, line, items);
        }
        Node scalar = new Node(name, line, token == JsonToken.VALUE_NULL ? null : parser.getString());
        if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
            throw scalar.error("YAML aliases are not read; write the value out, in quotes if it starts with *");
        }
        return scalar;
    }

    /** Apart, so that a load without YAML never starts the library. */
    private static final class Yaml {
        private static final YAMLFactory FACTORY = YAMLFactory.builder()
                .disable(YAMLWriteFeature.WRITE_DOC_START_MARKER, YAMLWriteFeature.SPLIT_LINES)
                .enable(YAMLWriteFeature.MINIMIZE_QUOTES, YAMLWriteFeature.INDENT_ARRAYS_WITH_INDICATOR)
                .build();

        static JsonParser parser(InputStream in) {
            return FACTORY.createParser(ObjectReadContext.empty(), in);
        }

        static String write(Object value) {
            StringWriter text = new StringWriter();
            try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
                Json.write(out, value);
            }
            return text.toString();
        }
    }
}
