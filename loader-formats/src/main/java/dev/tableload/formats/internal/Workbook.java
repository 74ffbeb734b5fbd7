package dev.tableload.formats.internal;

import dev.tableload.spi.Format;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** A workbook of either kind, .xlsx or .xls, of which only the shared text is in memory. */
interface Workbook extends Closeable {
    /** {@code place} is how its workbook finds it. */
    record Sheet(String name, boolean visible, String place) {}

    /** One pass over a sheet. It ends when the workbook is closed. */
    interface Rows {
        /** Gives the next row's cells, from the first column on, and returns its number; or returns 0 at the end. */
        long next(Format.Cells cells) throws IOException;
    }

    /** Those that can have cells. */
    List<Sheet> sheets();

    Rows rows(Sheet sheet) throws IOException;
}
