package dev.tableload.internal.ledger.repair;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.expr.Compiler;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Functions;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.expr.Type;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.ledger.store.StoredSpecs;
import dev.tableload.internal.source.replay.ReplaySource;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Conversion;
import dev.tableload.spec.LoadSpec;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out expressions over a reject's fields. Text is read as a number or a date by the spelling of the reject's own file. */
final class Computations {
    /** {@code typed} are the fields that were no text in their source, to which no local spelling applies. */
    private record Use(long load, String source, String expression, Set<String> typed) {}

    private static final Batch NO_ROWS = new Batch(0, List.of());

    private final StoredSpecs specs;
    private final Instant now = Instant.now();
    private final Map<Use, Expr> compiled = new HashMap<>();
    private Map<String, @Nullable Object> current = Map.of();

    Computations(StoredSpecs specs) {
        this.specs = specs;
    }

    /** The value as the ledger keeps it. A number stays one, so that a decimal comma does not apply to it. */
    @Nullable
    Object value(Rejects.Entry entry, String header, String expression, Map<String, @Nullable Object> fields) {
        current = fields;
        Set<String> typed = fields.keySet().stream()
                .filter(name -> fields.get(name) instanceof Json.Literal)
                .collect(Collectors.toSet());
        Expr expr = compiled.computeIfAbsent(
                new Use(entry.loadId(), entry.stored().source(), expression, typed), use -> compile(use, header));
        try {
            Object value = expr.eval().at(NO_ROWS, 0);
            return value instanceof Number && Json.write(value).charAt(0) != '"'
                    ? new Json.Literal(Json.write(value))
                    : Fixes.like(fields.get(header), value == null ? null : Values.text(value));
        } catch (RowFailure e) {
            throw new LoadException(
                    "reject " + entry.stored().id() + ": " + header + " cannot be computed: " + e.getMessage()
                            + "; narrow the choice with --column, --value or ids. Nothing was changed",
                    e);
        }
    }

    private Expr compile(Use use, String target) {
        StoredSpec.SourceSpec source = specs.of(use.load).source(use.source);
        LoadSpec spec = specs.of(use.load).settings(use.source).build();
        Conversion conversion = spec.conversion();
        Spelling local = new Spelling(conversion, new ReplaySource(source.node(), spec.reading(), List.of(), 0));
        Function<String, Expr> fields = name -> {
            String header = source.header(name, use.source);
            Spelling spelling = use.typed.contains(header) ? local.plain() : local;
            return new Expr(
                    Type.TEXT,
                    (batch, row) -> {
                        String text = Objects.toString(current.get(header), null);
                        return text == null || conversion.nulls().contains(text) ? null : text;
                    },
                    false,
                    type -> Converter.of(type, spelling));
        };
        return new Compiler(use.expression, fields, new Functions(conversion, now, List::of))
                .compile("--compute " + target, false);
    }
}
