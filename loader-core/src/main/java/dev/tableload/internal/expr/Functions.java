package dev.tableload.internal.expr;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.pattern.DatePattern;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.Conversion;
import dev.tableload.spi.RowFunction;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that expressions can call: the built-in ones, then the user's. */
public final class Functions {
    private record Builtin(int least, int most, Function<List<Expr>, Expr> compile) {}

    private final Map<String, Builtin> builtins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Supplier<List<RowFunction>> plugins;
    private final Conversion conversion;
    private final Operators operators;
    private final Instant now;
    private boolean callsUserCode;
    private int lineageCalls;
    private int clockCalls;
    private boolean readsLoadId;
    private boolean hasRow = true;

    /** {@code now} is one moment for the whole load, so that no result depends on its speed. */
    public Functions(Conversion conversion, Instant now, Supplier<List<RowFunction>> plugins) {
        this.conversion = conversion;
        this.operators = new Operators(conversion);
        this.plugins = plugins;
        this.now = now;
    }

    /** Only once a function is called for, since most loads have none and many have a plan for each file. */
    private void addAll() {
        add("now", 0, 0, a -> {
            clockCalls++;
            return Expr.literal(Type.INSTANT, now.truncatedTo(ChronoUnit.MICROS));
        });
        addLineage("file", Type.TEXT, (batch, row) -> batch.source);
        addLineage("line", Type.WHOLE, (batch, row) -> batch.records.lines[row]);
        addLineage("loadId", Type.WHOLE, (batch, row) -> batch.loadId);
        add("coalesce", 2, 100, this::coalesce);
        add("decode", 3, 1000, this::decode);
        addConversions();
        addText();
        addNumbers();
        Map.of("year", ChronoField.YEAR, "month", ChronoField.MONTH_OF_YEAR, "day", ChronoField.DAY_OF_MONTH)
                .forEach((name, field) -> add(
                        name, 1, 1, a -> date(a.get(0)).map(Type.WHOLE, date -> ((LocalDate) date).getLong(field))));
        add(
                "addDays",
                2,
                2,
                a -> operators
                        .as(a.get(0), Type.DATE)
                        .with(
                                operators.as(a.get(1), Type.WHOLE),
                                Type.DATE,
                                (date, days) -> guarded(() -> ((LocalDate) date).plusDays((Long) days))));
        add(
                "daysBetween",
                2,
                2,
                a -> date(a.get(0))
                        .with(
                                date(a.get(1)),
                                Type.WHOLE,
                                (from, to) -> ChronoUnit.DAYS.between((LocalDate) from, (LocalDate) to)));
    }

    Operators operators() {
        return operators;
    }

    private void add(String name, int least, int most, Function<List<Expr>, Expr> compile) {
        builtins.put(name, new Builtin(least, most, compile));
    }

    /** For expressions about a whole load. */
    public Functions withoutRow() {
        hasRow = false;
        return this;
    }

    private void addLineage(String name, Type type, Expr.Eval value) {
        add(name, 0, 0, a -> {
            if (!hasRow) {
                throw new RowFailure(name + "() is about one row, and this is about the whole load");
            }
            lineageCalls++;
            readsLoadId |= name.equals("loadId");
            return new Expr(type, value, false, null);
        });
    }

    /** How often the expressions so far ask where their row came from. */
    public int lineageCalls() {
        return lineageCalls;
    }

    /** How often they ask that or the time, and so for something that differs from one load to the next. */
    public int varyingCalls() {
        return lineageCalls + clockCalls;
    }

    public boolean readsLoadId() {
        return readsLoadId;
    }

    private void addConversions() {
        Map.of(
                        "toInt",
                        FieldType.INT,
                        "toLong",
                        FieldType.LONG,
                        "toBigDecimal",
                        FieldType.BIG_DECIMAL,
                        "toDouble",
                        FieldType.DOUBLE,
                        "parseDouble",
                        FieldType.DOUBLE,
                        "toBoolean",
                        FieldType.BOOLEAN,
                        "toDate",
                        FieldType.DATE,
                        "toTime",
                        FieldType.TIME,
                        "toDatetime",
                        FieldType.DATETIME,
                        "toInstant",
                        FieldType.INSTANT)
                .forEach((name, kind) -> add(name, 1, 1, a -> convert(a.get(0), kind)));
        add("toString", 1, 1, a -> a.get(0).map(Type.TEXT, Values::text));
        add("parseDate", 1, 2, a -> convert(parsed(a), FieldType.DATE));
        add("parseDatetime", 1, 2, a -> convert(parsed(a), FieldType.DATETIME));
    }

