package dev.tableload.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.expr.Compiler;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Functions;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.step.Assignment;
import dev.tableload.internal.step.Carry;
import dev.tableload.internal.step.Formula;
import dev.tableload.internal.step.Lookup;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.step.RowView;
import dev.tableload.internal.step.RuleStage;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.step.Stage;
import dev.tableload.internal.step.UserCode;
import dev.tableload.internal.text.Filters;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.Conversion;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compiles the user's steps for one source. */
final class Steps {
    final List<CountedStage> stages = new ArrayList<>();
    /** The columns that a step overwrites in every row. */
    final Set<String> computed = new HashSet<>();

    /** Those among them whose value only says where a row came from. */
    final Set<Slot> lineage = new HashSet<>();
    /** The slots that are written only after a row may have been set aside, and so may be wrong for it or the rows below. */
    final Set<Slot> writtenAfterFilter = new HashSet<>();

    private boolean mayHaveFiltered;
    private final Slots slots;
    private final Functions functions;
    private final Conversion conversion;
    private final Plugins plugins;
    private final boolean upsert;
    private RowView.@Nullable Columns view;

    Steps(Slots slots, Functions functions, LoadSpec spec, Plugins plugins) {
        this.slots = slots;
        this.functions = functions;
        this.conversion = spec.conversion();
        this.plugins = plugins;
        this.upsert = spec.writing().mode().updates();
        for (int place = 0; place < spec.steps().size(); place++) {
            Step step = spec.steps().get(place);
            if (step instanceof Step.Clean) {
                continue;
            }
            String label = label(step);
            try {
                stages.add(new CountedStage(label, compile(step, place, label)));
                mayHaveFiltered |= step instanceof Step.Plugin
                        || (step instanceof Step.Rule rule && rule.kind() == Reject.Kind.FILTERED)
                        || (step instanceof Step.JavaRule java && java.kind() == Reject.Kind.FILTERED);
            } catch (RowFailure e) {
                throw new LoadException(label + ": " + e.getMessage(), e);
            }
        }
        if (spec.steps().stream().anyMatch(step -> step instanceof Step.JavaRule || step instanceof Step.Plugin)) {
            slots.addAllFields();
            view = slots.view(slot -> true);
        }
    }

    /** Whether a step is written in Java. */
    boolean callsUserCode() {
        return view != null;
    }

    private static String label(Step step) {
        if (step instanceof Step.Default fill) {
            return "default for " + fill.column();
        }
        if (step instanceof Step.Compute set) {
            return "set " + set.column();
        }
        if (step instanceof Step.Lookup lookup) {
            return "lookup for " + lookup.column();
        }
        if (step instanceof Step.Carry carry) {
            return "carry " + carry.column();
        }
        if (step instanceof Step.Rule rule) {
            return ruleLabel(rule);
        }
        return step instanceof Step.JavaRule rule
                ? Filters.reason(rule.filter())
                : "processor \"" + ((Step.Plugin) step).name() + "\"";
    }

    private static String ruleLabel(Step.Rule rule) {
        return rule.name() != null ? rule.name() + ": " + rule.expression() : rule.expression();
    }

    private Stage compile(Step step, int place, String label) {
        if (step instanceof Step.Default fill) {
            Formula expr = expr(fill.expression(), label, false, slots::read);
            Slot slot = write(fill.column());
            Assignment assignment = new Assignment(narrowing(slot, conversion), expr, label, true, Vector.FILLED);
            return upsert ? assignment.forNewRows(slots.isNotNull(slot)) : assignment;
        }
        if (step instanceof Step.Compute set) {
            int calls = functions.lineageCalls();
            Formula expr = expr(set.expression(), label, false, slots::read);
            boolean isLineage =
                    (functions.lineageCalls() > calls || !expr.reads().isEmpty()) && lineage.containsAll(expr.reads());
            Slot slot = write(set.column());
            if (isLineage) {
                lineage.add(slot);
            }
            computed.add(slot.name());
            return new Assignment(slot, expr, label, false, 0);
        }
        if (step instanceof Step.Lookup lookup) {
            Slot slot = slots.named(lookup.column());
            List<Slot> fields = lookup.key().values().stream()
                    .map(name -> slots.readFor(slot, name))
                    .toList();
            computed.add(write(lookup.column()).name());
            return new Lookup(
                    lookup, slot, fields, fields.stream().map(slots::converters).toList());
        }
        if (step instanceof Step.Carry carry) {
            // A row that a check rejects hands no value on.
            if (stages.stream().anyMatch(earlier -> earlier.stage() instanceof RuleStage)) {
                writtenAfterFilter.add(slots.named(carry.column()));
            }
            return new Carry(
                    write(slots.read(carry.column()).name()),
                    carry.key().stream().map(slots::read).toList());
        }
        if (step instanceof Step.Rule rule) {
            return rule(rule, slots::read);
        }
        Supplier<RowView.Columns> columns = () -> requireNonNull(view);
        if (step instanceof Step.JavaRule rule) {
            rule.filter().reads().forEach(slots::read);
            return UserCode.rule(rule.kind(), rule.filter(), columns);
        }
        Plugins.Configured configured = plugins.processor(place, (Step.Plugin) step);
        configured.reads().forEach(slots::read);
        return UserCode.processor(
                configured.processor(),
                configured.writes().stream().map(this::write).toList(),
                columns);
    }

    private Slot write(String name) {
        Slot slot = slots.write(name);
        lineage.remove(slot);
        if (mayHaveFiltered) {
            writtenAfterFilter.add(slot);
        }
        return slot;
    }

    Stage rule(Step.Rule rule, Function<String, Slot> names) {
        String word = rule.kind() == Reject.Kind.FILTERED ? "filter" : "check";
        return new RuleStage(
                rule.kind(),
                "fails the " + word + " " + ruleLabel(rule),
                expr(rule.expression(), word, true, names),
                false);
    }

    Formula expr(String text, String place, boolean condition, Function<String, Slot> names) {
        List<Slot> reads = new ArrayList<>();
        Function<String, Expr> fields = name -> {
            Slot slot = names.apply(name);
            reads.add(slot);
            return slots.expr(slot);
        };
        return new Formula(new Compiler(text, fields, functions).compile(place, condition), reads);
    }

    /** A default narrows to its column: an instant gives its date or its time. A number is still not rounded. */
    static Slot narrowing(Slot slot, Conversion conversion) {
        boolean temporal = slot.type().kind().hasDate() || slot.type().kind().hasTime();
        return temporal
                ? new Slot(
                        slot.index(),
                        slot.name(),
                        slot.type(),
                        slot.form(),
                        slot.form().converter(slot.type(), Spelling.plain(conversion, true)))
                : slot;
    }
}
