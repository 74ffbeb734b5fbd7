package dev.tableload.internal.plan;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.expr.Functions;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.step.Assignment;
import dev.tableload.internal.step.FieldRules;
import dev.tableload.internal.step.Formula;
import dev.tableload.internal.step.MissingValues;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.step.Stage;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.ShortRows;
import dev.tableload.spec.Step;
import dev.tableload.spi.RowFunction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a {@link SourcePlan} from a table's metadata, the schema, the options and a header. */
final class SourcePlanner {
    private final Table table;
    private final Plugins plugins;
    private final Map<String, String> constantDefaults;
    private final Instant now = Instant.now();

    SourcePlanner(Table table, Plugins plugins, Map<String, String> constantDefaults) {
        this.table = table;
        this.plugins = plugins;
        this.constantDefaults = constantDefaults;
    }

    SourcePlan plan(RecordSource source, LoadSpec spec, Spelling spelling) {
        Overlay overlay = Overlay.of(table, spec.entity());
        if (!overlay.conflicts().isEmpty()) {
            throw new LoadException(String.join("\n", overlay.conflicts()));
        }
        EntityDef entity = spec.entity();
        Conversion conversion = spec.conversion();
        HeaderMatch match = new HeaderMatch(source, table, overlay, spec);

        Slots slots = new Slots(source, table, match, spelling);
        Functions functions = new Functions(conversion, now, () -> plugins.all(RowFunction.class));
        FeedPlanner feed = new FeedPlanner(table, spec, match, slots);
        List<Stage> stages = new ArrayList<>(feed.fills());
        Steps steps = new Steps(slots, functions, spec, plugins);
        stages.addAll(steps.stages);
        List<MissingValues> completions = new ArrayList<>();
        for (int place = 0; place < table.columns().size(); place++) {
            Column column = table.columns().get(place);
            if (column.generated() == null) {
                completions.add(completion(
                        column, slots.all.get(place), overlay.fields().get(column.name()), slots, steps, spec));
            }
        }
        List<MissingValues> stored = completions.stream()
                .filter(c -> slots.isSupplied(c.slot())
                        || c.schemaDefault() != null
                        || (c.required() && !c.databaseDefault()))
                .toList();
        stages.addAll(stored);
        stages.addAll(feed.checks());
        overlay.fields()
                .forEach((column, field) -> stages.add(
                        new FieldRules(slots.all.get(table.columnNames().indexOf(column)), field, conversion)));
        if (entity != null) {
            entity.checks()
                    .forEach((name, check) ->
                            stages.add(steps.rule(new Step.Rule(Reject.Kind.REJECTED, check, name), slots::named)));
        }
        List<String> warnings = match.finish(steps.computed, entity != null && entity.allowExtraFields());
        for (MissingValues completion : stored) {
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
                table,
                stored.stream().map(MissingValues::slot).toList(),
                slots::isSupplied,
                steps.lineage,
                spec,
                source.name());
        return new SourcePlan(
                spec,
                target,
                feed.plan(target, steps, functions, source.name()),
                List.copyOf(slots.all),
                bindings(slots, match, overlay, conversion),
                shortestRecord(source, slots, completions, conversion),
                stages,
                steps.stages,
                slots.view(slot -> target.slots().contains(slot.index())),
                warnings,
                functions.callsUserCode() || steps.callsUserCode(),
                !slots.usesSpelling);
    }

    private MissingValues completion(
            Column column, Slot slot, @Nullable FieldDef field, Slots slots, Steps steps, LoadSpec spec) {
        String label = "the schema's default for " + column.name();
        Formula given = field == null
                ? null
                : field.defaultValue() != null
                        ? Formula.literal(field.defaultValue())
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
                text -> new Assignment(slot, Formula.literal(text), label, true, Vector.FILLED);
        EntityDef entity = spec.entity();
        boolean required = column.notNull()
                || (field != null
                        && (field.required() || (entity != null && entity.key().contains(field.name()))));
        return new MissingValues(
                slot,
                required,
                schemaDefault,
                column.hasDefault(),
                constant != null && usable ? fill.apply(constant) : null,
                zero == null ? null : fill.apply(zero),
                spec.writing().mode().updates(),
                slots.written.contains(slot));
    }

    private List<Fields.Binding> bindings(Slots slots, HeaderMatch match, Overlay overlay, Conversion conversion) {
        Map<Slot, String> patterns = new HashMap<>();
        conversion.patterns().forEach((name, pattern) -> {
            int field = Names.find(name, table.columnNames()) < 0 ? match.field(name) : -1;
            patterns.put(
                    slots.named(
                            field >= 0 ? name : match.column(name, "--pattern").name()),
                    pattern);
        });
        List<Fields.Binding> bindings = new ArrayList<>();
        for (Slot slot : slots.all) {
            int field = slots.fieldOf(slot);
            FieldDef def = slots.isColumn(slot) ? overlay.fields().get(slot.name()) : null;
            String pattern = patterns.containsKey(slot)
                    ? patterns.get(slot)
                    : def != null && FieldRules.isSpelled(slot.type()) ? def.pattern() : null;
            if (field >= 0) {
                bindings.add(new Fields.Binding(field, slot, pattern));
            }
        }
        return bindings;
    }

    /** The fewest fields that a record may have. */
    private static int shortestRecord(
            RecordSource source, Slots slots, List<MissingValues> completions, Conversion conversion) {
        int width = source.shape().headers().size();
        width -= source.shape().headers().indexOf(Shape.PROBLEM) == width - 1 && width > 1 ? 1 : 0;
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
