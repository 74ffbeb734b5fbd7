package dev.tableload.internal.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.config.Node;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.FieldReader;
import dev.tableload.internal.convert.Patterns;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Functions;
import dev.tableload.internal.expr.Type;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.ReplaySource;
import dev.tableload.internal.read.Wanted;
import dev.tableload.internal.step.Assignment;
import dev.tableload.internal.step.Completion;
import dev.tableload.internal.step.FieldRules;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.step.Stage;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.Conversion;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.ShortRows;
import dev.tableload.spec.Step;
import dev.tableload.spi.RowFunction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the plans for one table's sources, from its metadata, the schema, the options and each header. */
public final class Planner {
    private final Table table;
    private final Plugins plugins;
    private final Map<String, String> constantDefaults;
    private final Instant now = Instant.now();

    public Planner(Table table, Plugins plugins, Map<String, String> constantDefaults) {
        this.table = table;
        this.plugins = plugins;
        this.constantDefaults = constantDefaults;
    }

    /** The text of those defaults that are literals, as the database evaluates them. */
    public static Map<String, String> constantDefaults(Session session, Dialect dialect, Table table) {
        List<Column> columns =
                table.columns().stream().filter(Column::hasConstantDefault).toList();
        Map<String, String> texts = new HashMap<>();
        if (!columns.isEmpty() && !table.is(Table.Trait.VIRTUAL)) {
            Sql.attempt(
                    session,
                    () -> Sql.list(
                            session,
                            columns.stream().map(dialect::defaultAsText).collect(joining(", ", "SELECT ", "")),
                            row -> {
                                for (int i = 0; i < columns.size(); i++) {
                                    if (row.getString(i + 1) != null) {
                                        texts.put(columns.get(i).name(), row.getString(i + 1));
                                    }
                                }
                                return true;
                            }));
        }
        return texts;
    }

