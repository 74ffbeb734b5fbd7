package dev.tableload.internal.expr;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.convert.Converter;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression.
 *
 * @param constant whether it reads no field
 * @param untyped for a field that no column or schema gives a type: its text can be read as whatever is needed
 */
public record Expr(
        Type type, Eval eval, boolean constant, @Nullable Function<DataType, Converter> untyped) {
    /** Gives the value for one row, or throws {@link RowFailure}. */
    public interface Eval {
        @Nullable
        Object at(Batch batch, int row);
    }

    private static final Batch NO_ROWS = new Batch(0, List.of());

    public static Expr literal(Type type, @Nullable Object value) {
        return new Expr(type, (batch, row) -> value, true, null);
    }

    /** The value of a slot of the batch. */
    public static Expr field(int slot, FieldType kind, @Nullable Function<DataType, Converter> untyped) {
        Type type = Type.of(kind);
        return new Expr(
                type,
                type == Type.TEXT
                        ? (batch, row) -> batch.vectors[slot].text(row)
                        : (batch, row) -> ofType(type, batch.vectors[slot].get(row)),
                false,
                untyped);
    }

    /** Some databases' columns hold more than their type does: a boolean of 2, a time of 36 hours, a decimal NaN. */
    private static @Nullable Object ofType(Type type, @Nullable Object value) {
        if (type == Type.BOOLEAN && value instanceof Long) {
            return true;
        }
        if ((type == Type.TIME && value instanceof String) || (type == Type.DECIMAL && value instanceof Double)) {
            throw new RowFailure(value + " is not " + (type == Type.TIME ? "a time of day" : type));
        }
        return value;
    }

    /** An expression over others. If they are constant it is computed now, so that its faults show before the first row. */
    static Expr over(Type type, List<Expr> parts, Eval eval) {
        return parts.stream().allMatch(Expr::constant)
                ? literal(type, eval.at(NO_ROWS, 0))
                : new Expr(type, eval, false, null);
    }

    /** A function of this value; null gives null. */
    Expr map(Type result, Function<Object, @Nullable Object> function) {
        return over(result, List.of(this), (batch, row) -> {
            Object value = eval.at(batch, row);
            return value == null ? null : function.apply(value);
        });
    }

    /** A function of two values; a null gives null. */
    Expr with(Expr other, Type result, BinaryOperator<Object> function) {
        Eval right = other.eval;
        return over(result, List.of(this, other), (batch, row) -> {
            Object a = eval.at(batch, row);
            Object b = a == null ? null : right.at(batch, row);
            return a == null || b == null ? null : function.apply(a, b);
        });
    }

    /** The value of a constant. */
    public @Nullable Object value() {
        return eval.at(NO_ROWS, 0);
    }
}
