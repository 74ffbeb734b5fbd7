package dev.tableload.internal.rows;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.table.Column;
import java.util.Arrays;
import java.util.List;

/** Some of a table's stored rows, in the vectors that a load's own rows have. A value that no converter takes is invalid. */
public final class StoredBatch {
    public final Batch batch;
    private final Converter[] converters;

    public StoredBatch(List<Column> columns) {
        this.batch = new Batch(0, columns.stream().map(Column::type).toList());
        this.converters = columns.stream()
                .map(column -> column.form().converter(column.type(), Spelling.usual()))
                .toArray(Converter[]::new);
    }

    /** Starts on so many rows, with every value missing. */
    public void begin(int rows) {
        batch.records.clear();
        for (int row = 0; row < rows; row++) {
            batch.records.add(0, 0, 0, null);
        }
        batch.reset();
        for (Vector vector : batch.vectors) {
            Arrays.fill(vector.states, 0, rows, (byte) Vector.MISSING);
        }
    }

    /** Takes a value in its plain spelling. */
    public void put(int column, int row, byte[] text, int from, int to) {
        Bytes bytes = batch.records.bytes;
        bytes.append(text, from, to);
        converters[column].put(bytes.size - (to - from), bytes.size, batch.vectors[column], row);
    }

    /** Takes a block of {@link PackedRows} in place of the rows that it has. */
    public Batch unpack(Bytes block) {
        int rows = 0;
        for (int start = 0; start < block.size; start += PackedRows.length(block.array, start)) {
            rows++;
        }
        begin(rows);
        int[] row = {0};
        PackedRows.forEachRow(block, converters.length, cells -> {
            for (int column = 0; column < cells.length; column++) {
                if (Cell.is(cells[column], Cell.ERROR | Cell.MISFIT)) {
                    batch.vectors[column].states[row[0]] = Vector.INVALID;
                } else if (!PackedRows.isMissing(cells[column])) {
                    put(column, row[0], block.array, Cell.from(cells[column]), Cell.to(cells[column]));
                }
            }
            row[0]++;
        });
        return batch;
    }
}