    private Expr convert(Expr expr, FieldType kind) {
        if (!expr.type().mayFit(kind)) {
            throw new RowFailure(expr.type() + " cannot become " + Type.of(kind));
        }
        return expr.type().kind == kind ? expr : operators.convert(expr, kind, kind.hasDate() || kind.hasTime());
    }

    private Expr parsed(List<Expr> arguments) {
        if (arguments.size() == 1) {
            return arguments.get(0);
        }
        DatePattern pattern = guarded(() -> new DatePattern(
                constantText(arguments.get(1)), conversion.yearFrom(), conversion.zone(), conversion.locale()));
        return text(arguments.get(0)).map(Type.TEXT, text -> guarded(() -> Values.text(pattern.parse((String) text))));
    }

    private Expr date(Expr expr) {
        return expr.type().kind.hasDate() ? convert(expr, FieldType.DATE) : operators.as(expr, Type.DATE);
    }

    private void addText() {
        onText("length", Type.WHOLE, text -> (long) text.codePointCount(0, text.length()));
        onText("toUpperCase", Type.TEXT, text -> text.toUpperCase(Locale.ROOT));
        onText("toLowerCase", Type.TEXT, text -> text.toLowerCase(Locale.ROOT));
        onText("trim", Type.TEXT, String::strip);
        Map.<String, BiFunction<String, String, Boolean>>of(
                        "contains", String::contains, "startsWith", String::startsWith, "endsWith", String::endsWith)
                .forEach((name, test) -> add(
                        name,
                        2,
                        2,
                        a -> text(a.get(0))
                                .with(
                                        text(a.get(1)),
                                        Type.BOOLEAN,
                                        (whole, part) -> test.apply((String) whole, (String) part))));
        add("matches", 2, 2, a -> {
            Regex regex = new Regex(constantText(a.get(1)));
            return text(a.get(0)).map(Type.BOOLEAN, text -> regex.matches((String) text));
        });
        add(
                "replace",
                3,
                3,
                a -> strict(
                        Type.TEXT,
                        a,
                        List.of(Type.TEXT, Type.TEXT, Type.TEXT),
                        v -> ((String) v.get(0)).replace((String) v.get(1), (String) v.get(2))));
        add(
                "substring",
                2,
                3,
                a -> strict(Type.TEXT, a, List.of(Type.TEXT, Type.WHOLE, Type.WHOLE), v -> {
                    int[] characters = ((String) v.get(0)).codePoints().toArray();
                    int from = (int) Math.max(0, Math.min(characters.length, (Long) v.get(1)));
                    int to = v.size() == 2
                            ? characters.length
                            : (int) Math.max(from, Math.min(characters.length, (Long) v.get(2)));
                    return new String(characters, from, to - from);
                }));
        add(
                "concat",
                1,
                100,
                a -> Expr.over(
                        Type.TEXT,
                        a,
                        (batch, row) -> a.stream()
                                .map(part -> part.eval().at(batch, row))
                                .filter(Objects::nonNull)
                                .map(Values::text)
                                .collect(joining())));
    }

    private void addNumbers() {
        add(
                "abs",
                1,
                1,
                a -> operators.choose(
                        operators.compare("<", a.get(0), Expr.literal(Type.WHOLE, 0L)),
                        operators.arithmetic('*', a.get(0), Expr.literal(Type.WHOLE, -1L)),
                        a.get(0)));
        add(
                "round",
                1,
                2,
                a -> convert(a.get(0), FieldType.BIG_DECIMAL)
                        .with(
                                a.size() == 1 ? Expr.literal(Type.WHOLE, 0L) : operators.as(a.get(1), Type.WHOLE),
                                Type.DECIMAL,
                                (number, places) -> {
                                    long scale = (Long) places;
                                    if (scale < -1000 || scale > 1000) {
                                        throw new RowFailure("round takes at most 1,000 places");
                                    }
                                    return ((BigDecimal) number).setScale((int) scale, RoundingMode.HALF_UP);
                                }));
    }

    private void onText(String name, Type result, Function<String, Object> function) {
        add(name, 1, 1, a -> text(a.get(0)).map(result, text -> function.apply((String) text)));
    }

