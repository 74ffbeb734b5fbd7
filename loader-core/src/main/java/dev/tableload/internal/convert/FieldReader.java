package dev.tableload.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.local.Amount;
import dev.tableload.internal.convert.local.Habits;
import dev.tableload.internal.convert.local.Markers;
import dev.tableload.internal.convert.local.Respelling;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Names;
import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.time.DayOfWeek;
import java.time.format.TextStyle;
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
    private final Habits habits;
    private final Markers markers;
    private final boolean rawBytes;
    private final boolean isText;
    private final boolean keepsEmpty;
    private final boolean isJson;
    private final boolean stored;
    private final boolean keepsSpaces;

    public FieldReader(int field, String column, DataType type, Converter local, Converter typed, Habits habits) {
        Shape shape = habits.shape();
        this.field = field;
        this.column = column;
        this.local = local;
        this.typed = typed;
        this.habits = habits;
        this.markers = habits.markers();
        this.rawBytes = type.kind() == FieldType.BYTES && shape.is(Shape.Trait.RAW_BYTES);
        if (type.kind().isNumber()) {
            habits.currencies().watch(field);
        }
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
        if (rawBytes) {
            takeAsBytes(records, firstRow, endRow);
            text = records.bytes.array;
        }
        out.mayHaveNul = records.mayHaveNul;
        for (int row = firstRow; row < endRow; row++) {
            long cell = cells[row];
            int from = Cell.from(cell);
            int to = Cell.to(cell);
            Flaw flaw;
            if ((byte) cell == Cell.PLAIN
                    && from < to
                    && !markers.mayBe(to - from, text[from])
                    && text[from] != ' '
                    && text[to - 1] != ' ') {
                flaw = local.parse(text, from, to, out, row);
            } else if ((byte) cell == Cell.PLAIN && from == to) {
                out.states[row] = Vector.MISSING;
                continue;
            } else if ((byte) cell == (Cell.PLAIN | Cell.TYPED)
                    && stored
                    && from < to
                    && !markers.areDeclared()
                    && !local.readsTypedValues()) {
                flaw = typed.parse(text, from, to, out, row);
            } else {
                flaw = read(cell, text, out, row);
            }
            if (flaw != null
                    && flaw.code() == Code.INVALID
                    && !Cell.is(cell, Cell.TYPED | Cell.ERROR | Cell.MISFIT)
                    && !stored) {
                flaw = respelled(records.text(cell), flaw, out, row);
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
                batch.reject(row, withRemedy(flaw, cell, written).at(column, written));
            }
        }
        for (int row = records.uncleaned.containsKey(field) ? firstRow : endRow; row < endRow; row++) {
            if (cells[row] != records.asWritten(field, row)
                    && !records.text(cells[row]).equals(records.text(records.asWritten(field, row)))) {
                out.note(row, Vector.CLEANED);
            }
        }
    }

    /** A replay has such values in hexadecimal already, unless it splits a record's text anew. */
    private void takeAsBytes(Records records, int firstRow, int endRow) {
        long[] cells = records.cells[field];
        for (int row = firstRow; row < endRow; row++) {
            if (Cell.is(cells[row], Cell.QUOTED)
                    && (records.origins.isEmpty() || records.origins.get(row).fields() == null)) {
                cells[row] = records.asBinary(cells[row]);
            }
        }
    }

    private Flaw withRemedy(Flaw flaw, long cell, String written) {
        if (flaw.code() != Code.INVALID) {
            return flaw;
        }
        if (looksMissing(written) || written.startsWith("0000-00-00")) {
            return flaw.because("give --null " + Names.typed(written) + " if it means missing");
        }
        String inner = Cell.is(cell, Cell.TYPED)
                        && habits.shape().is(Shape.Trait.SPARSE)
                        && written.matches("(?s)\\{\\s*\"[^\"\\\\/~]+\".*")
                ? written.split("\"", 3)[1]
                : null;
        String header = habits.shape().headers().get(field);
        return inner == null
                ? flaw
                : flaw.because("reach a value inside it, as with --map "
                        + Names.typed(column + "=" + (header.startsWith("/") ? "" : "/") + header + "/" + inner));
    }

    /** Gives a value a second chance: with plain spaces, as an amount, or with the names of months and days in English. */
    private @Nullable Flaw respelled(String written, Flaw flaw, Vector out, int row) {
        if (!(out.kind.isNumber() || out.kind.hasDate() || out.kind.hasTime() || out.kind == FieldType.BOOLEAN)) {
            return flaw;
        }
        String text = Respelling.withPlainSpaces(written);
        if (text.isEmpty()) {
            out.states[row] = Vector.MISSING;
            return null;
        }
        if (!text.equals(written) && local.put(text, out, row) == null) {
            return null;
        }
        if (local.hasPattern()) {
            return flaw;
        }
        return out.kind.isNumber()
                ? asAmount(text, flaw, out, row)
                : out.kind.hasDate() ? asNamedDate(text, flaw, out, row) : flaw;
    }

    private @Nullable Flaw asAmount(String text, Flaw flaw, Vector out, int row) {
        Amount amount = Amount.of(text);
        if (amount == null) {
            return flaw;
        }
        if (!amount.sign().isEmpty()) {
            String usual = habits.currencies().of(field, amount.sign());
            if (!usual.equals(amount.sign())) {
                return Flaw.invalid("is in another currency than " + usual)
                        .because("convert it; or, to drop this sign too, replay it with --clean "
                                + Names.typed(column + "=replace(" + column + ", \"" + amount.sign() + "\", \"\")"));
            }
            out.note(row, Vector.CLEANED);
        }
        return local.put(amount.number(), out, row);
    }

    private @Nullable Flaw asNamedDate(String text, Flaw flaw, Vector out, int row) {
        Respelling.Dated date = habits.respelling().date(text);
        if (date.text().equals(text) || date.text().isEmpty() || local.put(date.text(), out, row) != null) {
            return flaw;
        }
        DayOfWeek real = Moment.of(out).dayOfWeek();
        return date.day() == null || date.day() == real
                ? null
                : flaw.because("that day is a " + real.getDisplayName(TextStyle.FULL, Locale.ENGLISH));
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
        if (from == to && stored && !isText && Cell.is(cell, Cell.QUOTED) && !isMarker(cell, text, from, to, out)) {
            return out.kind == FieldType.ENUM || out.kind == FieldType.OTHER
                    ? typed.parse(text, from, to, out, row)
                    : Flaw.invalid("is empty text, which is no " + out.type)
                            .because("give --null '' if it means missing");
        }
        if (from == to ? !(keepsEmpty && Cell.is(cell, Cell.QUOTED)) : isMarker(cell, text, from, to, out)) {
            if (from < to) {
                out.note(row, Vector.MARKER);
            }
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

    private boolean isMarker(long cell, byte[] text, int from, int to, Vector out) {
        return markers.mayBe(to - from, text[from])
                && markers.isMissing(Converter.string(text, from, to), Cell.is(cell, Cell.QUOTED), out.kind);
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
