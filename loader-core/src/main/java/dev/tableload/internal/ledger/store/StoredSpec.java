package dev.tableload.internal.ledger.store;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.config.Documents;
import dev.tableload.internal.config.Node;
import dev.tableload.internal.config.SpecFormat;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.local.Habits;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.replay.ReplaySource;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.report.LoadRecord;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.spec.DateOrder;
import dev.tableload.spec.LoadSpec;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The {@code spec} of a load: its settings, and what was found out about each source. */
public final class StoredSpec {
    private static final String SOURCES = "sources";

    /** Stored hashes have these settings even at their defaults. Never add to them. */
    private static final Set<String> ALWAYS_HASHED =
            Set.of("quote", "header", "headerRows", "skipFooter", "trim", "zone", "round", "fillRequired", "mode");

    /** One source's entry. */
    public record SourceSpec(Node node, List<String> headers) {

        private SourceSpec named(String name) {
            Map<String, Node> entries = new LinkedHashMap<>(node.map());
            entries.put("name", Node.of(node.file(), name));
            return new SourceSpec(new Node(node.file(), node.line(), entries), headers);
        }

        /** The header that supplies a column, if any does. */
        public Optional<String> headerOfColumn(String column) {
            return node.find("columns")
                    .flatMap(columns -> columns.find(column))
                    .map(Node::text)
                    .or(() ->
                            Names.matches(column, headers).stream().findFirst().map(headers::get));
        }

        /** The headers of the fields that a problem concerns; none if it is with the whole record, or with a column that no field supplies. */
        public List<String> headersOf(Problem problem) {
            String names = problem.column();
            return names == null
                    ? List.of()
                    : headerOfColumn(names)
                            .map(List::of)
                            .orElseGet(() -> Arrays.stream(names.split(", ", -1))
                                    .flatMap(column -> headerOfColumn(column).stream())
                                    .toList());
        }

        /** The headers of the fields that any of some problems concerns. */
        public Set<String> headersOf(List<Problem> problems) {
            return problems.stream()
                    .flatMap(problem -> headersOf(problem).stream())
                    .collect(Collectors.toSet());
        }

        /** A header, given itself or its column. */
        public String header(String name, String place) {
            int found = Names.find(name, headers());
            return found >= 0
                    ? headers().get(found)
                    : headerOfColumn(name)
                            .orElseThrow(() -> new LoadException(
                                    place + " has no field \"" + name + "\"" + Names.hint(name, headers())));
        }
    }

    private final Node root;
    private final Map<String, SourceSpec> sources = new HashMap<>();

    public StoredSpec(LoadRecord load) {
        this.root = Documents.json("the spec of load " + load.id(), load.spec());
        root.get(SOURCES)
                .list()
                .forEach(source -> sources.put(
                        source.get("name").text(),
                        new SourceSpec(source, source.get("headers").texts())));
    }

    /**
     * What makes two loads of one file the same load. A setting at its default is left out, so that adding a new setting
     * does not change the hashes that are in users' ledgers.
     */
    public static String settingsHash(LoadSpec spec) {
        SpecFormat format = new SpecFormat(Path.of(""));
        return settingsHash(
                format.write(spec), format.write(LoadSpec.from(List.of()).build()));
    }

    static String settingsHash(Map<String, Object> given, Map<String, Object> defaults) {
        Map<String, Object> settings = new LinkedHashMap<>(given);
        settings.keySet().removeAll(List.of("table", "plugins"));
        settings.entrySet()
                .removeIf(setting -> !ALWAYS_HASHED.contains(setting.getKey())
                        && setting.getValue().equals(defaults.get(setting.getKey())));
        return Digest.of(Json.write(settings));
    }

    public static String write(LoadSpec spec, TableName table, List<Map<String, Object>> sources) {
        Map<String, Object> settings = new SpecFormat(Path.of("")).write(spec);
        settings.put("table", table.exact());
        settings.put(SOURCES, sources);
        return Json.write(settings).replace("\\u0000", String.valueOf(StoredReject.NUL_SIGN));
    }

    public static Map<String, Object> describe(
            RecordSource source, Spelling spelling, Habits habits, Map<String, String> headers) {
        return ReplaySource.describe(source.name(), source.shape())
                .put("columns", headers)
                .put(Shape.MARKERS, habits.markers().findings())
                .put(Shape.CURRENCIES, habits.currencies().found())
                .put("decimal", spelling.usedMark())
                .put("dateOrder", spelling.provenOrder())
                .map();
    }

    /** The parts of a load share the entry of the whole. */
    Optional<SourceSpec> findSource(String name) {
        return Optional.ofNullable(sources.get(name))
                .or(() -> Optional.ofNullable(sources.get(Parts.loadOf(name))).map(whole -> whole.named(name)));
    }

    public SourceSpec source(String name) {
        return findSource(name)
                .orElseThrow(() ->
                        root.error("it has no source \"" + name + "\"; put the reject's source column back as it was"));
    }

    /** The settings for one source's rejects, with the spellings that its values proved. */
    public LoadSpec.Builder settings(String name) {
        LoadSpec.Builder builder = new SpecFormat(Path.of("")).read(root, LoadSpec.from(List.of()), SOURCES);
        Node source = source(name).node;
        source.find("decimal").ifPresent(mark -> builder.decimal(mark.text().charAt(0)));
        source.find("dateOrder").ifPresent(order -> builder.dateOrder(order.choice(DateOrder.class)));
        return builder;
    }
}
