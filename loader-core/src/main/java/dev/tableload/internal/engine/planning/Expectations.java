package dev.tableload.internal.engine.planning;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.expr.Compiler;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Functions;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.expr.Type;
import dev.tableload.internal.plan.FieldSum;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.row.LoadException;
import dev.tableload.spi.RowFunction;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A load's {@code --expect} conditions. */
public final class Expectations {
    private static final List<String> COUNTS = List.of(
            "read",
            "loaded",
            "skipped",
            "filtered",
            "rejected",
            "inserted",
            "updated",
            "unchanged",
            "deleted",
            "retired");

    private final PlannedLoad load;
    private final Map<String, FieldSum.Total> sums = new LinkedHashMap<>();
    private @Nullable List<Object> footer;

    public Expectations(PlannedLoad load) {
        this.load = load;
    }

    /** Refuses one that is malformed. */
    void requireWellFormed() {
        load.spec()
                .feed()
                .expectations()
                .forEach(text ->
                        compiler(text, Collections.nCopies(COUNTS.size(), 0L)).compile("--expect", true));
    }

    /** Fails the load unless all of them hold. */
    public void check(LoadReport report) {
        Counts counts = report.counts();
        List<Long> numbers = List.of(
                counts.read(),
                counts.loaded(),
                counts.skipped(),
                counts.filtered(),
                counts.rejected(),
                report.inserted(),
                report.updated(),
                report.unchanged(),
                report.deleted(),
                report.retired());
        List<String> failures = new ArrayList<>();
        for (String text : load.spec().feed().expectations()) {
            Compiler compiler = compiler(text, numbers);
            if (!shown(compiler.compile("--expect", true)).equals("true")) {
                failures.add("--expect " + Names.typed(text) + " does not hold"
                        + compiler.sides().stream()
                                .filter(side -> !side.expr().constant())
                                .map(side -> side.text() + " is " + shown(side.expr()))
                                .distinct()
                                .collect(joining(", and ", ": ", ""))
                                .replaceFirst("^: $", ""));
            }
        }
        if (!failures.isEmpty()) {
            sums.forEach((name, total) -> failures.addAll(
                    total.unread() == 0
                            ? List.of()
                            : List.of("sum(" + name + ") leaves out " + Values.count(total.unread(), "record")
                                    + " without a readable number")));
            throw new LoadException(String.join("\n", failures) + "; check that the file is whole, and the right one");
        }
    }

    private static String shown(Expr expr) {
        try {
            Object value = expr.value();
            return value == null ? "missing" : Values.text(value);
        } catch (RowFailure e) {
            return "unknown (" + e.getMessage() + ")";
        }
    }

    private Compiler compiler(String text, List<Long> numbers) {
        Functions functions = new Functions(
                        load.spec().conversion(),
                        Instant.now(),
                        () -> load.plugins().all(RowFunction.class))
                .withoutRow();
        return new Compiler(text, name -> count(name, numbers), functions)
                .with("sum", this::sum)
                .with("footer", this::footer);
    }

    private static Expr count(String name, List<Long> numbers) {
        int place = Names.find(name, COUNTS);
        if (place < 0) {
            throw new RowFailure("there is no count \"" + name + "\"; use " + String.join(", ", COUNTS)
                    + ", sum(FIELD) or footer(N)");
        }
        return new Expr(Type.WHOLE, (batch, row) -> numbers.get(place), false, null);
    }

    private Expr sum(String name) {
        List<FieldSum> parts =
                load.sources().stream().map(source -> source.sumOf(name)).toList();
        return new Expr(
                Type.DECIMAL,
                (batch, row) -> sums.computeIfAbsent(
                                name,
                                unused -> parts.stream()
                                        .map(FieldSum::total)
                                        .reduce(FieldSum.Total.NONE, FieldSum.Total::plus))
                        .sum(),
                false,
                null);
    }

    private Expr footer(String number) {
        if (!number.matches("\\d{1,4}")) {
            throw new RowFailure("footer takes a field's number, from 1, or 0 for the whole line");
        }
        if (load.sources().size() > 1) {
            throw new RowFailure("each file has a footer of its own; make a job with a load for each");
        }
        PlannedSource source = load.sources().get(0);
        footer = footer != null ? footer : source.source.footer();
        if (Integer.parseInt(number) >= footer.size()) {
            throw new RowFailure(
                    footer.isEmpty()
                            ? "no line is left out as a footer; give --skip-footer, which a replay does not have"
                            : "the last line has only " + Values.count(footer.size() - 1L, "field") + ": "
                                    + Values.cut(footer.get(0).toString(), 200));
        }
        Object value = footer.get(Integer.parseInt(number));
        return value instanceof BigDecimal
                ? new Expr(Type.DECIMAL, (batch, row) -> value, false, null)
                : new Expr(
                        Type.TEXT,
                        (batch, row) -> value.equals("") ? null : value,
                        false,
                        type -> Converter.of(type, new Spelling(source.settledConversion(), source.source)));
    }
}