    private Expr text(Expr expr) {
        return operators.as(expr, Type.TEXT);
    }

    private String constantText(Expr expr) {
        if (expr.constant() && text(expr).value() instanceof String text) {
            return text;
        }
        throw new RowFailure("the pattern must be text in quotes");
    }

    private Expr coalesce(List<Expr> arguments) {
        Type type = operators.common(arguments);
        List<Expr> choices =
                arguments.stream().map(argument -> operators.as(argument, type)).toList();
        return Expr.over(type, choices, (batch, row) -> {
            Object value = null;
            for (int i = 0; value == null && i < choices.size(); i++) {
                value = choices.get(i).eval().at(batch, row);
            }
            return value;
        });
    }

    /** {@code decode(value, when, then, when, then, ..., otherwise)}; here null equals null. */
    private Expr decode(List<Expr> arguments) {
        int last = arguments.size() - 1;
        IntPredicate isResult = i -> i > 0 && (i % 2 == 0 || i == last);
        Function<Boolean, Type> typeOf = results -> operators.common(IntStream.rangeClosed(0, last)
                .filter(i -> isResult.test(i) == results)
                .mapToObj(arguments::get)
                .toList());
        Type tested = typeOf.apply(false);
        Type result = typeOf.apply(true);
        List<Expr.Eval> parts = IntStream.rangeClosed(0, last)
                .mapToObj(i -> operators
                        .as(arguments.get(i), isResult.test(i) ? result : tested)
                        .eval())
                .toList();
        return Expr.over(result, arguments, (batch, row) -> {
            Object value = parts.get(0).at(batch, row);
            for (int i = 1; i < last; i += 2) {
                Object when = parts.get(i).at(batch, row);
                if ((value == null || when == null) ? Objects.equals(value, when) : Values.order(value, when) == 0) {
                    return parts.get(i + 1).at(batch, row);
                }
            }
            return last % 2 == 1 ? parts.get(last).at(batch, row) : null;
        });
    }

    /** A function that gives null for any null argument. */
    private Expr strict(
            Type result, List<Expr> arguments, List<Type> types, Function<List<Object>, @Nullable Object> function) {
        List<Expr> typed = IntStream.range(0, arguments.size())
                .mapToObj(i -> operators.as(arguments.get(i), types.get(i)))
                .toList();
        return new Expr(
                result,
                (batch, row) -> {
                    List<Object> values = new ArrayList<>(typed.size());
                    for (Expr argument : typed) {
                        Object value = argument.eval().at(batch, row);
                        if (value == null) {
                            return null;
                        }
                        values.add(value);
                    }
                    return function.apply(values);
                },
                false,
                null);
    }

    private static <T extends @Nullable Object> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new RowFailure(requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    Expr call(String name, List<Expr> arguments) {
        if (builtins.isEmpty()) {
            addAll();
        }
        Builtin function = builtins.containsKey(name) ? builtins.get(name) : plugin(name);
        if (arguments.size() < function.least || arguments.size() > function.most) {
            throw new RowFailure(name + " takes " + (function.least == function.most ? "" : function.least + " to ")
                    + Values.count(function.most, "argument") + ", not " + arguments.size());
        }
        return function.compile.apply(arguments);
    }

    /** Whether any expression so far calls one of the user's own functions. */
    public boolean callsUserCode() {
        return callsUserCode;
    }

    private Builtin plugin(String name) {
        callsUserCode = true;
        List<RowFunction> all = plugins.get();
        RowFunction function = all.stream()
                .filter(f -> f.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new RowFailure("there is no function \"" + name + "\""
                        + Names.hint(
                                name,
                                Stream.concat(
                                                builtins.keySet().stream(),
                                                all.stream().map(RowFunction::name))
                                        .toList())));
        List<Type> types = function.parameters().stream().map(Type::of).toList();
        Function<List<Object>, @Nullable Object> call = values -> {
            try {
                return guarded(() -> function.apply(values));
            } catch (RowFailure e) {
                throw e;
            } catch (RuntimeException | LinkageError e) {
                throw new LoadException("the function " + name + " failed: " + e, e);
            }
        };
        // The result goes through a converter, so an Integer in place of a Long is no fault.
        return new Builtin(
                types.size(),
                types.size(),
                a -> operators.convert(strict(Type.TEXT, a, types, call), Type.of(function.result()).kind, false));
    }
}
