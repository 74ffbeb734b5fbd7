package dev.tableload.internal.source.typed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Header;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.input.Input;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import dev.tableload.spec.Reading;
import dev.tableload.spi.Format;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A plugged-in format's records. Values are written out in their plain spelling, for the one set of converters. */
public record TypedSource(String name, Shape shape, Supplier<RecordReader> readers, ReturnFormat returnFormat)
        implements RecordSource {
    /** What a replay must know to split a record's {@link #raw} text. */
    public static final Map<String, Object> AS_CSV = Map.of("format", "csv", "delimiter", ",");

    /** {@code format} writes its rejects again, if it can. */
    public static RecordSource open(
            Input input,
            Callable<Format.Cursor> cursors,
            @Nullable Format format,
            Reading reading,
            ExpectedHeaders expected) {
        String name = input.name();
        Function<Shape, ReturnFormat> returned = shape ->
                new CellsReturn(shape.headers(), format != null && format.writes() ? format : null, reading.sheet());
        Function<Long, CellReader> readers = line -> {
            input.requireUnchanged();
            return new CellReader(name, cursors, line);
        };

        try (CellReader reader = readers.apply(requireNonNullElse(reading.skip(), 0) + 1L)) {
            List<FieldDef> fields = reader.cursor.fields();
            if (fields.size() > Records.MAX_FIELDS) {
                throw Header.tooWide(name, 1);
            }
            if (fields.isEmpty()) {
                Header header =
                        Header.find(Header.sample(name, reader, records -> {}, Records.MAX_FIELDS), reading, expected);
                Shape found = header.shape(name, reading, Set.of(), AS_CSV, List.of());
                // A sheet's row ends at its last value, and its text cells have no quotes to go by.
                Shape shape = new Shape(
                        found.headers(),
                        0,
                        found.is(Shape.Trait.POSITIONAL)
                                ? Set.of(Shape.Trait.CELLS, Shape.Trait.POSITIONAL, Shape.Trait.QUOTES_ALL)
                                : Set.of(Shape.Trait.CELLS, Shape.Trait.QUOTES_ALL),
                        Map.of(),
                        AS_CSV,
                        found.notes());
                return new TypedSource(
                        name, shape, () -> readers.apply(header.dataLine()).padded(), returned.apply(shape));
            }
            Map<String, DataType> types = new HashMap<>();
            fields.stream()
                    .filter(field -> field.type() != null)
                    .forEach(field -> types.put(field.name(), requireNonNull(field.type())));
            Shape shape = new Shape(
                    fields.stream().map(FieldDef::name).toList(),
                    0,
                    Set.of(Shape.Trait.CELLS),
                    types,
                    AS_CSV,
                    List.of());
            return new TypedSource(
                    name,
                    shape,
                    () -> readers.apply(requireNonNullElse(reading.skip(), 0) + 1L),
                    returned.apply(shape));
        }
    }

    @Override
    public RecordReader open() {
        return readers.get();
    }

    @Override
    public void split(Records records) {}

    /** These records were never text, so they are shown as a line of CSV. */
    @Override
    public byte[] raw(Records records, int row) {
        if (records.widths[row] > records.cells.length) {
            return RecordSource.super.raw(records, row);
        }
        return records.texts(row).stream()
                .map(TypedSource::csv)
                .collect(joining(","))
                .getBytes(UTF_8);
    }

    public static String csv(String text) {
        return text.matches("(?s)\\s.*|.*\\s|.*[,\"\r\n].*") ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
