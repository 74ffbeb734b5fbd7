package dev.tableload.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.config.Node;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.replay.ReplaySource;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Step;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is resolved once for a load's table. Sources with the same shape of header then share one {@link SourcePlan}. */
public final class TablePlan {
    private record HeaderShape(List<String> headers, Set<Shape.Trait> traits, Map<String, DataType> types) {}

    private final SourcePlanner planner;
    private final Table table;
    private final Plugins plugins;

    /** A replay has settings of its own for each source. */
    private final IdentityHashMap<LoadSpec, Map<HeaderShape, SourcePlan>> plans = new IdentityHashMap<>();

    /** {@code constantDefaults} has the text of the table's defaults that are literals, by column. */
    public TablePlan(Table table, Plugins plugins, Map<String, String> constantDefaults) {
        this.table = table;
        this.plugins = plugins;
        this.planner = new SourcePlanner(table, plugins, constantDefaults);
    }

    /** Finds every mistake that shows before the first row. */
    public PlannedSource plan(RecordSource source, LoadSpec spec) {
        RecordSource cleaned = CleanedSource.of(source, spec, table, plugins);
        Spelling spelling = new Spelling(spec.conversion(), cleaned);
        SourcePlan plan = plans.computeIfAbsent(spec, unused -> new HashMap<>())
                .compute(
                        new HeaderShape(
                                source.shape().headers(),
                                source.shape().traits(),
                                source.shape().types()),
                        (shape, known) ->
                                known != null && known.isShareable() ? known : planner.plan(source, spec, spelling));
        return PlannedSource.of(source, cleaned, plan, spelling);
    }

    /** The names by which a source's header is recognised. */
    public static ExpectedHeaders expectedHeaders(@Nullable Table table, LoadSpec spec) {
        if (table == null) {
            return new ExpectedHeaders(
                    spec.mappings().values().stream()
                            .flatMap(List::stream)
                            .filter(header -> header.startsWith("/"))
                            .toList(),
                    List.of());
        }
        Map<String, FieldDef> fields = Overlay.of(table, spec.entity()).fields();
        Map<String, String> mapped = new HashMap<>();
        spec.mappings().forEach((column, headers) -> mapped.put(Names.fold(column), headers.get(headers.size() - 1)));
        List<String> columns = table.columns().stream()
                .filter(column -> column.generated() == null)
                .map(column -> {
                    FieldDef field = fields.get(column.name());
                    String own = field == null
                            ? column.name()
                            : field.position() != null
                                    ? "#" + field.position()
                                    : requireNonNullElse(field.header(), column.name());
                    return mapped.getOrDefault(Names.fold(column.name()), own);
                })
                .toList();
        return new ExpectedHeaders(
                Stream.of(
                                columns,
                                spec.mappings().values().stream()
                                        .flatMap(List::stream)
                                        .toList(),
                                spec.ignored(),
                                spec.steps(Step.Lookup.class).stream()
                                        .flatMap(lookup -> lookup.key().values().stream())
                                        .toList())
                        .flatMap(Collection::stream)
                        .distinct()
                        .toList(),
                columns);
    }

    /** What a load of a file with all the table's columns would find wrong with a schema. */
    public static List<String> mistakes(Table table, EntityDef entity) {
        LoadSpec spec = LoadSpec.from(List.of()).schema(SchemaDef.of(entity)).build();
        Node source = Node.of(
                entity.name(),
                Map.of(
                        "name",
                        entity.name(),
                        "format",
                        "json",
                        "spare",
                        0,
                        "headers",
                        expectedHeaders(table, spec).columns()));
        try (Plugins plugins = new Plugins(null)) {
            new TablePlan(table, plugins, Map.of()).plan(new ReplaySource(source, spec.reading(), List.of(), 0), spec);
            return List.of();
        } catch (LoadException e) {
            return List.of(e.finding());
        }
    }
}
