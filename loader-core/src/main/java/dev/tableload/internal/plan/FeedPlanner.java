package dev.tableload.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.expr.Compiler;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Functions;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.step.Assignment;
import dev.tableload.internal.step.Formula;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.step.Stage;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Makes a source's {@link FeedPlan}, with the stages that keep its records within a sync's scope. */
final class FeedPlanner {
    private static final List<FieldType> NOT_COMPARABLE =
            List.of(FieldType.BYTES, FieldType.ARRAY, FieldType.JSON, FieldType.FLOAT, FieldType.DOUBLE);

    private final Table table;
    private final LoadSpec spec;
    private final HeaderMatch match;
    private final Slots slots;
    private final Map<Column, Object> within = new LinkedHashMap<>();

    FeedPlanner(Table table, LoadSpec spec, HeaderMatch match, Slots slots) {
        this.table = table;
        this.spec = spec;
        this.match = match;
        this.slots = slots;
        spec.feed().within().forEach((name, text) -> {
            Column column = comparable(name, "--within");
            within.put(column, requireNonNull(converted(slot(column), text, "--within")));
        });
    }

    private Slot slot(Column column) {
        return slots.all.get(table.columns().indexOf(column));
    }

    private Column comparable(String name, String option) {
        Column column = match.column(name, option);
        if (NOT_COMPARABLE.contains(column.type().kind()) || column.generated() != null) {
            throw new LoadException(option + ": " + column.name()
                    + (column.generated() != null
                            ? " is computed by the database"
                            : " is " + column.type() + ", which is not compared exactly")
                    + "; choose another column");
        }
        return column;
    }

    private static @Nullable Object converted(Slot slot, @Nullable Object value, String option) {
        Vector out = Vector.single(slot.type());
        Flaw flaw = value == null ? null : slot.converter().put(value, out, 0);
        if (value != null && flaw != null) {
            throw new LoadException(option + ": " + flaw.at(slot.name(), Values.text(value)));
        }
        return out.get(0);
    }

    /** For before the steps: a source that lacks a column of {@code --within} gets its value. */
    List<Stage> fills() {
        return within.entrySet().stream()
                .filter(scope -> !slots.isSupplied(slot(scope.getKey())))
                .<Stage>map(scope -> new Assignment(
                        slots.write(scope.getKey().name()),
                        Formula.literal(Values.text(scope.getValue())),
                        "--within",
                        false,
                        0))
                .toList();
    }

    /** For after the steps and defaults. */
    List<Stage> checks() {
        return within.entrySet().stream()
                .map(scope -> check(slot(scope.getKey()), scope.getValue()))
                .toList();
    }

    private static Stage check(Slot slot, Object wanted) {
        String reason = "is outside --within " + slot.name() + "=" + Values.text(wanted);
        return batch -> {
            Vector vector = slot.in(batch);
            for (int row = 0; row < batch.size(); row++) {
                boolean judged = batch.isLive(row) || (batch.isFaulty(row) && vector.has(row));
                if (judged && !wanted.equals(vector.get(row))) {
                    batch.reject(
                            row,
                            Problem.ofValue(
                                    Code.RULE, slot.name(), requireNonNullElse(vector.text(row), ""), reason, null));
                }
            }
        };
    }

    FeedPlan plan(Target target, Steps steps, Functions functions, String source) {
        for (int place : target.mode() == Mode.SYNC ? target.keyPlaces() : List.<Integer>of()) {
            if (steps.writtenAfterFilter.contains(slot(target.columns().get(place)))) {
                throw new LoadException("a sync must know each record's key, but a step sets "
                        + target.columns().get(place).name()
                        + " only after a filter, a check or a processor; put that step first");
            }
        }
        Column newer =
                spec.feed().newer() == null ? null : comparable(spec.feed().newer(), "--newer");
        if (newer != null
                && (!slots.isSupplied(slot(newer)) || !isOrdered(newer.type().kind()))) {
            throw new LoadException("--newer: "
                    + (isOrdered(newer.type().kind())
                            ? source + " has no field for " + newer.name() + "; give --map or --set"
                            : newer.name() + " is " + newer.type() + "; choose a date, a time, a number or text"));
        }
        List<FeedPlan.Retirement> retire = new ArrayList<>();
        spec.feed()
                .retire()
                .forEach((name, text) ->
                        retire.add(retirement(comparable(name, "--retire"), text, target, functions, source)));
        if (functions.readsLoadId() && !spec.writing().ledger()) {
            throw new LoadException(
                    "loadId() is a load's id in the ledger; leave out --no-ledger, or use file() and line()");
        }
        return new FeedPlan(newer, within, retire);
    }

    private static boolean isOrdered(FieldType kind) {
        return kind.isNumber() || kind.hasDate() || kind.hasTime() || kind.isText();
    }

    private FeedPlan.Retirement retirement(
            Column column, String text, Target target, Functions functions, String source) {
        String label = "--retire " + column.name();
        int calls = functions.varyingCalls();
        Expr expr = new Compiler(
                        text,
                        name -> {
                            throw new RowFailure(
                                    "a row that the source lacks has no fields; put text in quotes, as in '" + name
                                            + "'");
                        },
                        functions)
                .compile(label, false);
        Slot slot = Steps.narrowing(slot(column), spec.conversion());
        LongFunction<@Nullable Object> value = loadId -> {
            Batch batch = new Batch(0, List.of());
            batch.source = source;
            batch.loadId = loadId;
            try {
                return converted(slot, expr.eval().at(batch, 0), label);
            } catch (RowFailure e) {
                throw new LoadException(label + ": " + e.getMessage(), e);
            }
        };
        boolean restores = !slots.isSupplied(slot(column));
        boolean clears = value.apply(0) == null;
        String obstacle = requireNonNull(target.key()).columns().contains(column.name())
                ? "is part of the key; choose another"
                : column.notNull() && clears
                        ? "cannot be NULL; give a value"
                        : restores && column.notNull() && !column.hasDefault()
                                ? "has no default for a row that returns; give it one, or supply it with --set"
                                : null;
        if (obstacle != null) {
            throw new LoadException(label + ": the column " + obstacle);
        }
        return new FeedPlan.Retirement(column, value, functions.varyingCalls() > calls, restores);
    }
}
