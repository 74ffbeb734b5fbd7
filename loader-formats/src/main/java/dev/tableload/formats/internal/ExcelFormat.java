package dev.tableload.formats.internal;

import static java.util.stream.Collectors.joining;

import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldDef;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of an .xlsx workbook, streamed. Only the workbook's shared strings are held in memory. */
public final class ExcelFormat implements Format {
    /** A load opens a file several times. Each load has a format of its own, and fails if its file changes. */
    private final Map<Path, WorkbookCheck> checked = new ConcurrentHashMap<>();

    @Override
    public String name() {
        return "xlsx";
    }

    @Override
    public List<String> extensions() {
        return List.of("xlsx", "xlsm");
    }

    @Override
    public Cursor open(Path file, @Nullable String sheet) throws IOException {
        WorkbookCheck check = checked.containsKey(file) ? checked.get(file) : WorkbookCheck.of(file);
        checked.put(file, check);
        ReadableWorkbook workbook = new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true));
        try {
            return new Rows(workbook, choose(workbook, sheet).openStream(), check);
        } catch (IOException | RuntimeException e) {
            workbook.close();
            if (String.valueOf(e.getMessage()).endsWith("(for id: 'null')")) {
                throw new LoadException(
                        "the workbook is in the Strict Open XML format, which cannot be read; save it as an ordinary Excel workbook",
                        e);
            }
            throw e;
        }
    }

    @Override
    public boolean writes() {
        return true;
    }

    @Override
    public Output create(OutputStream out, String sheet, List<String> headers, Set<Integer> hidden) {
        return new ExcelOutput(out, sheet, headers, hidden);
    }

    private static Sheet choose(ReadableWorkbook workbook, @Nullable String name) throws IOException {
        List<Sheet> sheets = workbook.getSheets().toList();
        if (name != null) {
            return workbook.findSheet(name)
                    .or(() -> sheets.stream()
                            .filter(sheet -> sheet.getName().equalsIgnoreCase(name))
                            .findFirst())
                    .orElseThrow(() -> new LoadException(
                            "there is no sheet \"" + name + "\"; --sheet takes one of " + names(sheets)));
        }
        List<Sheet> filled = new ArrayList<>();
        for (Sheet sheet : sheets) {
            try (Stream<Row> rows = sheet.openStream()) {
                if (sheet.getVisibility() == SheetVisibility.VISIBLE
                        && rows.anyMatch(row -> row.stream()
                                .anyMatch(
                                        cell -> cell != null && !cell.getText().isBlank()))) {
                    filled.add(sheet);
                }
            }
        }
        if (filled.size() > 1) {
            throw new LoadException(
                    "the workbook has several sheets with data; choose one of " + names(filled) + " with --sheet");
        }
        return filled.isEmpty() ? sheets.get(0) : filled.get(0);
    }

    private static String names(List<Sheet> sheets) {
        return sheets.stream().map(sheet -> '"' + sheet.getName() + '"').collect(joining(", "));
    }

    private static final class Rows implements Cursor {
        private final ReadableWorkbook workbook;
        private final Stream<Row> stream;
        private final Iterator<Row> rows;
        private final ExcelValues values;
        private long line;

        Rows(ReadableWorkbook workbook, Stream<Row> stream, WorkbookCheck check) {
            this.workbook = workbook;
            this.stream = stream;
            this.rows = stream.iterator();
            this.values = new ExcelValues(workbook.isDate1904(), check.uncomputed());
        }

        @Override
        public List<FieldDef> fields() {
            return List.of();
        }

        @Override
        public long next(Format.Cells cells) {
            if (!rows.hasNext()) {
                return 0;
            }
            Row row = rows.next();
            for (int column = 0; column < row.getCellCount(); column++) {
                values.give(row.getCell(column), cells);
            }
            line = Math.max(line + 1, row.getRowNum());
            return line;
        }

        @Override
        public void close() throws IOException {
            try (workbook) {
                stream.close();
            }
        }
    }
}
