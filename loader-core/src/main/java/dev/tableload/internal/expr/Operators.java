package dev.tableload.internal.expr;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Flaw;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The operators, and how their operands come to one type. Nulls behave as in SQL. */
final class Operators {
    private final Conversion conversion;

    Operators(Conversion conversion) {
        this.conversion = conversion;
    }

    ZoneId zone() {
        return conversion.zone();
    }

    /** Converts without loss: by widening, or by reading a literal or an untyped field. */
    Expr as(Expr expr, Type type) {
        Type from = expr.type();
        if (from == type) {
            return expr;
        }
        if (from == Type.NULL) {
            return Expr.literal(type, null);
        }
        if (from == Type.TEXT && (expr.constant() || expr.untyped() != null)) {
            return convert(expr, type.kind, false);
        }
        if (!from.widensTo(type)) {
            throw new RowFailure("expected " + type + ", but this is " + from);
        }
        return expr.map(
                type,
                switch (type) {
                    case DECIMAL -> value -> BigDecimal.valueOf((Long) value);
                    case DOUBLE -> value -> ((Number) value).doubleValue();
                    default -> value -> later(value, type);
                });
    }

    private Object later(Object value, Type type) {
        int infinite = Values.infinity(value);
        if (infinite != 0) {
            return type == Type.DATETIME
                    ? (infinite > 0 ? LocalDateTime.MAX : LocalDateTime.MIN)
                    : infinite > 0 ? Instant.MAX : Instant.MIN;
        }
        LocalDateTime local = value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
        return type == Type.DATETIME
                ? local
                : local.atZone(zone()).withLaterOffsetAtOverlap().toInstant();
    }

    /** Converts as a column of that kind would. If {@code narrow}, a timestamp may lose its time or its date. */
    Expr convert(Expr expr, FieldType kind, boolean narrow) {
        DataType type = DataType.of(kind);
        Converter plain = Converter.of(type, Spelling.plain(conversion, narrow));
        Converter local = expr.untyped() == null ? plain : expr.untyped().apply(type);
        return expr.map(Type.of(kind), value -> {
            Vector out = Vector.single(type);
            Flaw flaw = local.put(value, out, 0);
            if (flaw != null && (flaw.code() != Code.INEXACT || (flaw = plain.put(value, out, 0)) != null)) {
                throw new RowFailure(flaw.at("", Values.text(value)).message());
            }
            return out.get(0);
        });
    }

    /** The type that all can be brought to; text gives way to any other. */
    Type common(List<Expr> exprs) {
        Type common = Type.NULL;
        for (Expr expr : exprs) {
            if (common.widensTo(expr.type()) || (common == Type.TEXT && expr.type() != Type.NULL)) {
                common = expr.type();
            }
        }
        // Text beside a whole number may well have decimals.
        return common == Type.WHOLE && exprs.stream().anyMatch(expr -> expr.type() == Type.TEXT)
                ? Type.DECIMAL
                : common;
    }

    Expr not(Expr operand) {
        return as(operand, Type.BOOLEAN).map(Type.BOOLEAN, value -> !(Boolean) value);
    }

    Expr logic(boolean or, Expr left, Expr right) {
        Expr.Eval first = as(left, Type.BOOLEAN).eval();
        Expr.Eval second = as(right, Type.BOOLEAN).eval();
        Boolean decisive = or;
        return Expr.over(Type.BOOLEAN, List.of(left, right), (batch, row) -> {
            Object a = first.at(batch, row);
            if (decisive.equals(a)) {
                return a;
            }
            Object b = second.at(batch, row);
            return a == null && !decisive.equals(b) ? null : b;
        });
    }

    Expr choose(Expr test, Expr yes, Expr no) {
        Type type = common(List.of(yes, no));
        Expr.Eval condition = as(test, Type.BOOLEAN).eval();
        Expr.Eval first = as(yes, type).eval();
        Expr.Eval second = as(no, type).eval();
        return Expr.over(
                type,
                List.of(test, yes, no),
                (batch, row) -> (Objects.equals(condition.at(batch, row), true) ? first : second).at(batch, row));
    }

