package dev.tableload.internal.plan;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.local.Habits;
import dev.tableload.internal.expr.RowFailure;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.Names;
import dev.tableload.spec.Conversion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One source with its plan, and with converters for its own spelling of numbers and dates. */
public final class PlannedSource {
    public final RecordSource source;
    public final SourcePlan plan;
    public final Spelling spelling;

    private final Fields fields;
    private final Opening opening;

    /** What a source's first records show. */
    private record Opening(String firstRecord, List<String> warnings) {}

    private PlannedSource(RecordSource source, SourcePlan plan, Spelling spelling, Fields fields, Opening opening) {
        this.source = source;
        this.plan = plan;
        this.spelling = spelling;
        this.fields = fields;
        this.opening = opening;
    }

    /** Reads the source's first records. */
    static PlannedSource of(RecordSource source, RecordSource cleaned, SourcePlan plan, Spelling spelling) {
        Fields fields = Fields.of(cleaned, plan, spelling);
        List<Opening> found = new ArrayList<>(List.of(new Opening("", List.of())));
        source.scan(records -> {
            found.set(0, new Opening(Digest.of(source.raw(records, 0)), fields.undeclaredMarkers(records)));
            return false;
        });
        return new PlannedSource(source, plan, spelling, fields, found.get(0));
    }

    public String name() {
        return source.name();
    }

    public Target target() {
        return plan.target();
    }

    public Batch newBatch() {
        Batch batch = new Batch(
                source.shape().headers().size(),
                plan.slots().stream().map(Slot::type).toList());
        batch.source = source.name();
        return batch;
    }

    /** The most rows in a batch, so that a wide table's take no more memory than a narrow one's. */
    public int batchRows(int bytes) {
        int width = Math.max(
                8, Math.max(plan.slots().size(), source.shape().headers().size()));
        return Math.min(
                requireNonNullElse(plan.spec().writing().batchRows(), Integer.MAX_VALUE),
                Math.max(1, Math.min(bytes, 3 << 19) / 4 / width));
    }

    /** Splits a batch's records and turns their fields into values. No step runs. */
    public void convert(Batch batch) {
        fields.convert(batch);
    }

    /** What adds up a field, which is named by its header or its column. To be used after the load, whose spelling it takes. */
    public FieldSum sumOf(String name) {
        List<Fields.Binding> bindings = plan.bindings();
        int bound = Names.find(
                name, bindings.stream().map(binding -> binding.slot().name()).toList());
        int field = bound >= 0
                ? bindings.get(bound).field()
                : Names.find(name, source.shape().headers());
        if (field < 0) {
            throw new RowFailure(name() + " has no field \"" + name + "\""
                    + Names.hint(name, source.shape().headers()));
        }
        String pattern = bindings.stream()
                .filter(binding -> binding.field() == field)
                .flatMap(binding -> Stream.ofNullable(binding.pattern()))
                .findFirst()
                .orElse(null);
        return new FieldSum(fields.source(), field, pattern, settledConversion());
    }

    /** The load's settings, with the decimal mark that its rows were read by. */
    public Conversion settledConversion() {
        Conversion stated = plan.spec().conversion();
        return stated.decimal() != null ? stated : stated.withDecimal(spelling.usedMark());
    }

    /** What its text has shown so far about markers and currencies. */
    public Habits habits() {
        return fields.habits();
    }

    /** Whether a record's field was a marker for a missing value. */
    public boolean wasReadAsMissing(Batch batch, int field, int row) {
        for (Fields.Reader reader : fields.readers()) {
            if (reader.field() == field && (reader.slot().in(batch).notes(row) & Vector.MARKER) != 0) {
                return true;
            }
        }
        return false;
    }

    /** A digest of the first record; empty if there is none. */
    public String firstRecord() {
        return opening.firstRecord;
    }

    public List<String> warnings() {
        return Stream.of(
                        plan.warnings().stream()
                                .map(warning -> name() + ": " + warning)
                                .toList(),
                        opening.warnings,
                        source.warnings())
                .flatMap(List::stream)
                .toList();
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
}
