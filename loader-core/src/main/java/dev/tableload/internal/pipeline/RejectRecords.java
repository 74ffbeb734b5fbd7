package dev.tableload.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.convert.FieldReader;
import dev.tableload.internal.plan.PlannedSource;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.step.Slot;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a batch's record into the form that the ledger keeps. */
final class RejectRecords {
    /** What a JSON document may hold and a database's JSON type may not. */
    private static final Pattern UNSTORABLE =
            Pattern.compile("\\\\u(0000|[dD][89a-fA-F])|[\\d.][eE][-+]?\\d{4}|\\d{1000}");

    private RejectRecords() {}

    static StoredReject of(PlannedSource planned, Batch batch, int row) {
        RecordSource source = planned.source;
        Records records = batch.records;
        Problem fault = records.faults[row];
        String values = fault == null ? values(planned, batch, row) : null;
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
                && Words.isUtf8(bytes, 0, bytes.length)
                && (fault == null || fault.code() != Code.ENCODING)
                && (values == null
                        || values.indexOf(StoredReject.NUL_SIGN) < 0
                        || raw.indexOf(StoredReject.NUL_SIGN) >= 0);
        Map<String, String> carried = new LinkedHashMap<>();
        for (Slot slot : planned.plan.isStateful() ? planned.plan.slots() : List.<Slot>of()) {
            Object value = slot.in(batch).carried(row);
            if (value != null) {
                carried.put(slot.name(), StoredReject.storable(Values.text(value)));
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
    private static @Nullable String values(PlannedSource planned, Batch batch, int row) {
        Records records = batch.records;
        Shape shape = planned.source.shape();
        Map<String, @Nullable Object> values = new LinkedHashMap<>();

        for (int field = 0; field < records.cells.length; field++) {
            long cell = records.asWritten(field, row);
            String text = records.text(cell);
            // A replay cannot see from one record what its file's markers were, so it is told.
            Object value = planned.wasReadAsMissing(batch, field, row)
                            || (text.isEmpty() && (!Cell.is(cell, Cell.QUOTED) || shape.is(Shape.Trait.QUOTES_ALL)))
                    ? null
                    : StoredReject.storable(text);
            if (Cell.is(cell, Cell.BINARY) && planned.plan.isReadAsText(field)) {
                // As hexadecimal, a replay could not tell it from text.
                value = FieldReader.asText(text).map(StoredReject::storable).orElse(text);
            } else if (Cell.is(cell, Cell.TYPED)) {
                boolean json = Json.fault(records.bytes.array, Cell.from(cell), Cell.to(cell)) == null;
                if (shape.is(Shape.Trait.SPARSE)
                        && !shape.is(Shape.Trait.CELLS)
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
