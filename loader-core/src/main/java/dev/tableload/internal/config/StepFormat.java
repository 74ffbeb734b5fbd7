package dev.tableload.internal.config;

import dev.tableload.internal.text.Filters;
import dev.tableload.row.Reject;
import dev.tableload.row.Row;
import dev.tableload.spec.Step;
import dev.tableload.spi.Filter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Steps as a document has them. */
public final class StepFormat {
    private static final String JAVA_CHECK = "javaCheck";
    private static final String JAVA_FILTER = "javaFilter";
    private static final List<String> STEPS = List.of(
            "default", "carry", "set", "check", "filter", "processor", "lookup", "clean", JAVA_CHECK, JAVA_FILTER);

    /** Stands for a filter that was Java code, which a document cannot hold. */
    public record LostFilter(String reason) implements Filter {
        @Override
        public boolean test(Row row) {
            throw new IllegalStateException(reason);
        }

        @Override
        public String toString() {
            return reason;
        }
    }

    private StepFormat() {}

    /** Steps of one kind, from what would stand under its name. */
    static List<Step> read(String kind, Node main) {
        return read(new Node(main.file(), main.line(), Map.of(kind, main)));
    }

    static List<Step> read(Node node) {
        String kind = STEPS.stream().filter(node.map()::containsKey).findFirst().orElseThrow(() -> {
            node.map(STEPS.subList(0, STEPS.indexOf(JAVA_CHECK)));
            return node.error("a step is one of " + String.join(", ", STEPS.subList(0, STEPS.indexOf(JAVA_CHECK))));
        });
        Node main = node.get(kind);
        node.map(List.of(
                kind,
                switch (kind) {
                    case "carry" -> "key";
                    case "processor" -> "with";
                    case "check", "filter" -> "name";
                    default -> kind;
                }));
        Reject.Kind effect =
                kind.equals("check") || kind.equals(JAVA_CHECK) ? Reject.Kind.REJECTED : Reject.Kind.FILTERED;
        return switch (kind) {
            case "default" -> assignments(main, Step.Default::new);
            case "set" -> assignments(main, Step.Compute::new);
            case "clean" -> assignments(main, Step.Clean::new);
            case "lookup" -> main.checked(() -> assignments(main, Step.Lookup::parse));
            case "carry" ->
                List.of(new Step.Carry(
                        main.text(), node.find("key").map(Node::texts).orElse(List.of())));
            case "processor" -> {
                Map<String, @Nullable Object> properties = new LinkedHashMap<>();
                node.find("with")
                        .ifPresent(with -> with.map().forEach((name, value) -> properties.put(name, value.plain())));
                yield List.of(new Step.Plugin(main.text(), properties));
            }
            case JAVA_CHECK, JAVA_FILTER -> List.of(new Step.JavaRule(effect, new LostFilter(main.text())));
            default -> List.of(new Step.Rule(effect, main.text(), node.text("name")));
        };
    }

    private static List<Step> assignments(Node node, BiFunction<String, String, Step> step) {
        return node.pairs("EXPRESSION").entrySet().stream()
                .map(pair -> step.apply(pair.getKey(), pair.getValue()))
                .toList();
    }

    static Map<String, Object> write(Step step) {
        Entries entries = new Entries();
        if (step instanceof Step.Default fill) {
            entries.put("default", Map.of(fill.column(), fill.expression()));
        } else if (step instanceof Step.Compute set) {
            entries.put("set", Map.of(set.column(), set.expression()));
        } else if (step instanceof Step.Clean clean) {
            entries.put("clean", Map.of(clean.column(), clean.expression()));
        } else if (step instanceof Step.Lookup lookup) {
            entries.put("lookup", Map.of(lookup.column(), lookup.toString()));
        } else if (step instanceof Step.Carry carry) {
            entries.put("carry", carry.column()).put("key", carry.key());
        } else if (step instanceof Step.Rule rule) {
            entries.put(rule.kind() == Reject.Kind.REJECTED ? "check" : "filter", rule.expression())
                    .put("name", rule.name());
        } else if (step instanceof Step.JavaRule rule) {
            entries.put(rule.kind() == Reject.Kind.REJECTED ? JAVA_CHECK : JAVA_FILTER, Filters.reason(rule.filter()));
        } else if (step instanceof Step.Plugin plugin) {
            entries.put("processor", plugin.name()).put("with", new TreeMap<>(plugin.properties()));
        }
        return entries.map();
    }
}