    Expr compare(String operator, Expr left, Expr right) {
        if (left.type() == Type.NULL || right.type() == Type.NULL) {
            throw new RowFailure("a comparison with null is never true; write \"is null\" or \"is not null\"");
        }
        Type type = common(List.of(left, right));
        boolean less = operator.contains("<") || operator.equals("!=");
        boolean greater = operator.contains(">") || operator.equals("!=");
        boolean equal = operator.contains("=") && !operator.equals("!=");
        if (less != greater && type == Type.TEXT && (left.untyped() != null || right.untyped() != null)) {
            throw needsType(operator);
        }
        return as(left, type).with(as(right, type), Type.BOOLEAN, (a, b) -> {
            int order = Values.order(a, b);
            return order < 0 ? less : order > 0 ? greater : equal;
        });
    }

    private static RowFailure needsType(String operator) {
        return new RowFailure("a field that is not stored has no type, so " + operator
                + " could mean several things; wrap it in toBigDecimal, toDate or toString");
    }

    Expr in(Expr left, List<Expr> choices) {
        if (choices.isEmpty()) {
            throw new RowFailure("in needs at least one value");
        }
        List<Expr> all = new ArrayList<>(choices);
        all.add(left);
        Type type = common(all);
        Expr.Eval wanted = as(left, type).eval();
        List<Expr.Eval> evals =
                choices.stream().map(choice -> as(choice, type).eval()).toList();
        return Expr.over(Type.BOOLEAN, all, (batch, row) -> {
            Object value = wanted.at(batch, row);
            Boolean result = value == null ? null : false;
            for (int i = 0; value != null && i < evals.size(); i++) {
                Object choice = evals.get(i).at(batch, row);
                if (choice == null) {
                    result = null;
                } else if (Values.order(value, choice) == 0) {
                    return true;
                }
            }
            return result;
        });
    }

    Expr arithmetic(char operator, Expr left, Expr right) {
        Type common = common(List.of(left, right));
        if (common == Type.TEXT && operator == '+') {
            if (left.untyped() != null && right.untyped() != null) {
                throw needsType("+");
            }
            return left.with(right, Type.TEXT, (a, b) -> (String) a + b);
        }
        Type type = common == Type.DOUBLE || (common == Type.WHOLE && operator != '/') ? common : Type.DECIMAL;
        return as(left, type).with(as(right, type), type, (a, b) -> {
            if ((operator == '/' || operator == '%')
                    && (b instanceof BigDecimal divisor ? divisor.signum() == 0 : ((Number) b).doubleValue() == 0)) {
                throw new RowFailure("division by zero");
            }
            if (type == Type.DECIMAL) {
                return decimal(operator, (BigDecimal) a, (BigDecimal) b);
            }
            if (type == Type.WHOLE) {
                return whole(operator, (Long) a, (Long) b);
            }
            return inexact(operator, (Double) a, (Double) b);
        });
    }

    private static BigDecimal decimal(char operator, BigDecimal a, BigDecimal b) {
        return switch (operator) {
            case '+' -> a.add(b);
            case '-' -> a.subtract(b);
            case '*' -> a.multiply(b);
            case '/' -> a.divide(b, MathContext.DECIMAL128);
            default -> a.remainder(b);
        };
    }

    private static long whole(char operator, long a, long b) {
        try {
            return switch (operator) {
                case '+' -> Math.addExact(a, b);
                case '-' -> Math.subtractExact(a, b);
                case '*' -> Math.multiplyExact(a, b);
                default -> a % b;
            };
        } catch (ArithmeticException e) {
            throw new RowFailure("the result is too large for a whole number; use toBigDecimal");
        }
    }

    private static double inexact(char operator, double a, double b) {
        double result = switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            default -> a % b;
        };
        if (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b)) {
            throw new RowFailure("the result is too large for a double");
        }
        return result;
    }
}
