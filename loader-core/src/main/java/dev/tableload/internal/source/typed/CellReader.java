package dev.tableload.internal.source.typed;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PlainSpelling;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.text.FileErrors;
import dev.tableload.row.LoadException;
import dev.tableload.spi.Format;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Writes the values that a cursor gives into a batch of records, in their plain spelling. */
public final class CellReader implements RecordReader, Format.Cells {
    private final String name;
    final Format.Cursor cursor;
    private final long firstLine;
    private Records out = new Records(0);
    private long[] cells = new long[16];
    private int width;
    private int filled;
    private boolean sheet;

    public CellReader(String name, Callable<Format.Cursor> open, long firstLine) {
        this.name = name;
        this.firstLine = firstLine;
        this.cursor = attempt(name, open);
    }

    CellReader padded() {
        sheet = true;
        return this;
    }

    /** Libraries report a damaged file with all kinds of exception. */
    private static <T> T attempt(String name, Callable<T> work) {
        try {
            return work.call();
        } catch (FileSystemException e) {
            throw FileErrors.of(name, e);
        } catch (LoadException e) {
            throw new LoadException(name + ": " + e.getMessage(), e);
        } catch (Exception e) {
            throw new LoadException(
                    name + ": the file is damaged, or not of this format ("
                            + requireNonNullElse(e.getMessage(), e.getClass().getSimpleName())
                            + "); save it again, or give --format",
                    e);
        }
    }

    @Override
    public boolean fill(Records records, int mostRecords, int aboutBytes) {
        out = records;
        out.clear();
        boolean skipsBlanks = cursor.fields().isEmpty();
        return attempt(name, () -> {
            while (out.count < mostRecords && (out.count == 0 || out.bytes.size < aboutBytes)) {
                int start = out.bytes.size;
                width = 0;
                filled = 0;
                long line = cursor.next(this);
                if (line == 0) {
                    break;
                }
                if (line < firstLine || (filled == 0 && skipsBlanks)) {
                    out.bytes.size = start;
                } else {
                    add(start, line, skipsBlanks ? filled : width);
                }
            }
            return out.count > 0;
        });
    }

    private void add(int start, long line, int used) {
        if (out.bytes.size - start > Records.MAX_BYTES) {
            throw Records.tooLarge("row", line);
        }
        int from = out.bytes.size;
        if (used > out.cells.length) {
            out.bytes.append(Arrays.stream(cells, 0, used)
                    .mapToObj(cell -> TypedSource.csv(out.text(cell)))
                    .collect(joining(",")));
        }
        int row = out.add(used > out.cells.length ? from : start, out.bytes.size, line, null);
        int given = sheet ? out.cells.length : Math.min(used, out.cells.length);
        for (int field = 0; field < given; field++) {
            out.cells[field][row] = field < used ? cells[field] : Cell.of(0, 0, Cell.PLAIN);
        }
        out.endRecord(row, Math.max(used, given));
    }

    private void cell(int start, int flags) {
        if (width == cells.length) {
            cells = Arrays.copyOf(cells, width * 2);
        }
        cells[width++] = Cell.of(start, out.bytes.size, flags);
        filled = out.bytes.size > start ? width : filled;
    }

    @Override
    public void value(@Nullable Object value) {
        int start = out.bytes.size;
        if (value instanceof String text) {

            out.bytes.append(cursor.fields().isEmpty() && text.isBlank() ? "" : text);
        } else if (value != null) {
            PlainSpelling.append(value, out.bytes);
        }
        cell(
                start,
                value == null
                        ? Cell.PLAIN
                        : value instanceof String
                                ? Cell.QUOTED
                                : value instanceof byte[] ? Cell.TYPED | Cell.BINARY : Cell.TYPED);
    }

    @Override
    public void text(ByteBuffer utf8) {
        int start = out.bytes.size;
        int length = utf8.remaining();
        utf8.get(utf8.position(), out.bytes.reserve(length), start, length);
        out.bytes.size += length;
        cell(start, Words.isUtf8(out.bytes.array, start, start + length) ? Cell.QUOTED : Cell.ERROR);
    }

    @Override
    public void number(long unscaled, int scale) {
        int start = out.bytes.size;
        PlainSpelling.append(unscaled, scale, out.bytes);
        cell(start, Cell.TYPED);
    }

    @Override
    public void absent() {
        cell(out.bytes.size, Cell.PLAIN);
        cells[width - 1] = Cell.ABSENT;
    }

    @Override
    public void error(String text) {
        int start = out.bytes.size;
        out.bytes.append(text);
        cell(start, Cell.ERROR);
    }

    @Override
    public double progress() {
        return cursor.progress();
    }

    @Override
    public void close() {
        attempt(name, () -> {
            cursor.close();
            return true;
        });
    }
}
