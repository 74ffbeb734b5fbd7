package dev.tableload.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.schema.DataType;
import dev.tableload.spec.Job;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spec.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Job files. */
public final class JobFormat {
    static final List<String> KEYS =
            List.of("$schema", "db", "migrations", "baseline", "plugins", "dryRun", "defaults", "migrate", "loads");
    static final List<String> MIGRATE_KEYS =
            List.of("from", "tables", "exclude", "names", "mode", "maxRejects", "settings");

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::-([^}]*))?}");
    /** In these, {@code ${...}} is a field's name. */
    private static final Set<String> EXPRESSIONS = Set.of("steps", "clean", "expect", "retire");

    private JobFormat() {}

    /** {@code overrides} is applied to each load after the file's own settings. */
    public static Job read(Path file, Map<String, String> environment, Consumer<LoadSpec.Builder> overrides) {
        Path folder = requireNonNullElse(file.getParent(), file.getFileSystem().getPath(""));
        SpecFormat format = new SpecFormat(folder);
        Node root = substitute(Documents.read(file), environment);
        root.map(KEYS);
        List<LoadSpec> loads = new ArrayList<>();
        for (Node load : root.find("loads").map(Node::list).orElse(List.of())) {
            LoadSpec.Builder builder = LoadSpec.from(sources(load, folder));
            root.find("plugins").ifPresent(jars -> builder.plugins(format.path(jars)));
            root.find("defaults").ifPresent(defaults -> format.read(defaults, builder));
            overrides.accept(format.read(load, builder, "source", "from", "query"));
            loads.add(load.checked(builder::build));
        }
        return root.checked(() -> new Job(
                root.text("db"),
                root.find("migrations").map(format::path).orElse(null),
                root.text("baseline"),
                root.find("migrate")
                        .map(migrate -> migration(migrate, format, root))
                        .orElse(null),
                loads,
                root.find("dryRun").map(Node::bool).orElse(false)));
    }

    private static List<Source> sources(Node load, Path folder) {
        if (load.find("from").isEmpty() && load.find("query").isEmpty()) {
            return load.get("source").list().stream()
                    .map(source -> source.as(name -> Source.in(folder, name)))
                    .toList();
        }
        if (load.find("source").isPresent()) {
            throw load.error("a load reads either a source or a query; keep one");
        }
        return List.of(Source.query(load.get("from").text(), load.get("query").text()));
    }

    private static Migration migration(Node node, SpecFormat format, Node root) {
        node.map(MIGRATE_KEYS);
        Map<String, Migration.TableSettings> settings = new HashMap<>();
        node.find("settings").map(Node::map).orElse(Map.of()).forEach((table, own) -> {
            Map<String, DataType> types = new HashMap<>();
            own.find("types")
                    .ifPresent(stated ->
                            stated.map().forEach((column, type) -> types.put(column, type.as(DataType::parse))));
            settings.put(table, new Migration.TableSettings(own.text("where"), types, load -> {
                root.find("plugins").ifPresent(jars -> load.plugins(format.path(jars)));
                format.read(own, load, "where", "types");
            }));
        });
        return new Migration(
                node.get("from").text(),
                node.find("tables").map(Node::texts).orElse(List.of()),
                node.find("exclude").map(Node::texts).orElse(List.of()),
                node.find("names")
                        .map(style -> style.choice(Migration.NameStyle.class))
                        .orElse(null),
                node.find("mode").map(mode -> mode.choice(Mode.class)).orElse(null),
                node.find("maxRejects")
                        .map(limit -> limit.as(RejectLimit::parse))
                        .orElse(null),
                settings);
    }

    /** Values are replaced after parsing, so a variable can never add a key. */
    private static Node substitute(Node node, Map<String, String> environment) {
        if (node.value() instanceof String text) {
            return new Node(node.file(), node.line(), VARIABLE.matcher(text).replaceAll(variable -> {
                String value = environment.getOrDefault(variable.group(1), variable.group(2));
                if (value == null) {
                    throw node.error("the environment variable " + variable.group(1)
                            + " is not set; set it, or write ${" + variable.group(1) + ":-default}");
                }
                return Matcher.quoteReplacement(value);
            }));
        }
        if (node.value() instanceof List) {
            return new Node(
                    node.file(),
                    node.line(),
                    node.list().stream()
                            .map(item -> substitute(item, environment))
                            .toList());
        }
        if (node.value() == null) {
            return node;
        }
        Map<String, Node> entries = new LinkedHashMap<>();
        node.map()
                .forEach((key, entry) -> entries.put(
                        key,
                        EXPRESSIONS.contains(key) || (key.equals("schema") && entry.value() instanceof Map)
                                ? entry
                                : substitute(entry, environment)));
        return new Node(node.file(), node.line(), entries);
    }
}
