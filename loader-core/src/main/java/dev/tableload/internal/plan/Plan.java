package dev.tableload.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.read.Cell;
import dev.tableload.internal.read.RecordSource;
import dev.tableload.internal.read.Records;
import dev.tableload.internal.read.Shape;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.step.RowView;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.step.Stage;
import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is done to one source's records, resolved before the first of them. */
public final class Plan {
    /** What a JSON document may hold and a database's JSON type may not. */
    private static final Pattern UNSTORABLE =
            Pattern.compile("\\\\u(0000|[dD][89a-fA-F])|[\\d.][eE][-+]?\\d{4}|\\d{1000}");

    public final RecordSource source;
    public final LoadSpec spec;
    public final Target target;
    public final Spelling spelling;
    public final List<CountedStage> steps;
    /** The stored columns, as a consumer of rows sees them. */
    public final RowView.Columns columns;

    private final List<Slot> slots;
    private final Fields fields;
    private final List<Stage> stages;
    private final List<String> warnings;
    private final boolean callsUserCode;
    private final int firstOrdered;
    private final int afterOrdered;
    private String firstRecord = "";

    Plan(
            RecordSource source,
            LoadSpec spec,
            Target target,
            Spelling spelling,
            List<Slot> slots,
            Fields fields,
            List<Stage> stages,
            List<CountedStage> steps,
            RowView.Columns columns,
            List<String> warnings,
            boolean callsUserCode) {
        this.callsUserCode = callsUserCode;
        this.source = source;
        this.spec = spec;
        this.target = target;
        this.spelling = spelling;
        this.slots = slots;
        this.fields = fields;
        this.stages = stages;
        this.steps = steps;
        this.columns = columns;
        this.warnings = new ArrayList<>(warnings);
        this.firstOrdered = IntStream.range(0, stages.size())
                .filter(i -> stages.get(i).ordered())
                .min()
                .orElse(0);
        this.afterOrdered = IntStream.range(0, stages.size())
                        .filter(i -> stages.get(i).ordered())
                        .max()
                        .orElse(-1)
                + 1;
        source.scan(records -> {
            firstRecord = Digest.of(source.raw(records, 0));
            this.warnings.addAll(
                    fields.undeclaredMarkers(records, spec.conversion().nulls()));
            return false;
        });
    }

    public Batch newBatch() {
        return new Batch(
                source.shape().headers().size(), slots.stream().map(Slot::type).toList());
    }

    /** The most rows in a batch, so that a wide table's take no more memory than a narrow one's. */
    public int batchRows(int bytes) {
        return Math.min(
                requireNonNullElse(spec.writing().batchRows(), Integer.MAX_VALUE),
                Math.max(
                        1,
                        Math.min(bytes, 3 << 19)
                                / 4
                                / Math.max(
                                        8,
                                        Math.max(
                                                slots.size(),
                                                source.shape().headers().size()))));
    }

    /** Whether a stage keeps state, so that even records which are not to be written must pass through it. */
    public boolean isStateful() {
        return afterOrdered > 0;
    }

    /** Whether records can be read and converted a second time, with the same result and unnoticed by the user's code. */
    public boolean isRepeatable() {
        return !isStateful() && !callsUserCode;
    }

    /** Converts a batch and runs the stages. {@code inTurn} runs its argument once all earlier batches have had their turn. */
    public void process(Batch batch, Consumer<Runnable> inTurn) {
        fields.convert(batch);
        run(batch, 0, firstOrdered);
        if (isStateful()) {
            inTurn.accept(() -> run(batch, firstOrdered, afterOrdered));
        }
        run(batch, afterOrdered, stages.size());
    }

    private void run(Batch batch, int from, int to) {
        for (int i = from; i < to; i++) {
            stages.get(i).run(batch);
        }
    }

    public void finish() {
        stages.forEach(Stage::finish);
    }

    /** A digest of the first record; empty if there is none. */
    public String firstRecord() {
        return firstRecord;
    }

    public List<String> warnings() {
        return Stream.concat(warnings.stream(), source.warnings().stream()).toList();
    }

    /** The header that a column is read from. */
    public Map<String, String> headers() {
        Map<String, String> headers = new TreeMap<>();
        fields.readers()
                .forEach(reader -> headers.put(
                        reader.slot().name(), source.shape().headers().get(reader.field())));
        headers.entrySet().removeIf(entry -> Names.fold(entry.getKey()).equals(Names.fold(entry.getValue())));
        return headers;
    }

    /** A row's record as the ledger would keep it, with the problems that it has now. */
    public StoredReject describe(Batch batch, int row) {
        StoredReject known = batch.described.get(row);
        return (known != null ? known : record(batch, row)).with(batch.problems(row));
    }

    private StoredReject record(Batch batch, int row) {
        Records records = batch.records;
        Problem fault = records.faults[row];
        String values = fault == null ? values(records, row) : null;
        if (!records.origins.isEmpty()) {
            StoredReject origin = records.origins.get(row);
            return new StoredReject(
                    origin.id(),
                    origin.source(),
                    origin.line(),
                    origin.kind(),
                    List.of(),
                    origin.raw(),
                    origin.fields() != null ? origin.fields() : values,
                    origin.rawBytes(),
                    origin.carried());
        }
        byte[] bytes = source.raw(records, row);
        String raw = new String(bytes, UTF_8);
        boolean exact = raw.indexOf(0) < 0
                && (fault == null || fault.code() != Code.ENCODING)
                && (values == null
                        || values.indexOf(StoredReject.NUL_SIGN) < 0
                        || raw.indexOf(StoredReject.NUL_SIGN) >= 0);
        Map<String, String> carried = new LinkedHashMap<>();
        for (Slot slot : isStateful() ? slots : List.<Slot>of()) {
            if (slot.in(batch).is(row, Vector.CARRIED) && slot.in(batch).has(row)) {
                carried.put(
                        slot.name(),
                        StoredReject.storable(requireNonNull(slot.in(batch).text(row))));
            }
        }
        return new StoredReject(
                0,
                source.name(),
                records.lines[row],
                Reject.Kind.REJECTED,
                List.of(),
                StoredReject.storable(raw),
                values,
                exact ? null : bytes,
                carried.isEmpty() ? null : Json.write(carried));
    }

    /** The values by header, as JSON; null if the ledger could not hold them so, and a replay must use the text. */
    private @Nullable String values(Records records, int row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        Shape shape = source.shape();
        for (int field = 0; field < records.cells.length; field++) {
            long cell = records.cells[field][row];
            String text = records.text(cell);
            Object value = text.isEmpty() && (!Cell.is(cell, Cell.QUOTED) || shape.is(Shape.Trait.QUOTES_ALL))
                    ? null
                    : StoredReject.storable(text);
            if (Cell.is(cell, Cell.TYPED)) {
                boolean json = Json.fault(records.bytes.array, Cell.from(cell), Cell.to(cell)) == null;
                if (shape.is(Shape.Trait.SPARSE)
                        && (!json
                                || UNSTORABLE.matcher(text).find()
                                || text.chars()
                                                .filter(c -> c == '[' || c == '{')
                                                .count()
                                        > 30)) {
                    return null;
                }
                value = json && !UNSTORABLE.matcher(text).find() ? new Json.Literal(text) : value;
            }
            if (cell != Cell.ABSENT) {
                values.put(StoredReject.storable(shape.headers().get(field)), value);
            }
        }
        return Json.write(values);
    }
}
