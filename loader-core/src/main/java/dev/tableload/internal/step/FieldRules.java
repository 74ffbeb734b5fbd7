package dev.tableload.internal.step;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.expr.Regex;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The schema's constraints on one field's values. */
public final class FieldRules implements Stage {
    private final Slot slot;
    private final List<Function<Object, @Nullable Flaw>> rules = new ArrayList<>();

    /** Refuses a bound or an allowed value that the field's type cannot have. */
    public FieldRules(Slot slot, FieldDef field, Conversion conversion) {
        this.slot = slot;
        DataType declared = requireNonNullElse(field.type(), slot.type());
        // Bounds are read without the column's own, so that min: 0.5 works on whole numbers.
        DataType wide = declared.kind().isNumber()
                ? DataType.of(FieldType.BIG_DECIMAL)
                : declared.kind().isText() ? DataType.of(FieldType.STRING) : declared;
        Spelling plain = Spelling.plain(conversion, false);
        Converter reader = Converter.of(wide, plain);
        Function<Object, Object> comparable = value -> {
            Vector out = Vector.single(wide);
            return value instanceof String && wide.kind().isText()
                    ? value
                    : value instanceof Long whole
                            ? BigDecimal.valueOf(whole)
                            : value instanceof BigDecimal
                                    ? value
                                    : reader.put(value, out, 0) == null ? requireNonNull(out.get(0)) : value;
        };
        Function<String, Object> literal = text -> {
            Vector out = Vector.single(wide);
            Flaw flaw = reader.put(text, out, 0);
            if (flaw != null) {
                throw new LoadException("the schema's " + flaw.at(field.name(), text));
            }
            return requireNonNull(out.get(0));
        };
        // A column with a form of its own may hold more than the schema's type does.
        if (!implies(slot.type(), declared) || (field.type() != null && declared.kind() == FieldType.BOOLEAN)) {
            Converter stricter = Converter.of(declared, plain);
            rules.add(value -> stricter.put(value, Vector.single(declared), 0));
        }
        addBound(field.minimum(), -1, "is below the minimum", literal, comparable);
        addBound(field.maximum(), 1, "is above the maximum", literal, comparable);
        if (!field.allowed().isEmpty()) {
            Set<String> allowed = field.allowed().stream()
                    .map(literal)
                    .map(FieldRules::identity)
                    .collect(Collectors.toSet());
            add(
                    value -> allowed.contains(identity(comparable.apply(value))),
                    Code.RULE,
                    "is not allowed",
                    "the values are " + field.allowed().stream().limit(20).collect(joining(", ")));
        }
        addTextRules(field, declared);
    }

    /** Whether every value of one type is also one of the other. */
    private static boolean implies(DataType column, DataType declared) {
        return column.equals(declared)
                || (!declared.bounded()
                        && declared.labels().isEmpty()
                        && (column.kind() == declared.kind()
                                || declared.kind() == FieldType.STRING
                                || (declared.kind() == FieldType.BIG_DECIMAL
                                        && column.kind().isWhole())
                                || (declared.kind() == FieldType.DOUBLE && column.kind() == FieldType.FLOAT)));
    }

    private static String identity(Object value) {
        return Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
    }

    @SuppressWarnings("unchecked")
    private void addBound(
            @Nullable String text,
            int wrongSide,
            String reason,
            Function<String, Object> literal,
            Function<Object, Object> comparable) {
        if (text != null) {
            if (!(literal.apply(text) instanceof Comparable<?> bound) || bound instanceof String) {
                throw new LoadException("the schema's " + slot.name()
                        + ": min and max are for numbers, dates and times; for text use minLength and maxLength");
            }
            // NaN and the infinities have no decimal form, and lie within no bounds.
            add(
                    value -> {
                        Object own = comparable.apply(value);
                        return own.getClass() == bound.getClass()
                                && Integer.signum(((Comparable<Object>) own).compareTo(bound)) != wrongSide;
                    },
                    Code.OUT_OF_RANGE,
                    reason + " of " + text,
                    null);
        }
    }

    private void addTextRules(FieldDef field, DataType declared) {
        ToIntFunction<Object> length = value -> {
            String text = Values.text(value);
            return text.codePointCount(0, text.length());
        };
        Integer least = field.minimumLength();
        Integer most = field.maximumLength();
        if (least != null && least > 0) {
            add(
                    value -> length.applyAsInt(value) >= least,
                    Code.RULE,
                    "is shorter than " + Values.count(least, "character"),
                    null);
        }
        if (most != null
                && !(slot.type().kind().isText()
                        && slot.type().bounded()
                        && slot.type().size() <= most)) {
            add(
                    value -> length.applyAsInt(value) <= most,
                    Code.TOO_LONG,
                    "is longer than " + Values.count(most, "character"),
                    null);
        }
        if (!field.allowBlank()) {
            add(value -> !Values.text(value).isBlank(), Code.RULE, "is blank", null);
        }
        if (field.pattern() != null && !isSpelled(declared)) {
            try {
                Regex regex = new Regex(field.pattern());
                add(value -> regex.matches(Values.text(value)), Code.RULE, "does not match " + field.pattern(), null);
            } catch (RowFailure e) {
                throw new LoadException("the schema's " + slot.name() + ": " + e.getMessage(), e);
            }
        }
    }

    /** Whether a pattern for this type gives its spelling, and is not a regular expression. */
    public static boolean isSpelled(DataType type) {
        return type.kind().isNumber() || type.kind().hasDate() || type.kind().hasTime();
    }

    private void add(Predicate<Object> holds, Code code, String reason, @Nullable String detail) {
        Flaw flaw = new Flaw(code, reason, detail);
        rules.add(value -> holds.test(value) ? null : flaw);
    }

    @Override
    public void run(Batch batch) {
        Vector vector = slot.in(batch);
        for (int row = 0; row < batch.size() && !rules.isEmpty(); row++) {
            Object value = batch.isLive(row) || batch.isFaulty(row) ? vector.get(row) : null;
            for (int i = 0; value != null && i < rules.size(); i++) {
                Flaw flaw;
                try {
                    flaw = rules.get(i).apply(value);
                } catch (RowFailure e) {
                    flaw = new Flaw(Code.RULE, "cannot be tested", e.getMessage());
                }
                if (flaw != null) {
                    batch.reject(
                            row,
                            flaw.at(
                                    slot.name(),
                                    value instanceof Double
                                            ? Values.text(value).replaceFirst("\\.0$", "")
                                            : Values.text(value)));
                    break;
                }
            }
        }
    }
}
