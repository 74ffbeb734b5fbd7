package dev.tableload.internal.plan;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.expr.Compiler;
import dev.tableload.internal.expr.Expr;
import dev.tableload.internal.expr.Functions;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.step.Plugins;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Step;
import dev.tableload.spi.RowFunction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source whose fields have been through their {@code clean} steps. All that judges values sees it; rejects keep the original. */
public record CleanedSource(RecordSource source, List<Edit> edits) implements RecordSource {
    /** An expression whose slots are the texts of the fields that it {@code reads}. */
    record Edit(int field, Expr text, List<Integer> reads) {}

    /** The source itself, if nothing is to be cleaned. {@code table} is null while its types are being inferred. */
    public static RecordSource of(RecordSource source, LoadSpec spec, @Nullable Table table, Plugins plugins) {
        if (spec.steps(Step.Clean.class).isEmpty()) {
            return source;
        }
        HeaderMatch match =
                table == null ? null : new HeaderMatch(source, table, Overlay.of(table, spec.entity()), spec);
        Functions functions = new Functions(spec.conversion(), Instant.now(), () -> plugins.all(RowFunction.class));
        ToIntFunction<String> fields = name -> field(name, source, spec, match);
        List<Edit> edits = new ArrayList<>();
        for (Step.Clean step : spec.steps(Step.Clean.class)) {
            String label = "--clean " + step.column();
            List<Integer> reads = new ArrayList<>();
            Expr text = new Compiler(
                            step.expression(),
                            name -> {
                                reads.add(fields.applyAsInt(name));
                                return Expr.field(
                                        reads.size() - 1,
                                        FieldType.STRING,
                                        type -> Converter.of(type, Spelling.plain(spec.conversion(), false)));
                            },
                            functions)
                    .compile(label, false);
            if (functions.lineageCalls() > 0) {
                throw new LoadException(
                        label + ": file(), line() and loadId() are not text of the file; give them with --set");
            }
            try {
                edits.add(new Edit(fields.applyAsInt(step.column()), text, reads));
            } catch (RowFailure e) {
                throw new LoadException(label + ": " + e.getMessage(), e);
            }
        }
        return new CleanedSource(source, edits);
    }

    /** The field that supplies a column, else the one that has this header. */
    private static int field(String name, RecordSource source, LoadSpec spec, @Nullable HeaderMatch match) {
        List<String> headers = source.shape().headers();
        int field = match != null
                ? match.fieldNamed(name)
                : Stream.concat(
                                spec.mappings().entrySet().stream()
                                        .filter(map -> Names.fold(map.getKey()).equals(Names.fold(name)))
                                        .flatMap(map -> map.getValue().stream()),
                                Stream.of(name))
                        .mapToInt(header -> Names.find(header, headers))
                        .filter(place -> place >= 0)
                        .findFirst()
                        .orElse(-1);
        if (field < 0) {
            throw new RowFailure(source.name() + " has no field \"" + name + "\"" + Names.hint(name, headers));
        }
        return field;
    }

    @Override
    public void split(Records records) {
        source.split(records);
        edits.forEach(edit -> apply(edit, records));
    }

    private static void apply(Edit edit, Records records) {
        long[] cells = records.cells[edit.field];
        records.uncleaned.computeIfAbsent(edit.field, field -> cells.clone());
        Batch texts = new Batch(0, Collections.nCopies(edit.reads.size(), DataType.of(FieldType.STRING)));
        Arrays.stream(texts.vectors).forEach(vector -> vector.ensure(1));
        for (int row = 0; row < records.count; row++) {
            if (cells[row] == Cell.ABSENT || Cell.is(cells[row], Cell.ERROR)) {
                continue;
            }
            texts.records.clear();
            for (int slot = 0; slot < texts.vectors.length; slot++) {
                long cell = records.cells[edit.reads.get(slot)][row];
                int start = texts.records.bytes.size;
                texts.records.bytes.append(records.bytes.array, Cell.from(cell), Cell.to(cell));
                texts.vectors[slot].set(0, Cell.of(start, texts.records.bytes.size, Cell.PLAIN));
                texts.vectors[slot].states[0] =
                        (byte) (Cell.from(cell) < Cell.to(cell) ? Vector.VALUE : Vector.MISSING);
            }
            cells[row] = cleaned(cells[row], edit.text, texts, records);
        }
    }

    /** A result that is not text is in its plain spelling, like a workbook's number. An empty one is a missing value. */
    private static long cleaned(long cell, Expr expr, Batch texts, Records records) {
        String text;
        int flags;
        try {
            Object value = expr.eval().at(texts, 0);
            text = value == null ? "" : Values.text(value);
            flags = text.isEmpty()
                    ? Cell.PLAIN
                    : value instanceof String ? (int) cell & (Cell.QUOTED | Cell.TYPED | Cell.TRIMMED) : Cell.TYPED;
            if (text.equals(records.text(cell)) && (value instanceof String || text.isEmpty())) {
                return cell;
            }
        } catch (RowFailure e) {
            text = String.valueOf(e.getMessage());
            flags = Cell.ERROR;
        }
        int start = records.bytes.size;
        records.bytes.append(text);
        records.mayHaveNul |= text.indexOf(0) >= 0;
        return Cell.of(start, records.bytes.size, flags);
    }

    @Override
    public String name() {
        return source.name();
    }

    @Override
    public Shape shape() {
        return source.shape();
    }

    @Override
    public RecordReader open() {
        return source.open();
    }

    @Override
    public ReturnFormat returnFormat() {
        return source.returnFormat();
    }
}