    /** The names by which a source's header is recognised. */
    public static Wanted wanted(@Nullable Table table, LoadSpec spec) {
        if (table == null) {
            return new Wanted(
                    spec.mappings().values().stream()
                            .filter(header -> header.startsWith("/"))
                            .toList(),
                    List.of());
        }
        Map<String, FieldDef> fields = Overlay.of(table, spec.entity()).fields();
        Map<String, String> mapped = new HashMap<>();
        spec.mappings().forEach((column, header) -> mapped.put(Names.fold(column), header));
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
        return new Wanted(
                Stream.of(columns, spec.mappings().values(), spec.ignored())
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
                        wanted(table, spec).columns()));
        try (Plugins plugins = new Plugins(null)) {
            new Planner(table, plugins, Map.of()).plan(new ReplaySource(source, spec.reading(), List.of(), 0), spec);
            return List.of();
        } catch (LoadException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    public Plan plan(RecordSource source, LoadSpec spec) {
        Overlay overlay = Overlay.of(table, spec.entity());
        if (!overlay.conflicts().isEmpty()) {
            throw new LoadException(String.join("\n", overlay.conflicts()));
        }
        EntityDef entity = spec.entity();
        Conversion conversion = spec.conversion();
        HeaderMatch match = new HeaderMatch(source, table, overlay, spec);
        Spelling spelling = new Spelling(conversion, source);
        Slots slots = new Slots(source, table, match, spelling);
        Functions functions = new Functions(conversion, now, () -> plugins.all(RowFunction.class));
        Steps steps = new Steps(slots, functions, spec, plugins);
        List<Stage> stages = new ArrayList<>(steps.stages);
        List<Completion> completions = new ArrayList<>();
        for (int place = 0; place < table.columns().size(); place++) {
            Column column = table.columns().get(place);
            if (column.generated() == null) {
                completions.add(completion(
                        column, slots.all.get(place), overlay.fields().get(column.name()), slots, steps, spec));
            }
        }
        List<Completion> stored = completions.stream()
                .filter(c -> slots.isSupplied(c.slot())
                        || c.schemaDefault() != null
                        || (c.required() && !c.databaseDefault()))
                .toList();
        stages.addAll(stored);
        overlay.fields()
                .forEach((column, field) -> stages.add(
                        new FieldRules(slots.all.get(table.columnNames().indexOf(column)), field, conversion)));
        if (entity != null) {
            entity.checks()
                    .forEach((name, check) ->
                            stages.add(steps.rule(new Step.Rule(Reject.Kind.REJECTED, check, name), slots::named)));
        }
        List<String> warnings = match.finish(steps.computed, entity != null && entity.allowExtraFields());
        for (Completion completion : stored) {
            if (!slots.isSupplied(completion.slot())
                    && completion.schemaDefault() == null
                    && completion.lastResort() == null
                    && !completion.mayExist()) {
                throw new LoadException(
                        source.name() + " has no field for " + completion.slot().name() + ", which " + table.label()
                                + " requires; give --map, --default or --fill-required");
            }
        }
        Target target = Targets.of(
                table, stored.stream().map(Completion::slot).toList(), slots::isSupplied, spec, source.name());
        Fields fields = new Fields(
                source,
                readers(source, slots, match, overlay, spelling, conversion),
                shortestRecord(source, slots, completions, conversion));
        return new Plan(
                source,
                spec,
                target,
                spelling,
                List.copyOf(slots.all),
                fields,
                stages,
                steps.stages,
                slots.view(slot -> target.slots().contains(slot.index())),
                warnings,
                functions.callsUserCode() || steps.callsUserCode());
    }

    private Completion completion(
            Column column, Slot slot, @Nullable FieldDef field, Slots slots, Steps steps, LoadSpec spec) {
        String label = "the schema's default for " + column.name();
        Expr given = field == null
                ? null
                : field.defaultValue() != null
                        ? Expr.literal(Type.TEXT, field.defaultValue())
                        : field.defaultExpression() != null
                                ? steps.expr(field.defaultExpression(), label, false, slots::named)
                                : null;
        Assignment schemaDefault = given == null
                ? null
                : new Assignment(Steps.narrowing(slot, spec.conversion()), given, label, true, Vector.FILLED);
        String constant = constantDefaults.get(column.name());
        // A default that the converter would refuse is left to the database, which may round it.
        boolean usable = constant != null
                && (slot.type().kind() != FieldType.OTHER || slot.form() == StoredForm.Plain.FORM)
                && slot.form()
                                .converter(slot.type(), Spelling.plain(spec.conversion(), false))
                                .put(constant, Vector.single(slot.type()), 0)
                        == null;
        FieldType kind = slot.type().kind();
        String zero = !spec.conversion().fillRequired()
                ? null
                : kind.isNumber() ? "0" : kind.isText() ? "" : kind == FieldType.BOOLEAN ? "false" : null;
        Function<String, Assignment> fill =
                text -> new Assignment(slot, Expr.literal(Type.TEXT, text), label, true, Vector.FILLED);
        EntityDef entity = spec.entity();
        boolean required = column.notNull()
                || (field != null
                        && (field.required() || (entity != null && entity.key().contains(field.name()))));
        return new Completion(
                slot,
                required,
                schemaDefault,
                column.hasDefault(),
                constant != null && usable ? fill.apply(constant) : null,
                zero == null ? null : fill.apply(zero),
                spec.writing().mode() == Mode.UPSERT,
                slots.written.contains(slot));
    }

    private List<Fields.Reader> readers(
            RecordSource source,
            Slots slots,
            HeaderMatch match,
            Overlay overlay,
            Spelling spelling,
            Conversion conversion) {
        Map<Slot, String> patterns = new HashMap<>();
        conversion.patterns().forEach((name, pattern) -> {
            int field = Names.find(name, table.columnNames()) < 0 ? match.field(name) : -1;
            patterns.put(
                    slots.named(
                            field >= 0 ? name : match.column(name, "--pattern").name()),
                    pattern);
        });
        List<Fields.Reader> readers = new ArrayList<>();
        for (Slot slot : slots.all) {
            int field = slots.fieldOf(slot);
            FieldDef def = slots.isColumn(slot) ? overlay.fields().get(slot.name()) : null;
            String pattern = patterns.containsKey(slot)
                    ? patterns.get(slot)
                    : def != null && FieldRules.isSpelled(slot.type()) ? def.pattern() : null;
            if (field >= 0) {
                Converter local = Patterns.forField(field, slot.name(), slot.type(), slot.form(), pattern, spelling);
                Converter typed = slot.form()
                        .converter(
                                slot.type(),
                                spelling.typed(source.shape()
                                        .types()
                                        .get(source.shape().headers().get(field))));
                readers.add(new Fields.Reader(
                        field,
                        slot,
                        new FieldReader(
                                field, slot.name(), slot.type(), local, typed, conversion.nulls(), source.shape())));
            }
        }
        return readers;
    }

    /** The fewest fields that a record may have. */
    private static int shortestRecord(
            RecordSource source, Slots slots, List<Completion> completions, Conversion conversion) {
        int width = source.shape().headers().size();
        if (conversion.shortRows() != null) {
            return conversion.shortRows() == ShortRows.PAD ? 0 : width;
        }
        Set<Integer> defaulted = completions.stream()
                .filter(c -> c.schemaDefault() != null || c.databaseDefault() || c.stepMayFill())
                .map(c -> slots.fieldOf(c.slot()))
                .collect(Collectors.toSet());
        while (defaulted.contains(width - 1) && width > 0) {
            width--;
        }
        return width;
    }
}
