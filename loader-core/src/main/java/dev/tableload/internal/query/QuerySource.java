package dev.tableload.internal.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.typed.CellsReturn;
import dev.tableload.internal.source.typed.TypedSource;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query's rows as records. */
public final class QuerySource implements RecordSource {
    private final String name;
    private final Shape shape;
    private final RowFile rows;

    QuerySource(String name, Shape shape, RowFile rows) {
        this.name = name;
        this.shape = shape;
        this.rows = rows;
    }

    /** The shape of rows with these fields. {@code more} is what else the ledger is to keep of their source. */
    public static Shape shape(List<Exporter.Field> fields, boolean wholeTable, Map<String, Object> more) {
        Map<String, DataType> types = new LinkedHashMap<>();
        for (Exporter.Field field : fields) {
            if (types.put(field.name(), field.type()) != null) {
                throw new LoadException(
                        "there are two fields named \"" + field.name() + "\"; give one another name with AS");
            }
        }
        Map<String, Object> settings = new HashMap<>(TypedSource.AS_CSV);
        settings.putAll(more);
        return new Shape(
                List.copyOf(types.keySet()),
                0,
                wholeTable
                        ? Set.of(Shape.Trait.CELLS, Shape.Trait.STORED, Shape.Trait.WHOLE_TABLE)
                        : Set.of(Shape.Trait.CELLS, Shape.Trait.STORED),
                types,
                settings,
                List.of());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public RecordReader open() {
        return rows.open();
    }

    @Override
    public void split(Records records) {
        byte[] bytes = records.bytes.array;
        for (int row = 0; row < records.count; row++) {
            int at = records.starts[row] + PackedRows.HEAD;
            for (long[] cells : records.cells) {
                cells[row] = PackedRows.cellAt(bytes, at);
                at = Cell.to(cells[row]);
            }
            records.widths[row] = records.cells.length;
        }
    }

    @Override
    public byte[] raw(Records records, int row) {
        return RowLines.write(Arrays.stream(records.cells)
                        .<@Nullable String>map(cells -> PackedRows.text(records.bytes, cells[row]))
                        .toList())
                .getBytes(UTF_8);
    }

    @Override
    public ReturnFormat returnFormat() {
        return new CellsReturn(shape.headers(), null, null);
    }
}
