package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.text.Json;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fills a vector from one field of a batch's records, and decides what counts as missing. */
public final class FieldReader {
    private static final Set<String> MARKERS =
            Set.of("na", "n/a", "#n/a", "null", "none", "nil", "nan", "\\n", "-", "--", "?", ".", "#null!");

    private final int field;
    private final String column;
    private final Converter local;
    private final Converter typed;
    private final byte[][] nullMarkers;
    private final boolean isText;
    private final boolean keepsEmpty;
    private final boolean isJson;
    private final boolean stored;
    private final boolean keepsSpaces;

    public FieldReader(
            int field,
            String column,
            DataType type,
            Converter local,
            Converter typed,
            List<String> nulls,
            Shape shape) {
        this.field = field;
        this.column = column;
        this.local = local;
        this.typed = typed;
        this.nullMarkers = nulls.stream().map(marker -> marker.getBytes(UTF_8)).toArray(byte[][]::new);
        this.isText = type.kind().isText();
        this.keepsEmpty = isText && !shape.is(Shape.Trait.QUOTES_ALL);
        this.isJson = type.kind() == FieldType.JSON;
        this.stored = shape.is(Shape.Trait.STORED);
        this.keepsSpaces = isText
                || (stored
                        && List.of(FieldType.OTHER, FieldType.JSON, FieldType.ENUM)
                                .contains(type.kind()));
    }

    public void read(Batch batch, Vector out, int firstRow, int endRow) {
        Records records = batch.records;
        long[] cells = records.cells[field];
        byte[] text = records.bytes.array;
        out.mayHaveNul = records.mayHaveNul;
        for (int row = firstRow; row < endRow; row++) {
            long cell = cells[row];
            int from = Cell.from(cell);
            int to = Cell.to(cell);
            Flaw flaw;
            if ((byte) cell == Cell.PLAIN
                    && from < to
                    && nullMarkers.length == 0
                    && text[from] != ' '
                    && text[to - 1] != ' ') {
                flaw = local.parse(text, from, to, out, row);
            } else if ((byte) cell == Cell.PLAIN && from == to) {
                out.states[row] = Vector.MISSING;
                continue;
            } else if ((byte) cell == (Cell.PLAIN | Cell.TYPED)
                    && stored
                    && from < to
                    && nullMarkers.length == 0
                    && !local.readsTypedValues()) {
                flaw = typed.parse(text, from, to, out, row);
            } else {
                flaw = read(cell, text, out, row);
            }
            if (flaw != null && Cell.is(cell, Cell.ERROR) && cell != records.asWritten(field, row)) {
                out.states[row] = Vector.INVALID;
                batch.reject(
                        row,
                        new Flaw(Code.RULE, "cannot be cleaned", records.text(cell))
                                .at(column, records.text(records.asWritten(field, row))));
            } else if (flaw != null) {
                out.states[row] = Vector.INVALID;
                String written = records.text(cell);
                boolean marker = flaw.code() == Code.INVALID && looksMissing(written);
                batch.reject(
                        row,
                        (marker ? flaw.because("give --null " + written + " if it means missing") : flaw)
                                .at(column, written));
            }
        }
        for (int row = records.uncleaned.containsKey(field) ? firstRow : endRow; row < endRow; row++) {
            if (cells[row] != records.asWritten(field, row)
                    && !records.text(cells[row]).equals(records.text(records.asWritten(field, row)))) {
                out.mark(row, Vector.CLEANED);
            }
        }
    }

    /** Converts one cell, however it was written. */
    @Nullable
    Flaw read(long cell, byte[] text, Vector out, int row) {
        int from = Cell.from(cell);
        int to = Cell.to(cell);
        if (isJson && Cell.is(cell, Cell.JSON_STRING)) {
            return typed.put(Json.write(Converter.string(text, from, to)), out, row);
        }
        // Spaces mean something only in text and in a label that has them, so other values lose them inside quotes too.
        boolean trims = !keepsSpaces
                && from < to
                && (text[from] == ' ' || text[to - 1] == ' ')
                && (out.kind != FieldType.ENUM || local.parse(text, from, to, out, row) != null);
        while (trims && from < to && text[from] == ' ') {
            from++;
        }
        while (trims && from < to && text[to - 1] == ' ') {
            to--;
        }
        if (from == to && stored && !isText && Cell.is(cell, Cell.QUOTED) && !isNullMarker(text, from, to)) {
            return out.kind == FieldType.ENUM || out.kind == FieldType.OTHER
                    ? typed.parse(text, from, to, out, row)
                    : Flaw.invalid("is empty text, which is no " + out.type)
                            .because("give --null '' if it means missing");
        }
        if (from == to ? !(keepsEmpty && Cell.is(cell, Cell.QUOTED)) : isNullMarker(text, from, to)) {
            out.states[row] = (byte) (cell == Cell.ABSENT ? Vector.ABSENT : Vector.MISSING);
            return null;
        }
        if (Cell.is(cell, Cell.ERROR)) {
            return Flaw.invalid(Cell.ERROR_REASON);
        }
        if (Cell.is(cell, Cell.MISFIT)
                && !local.readsTypedValues()
                && (out.kind != FieldType.OTHER || Cell.is(cell, Cell.BINARY))) {
            return Flaw.invalid("is not of its column's type, " + out.type)
                    .because(
                            out.kind.hasDate()
                                    ? "if it counts seconds, replay it with --pattern " + column + "=epoch_seconds"
                                    : "fix it, or state another type for the column");
        }
        if (Cell.is(cell, Cell.BINARY) && out.kind != FieldType.BYTES) {
            Optional<String> decoded = asText(Converter.string(text, from, to));
            if (decoded.isPresent()) {
                return typed.put(decoded.get(), out, row);
            }
            return out.kind == FieldType.UUID
                    ? typed.parse(text, from + 2, to, out, row)
                    : Flaw.invalid("is binary, and not text in UTF-8");
        }
        Flaw flaw = (Cell.is(cell, Cell.TYPED) && !local.readsTypedValues() ? typed : local)
                .parse(text, from, to, out, row);
        if (Cell.is(cell, Cell.TRIMMED) || to - from < Cell.to(cell) - Cell.from(cell)) {
            out.mark(row, Vector.TRIMMED);
        }
        return flaw;
    }

    private boolean isNullMarker(byte[] text, int from, int to) {
        for (byte[] marker : nullMarkers) {
            if (marker.length == to - from && Arrays.equals(text, from, to, marker, 0, marker.length)) {
                return true;
            }
        }
        return false;
    }

    /** Whether text is a usual way to write a missing value. */
    public static boolean looksMissing(String text) {
        return MARKERS.contains(text.toLowerCase(Locale.ROOT));
    }

    /** What a binary cell says in UTF-8, if it is valid in that. */
    public static Optional<String> asText(String hexadecimal) {
        byte[] bytes = HexFormat.of().parseHex(hexadecimal.substring(2));
        return Optional.of(new String(bytes, UTF_8)).filter(decoded -> Arrays.equals(decoded.getBytes(UTF_8), bytes));
    }
}
