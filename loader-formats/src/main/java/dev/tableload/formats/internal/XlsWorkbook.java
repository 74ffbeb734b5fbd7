package dev.tableload.formats.internal;

import dev.tableload.row.LoadException;
import dev.tableload.spi.Format;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.OldFileFormatException;
import org.apache.poi.hssf.record.BOFRecord;
import org.apache.poi.hssf.record.BlankRecord;
import org.apache.poi.hssf.record.BoolErrRecord;
import org.apache.poi.hssf.record.BoundSheetRecord;
import org.apache.poi.hssf.record.CellValueRecordInterface;
import org.apache.poi.hssf.record.DateWindow1904Record;
import org.apache.poi.hssf.record.EOFRecord;
import org.apache.poi.hssf.record.ExtendedFormatRecord;
import org.apache.poi.hssf.record.FormatRecord;
import org.apache.poi.hssf.record.FormulaRecord;
import org.apache.poi.hssf.record.LabelRecord;
import org.apache.poi.hssf.record.LabelSSTRecord;
import org.apache.poi.hssf.record.NumberRecord;
import org.apache.poi.hssf.record.RecordBase;
import org.apache.poi.hssf.record.RecordFactoryInputStream;
import org.apache.poi.hssf.record.SSTRecord;
import org.apache.poi.hssf.record.StringRecord;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.poifs.filesystem.POIFSFileSystem;
import org.apache.poi.ss.usermodel.FormulaError;
import org.jspecify.annotations.Nullable;

/** A workbook of Excel 97 to 2003, read as a stream of POI's records. */
final class XlsWorkbook implements Workbook {
    private final POIFSFileSystem file;
    private final List<Sheet> sheets = new ArrayList<>();
    private final ExcelValues values;
    private SSTRecord strings = new SSTRecord();

    XlsWorkbook(Path path) throws IOException {
        this.file = new POIFSFileSystem(path.toFile(), true);
        try {
            this.values = readGlobals();
        } catch (IOException | RuntimeException e) {
            file.close();
            if (e instanceof EncryptedDocumentException || e instanceof OldFileFormatException) {
                throw new LoadException(
                        "the workbook has a password, or is from before Excel 97; save it again as .xlsx, without a password",
                        e);
            }
            throw e;
        }
    }

    private RecordFactoryInputStream records() throws IOException {
        return new RecordFactoryInputStream(
                file.createDocumentInputStream(HSSFWorkbook.getWorkbookDirEntryName(file.getRoot())), false);
    }

    private ExcelValues readGlobals() throws IOException {
        RecordFactoryInputStream records = records();
        List<BoundSheetRecord> bound = new ArrayList<>();
        Map<Integer, String> formats = new HashMap<>();
        List<Integer> styles = new ArrayList<>();
        boolean from1904 = false;
        for (RecordBase record; (record = records.nextRecord()) != null && !(record instanceof EOFRecord); ) {
            if (record instanceof BoundSheetRecord sheet) {
                bound.add(sheet);
            } else if (record instanceof FormatRecord format) {
                formats.put(format.getIndexCode(), format.getFormatString());
            } else if (record instanceof ExtendedFormatRecord style) {
                styles.add((int) style.getFormatIndex());
            } else if (record instanceof DateWindow1904Record window) {
                from1904 = window.getWindowing() == 1;
            } else if (record instanceof SSTRecord shared) {
                strings = shared;
            }
        }
        List<BoundSheetRecord> stored = List.of(BoundSheetRecord.orderByBofPosition(bound));
        bound.forEach(sheet -> sheets.add(new Sheet(
                sheet.getSheetname(),
                !sheet.isHidden() && !sheet.isVeryHidden(),
                String.valueOf(stored.indexOf(sheet)))));
        return new ExcelValues(from1904, styles, formats);
    }

    @Override
    public List<Sheet> sheets() {
        return sheets;
    }

    @Override
    public Rows rows(Sheet sheet) throws IOException {
        return new SheetRows(records(), Integer.parseInt(sheet.place()));
    }

    private final class SheetRows implements Rows {
        private final RecordFactoryInputStream records;
        private final int wanted;
        /** The sheet whose records are passing; the workbook's own come first, as -1. A chart inside a sheet is one level deeper. */
        private int current = -2;

        private int depth;
        private @Nullable CellValueRecordInterface ahead;

        SheetRows(RecordFactoryInputStream records, int wanted) throws IOException {
            this.records = records;
            this.wanted = wanted;
            this.ahead = nextCell();
        }

        private @Nullable CellValueRecordInterface nextCell() throws IOException {
            for (RecordBase record; (record = records.nextRecord()) != null; ) {
                if (record instanceof BOFRecord) {
                    current += depth++ == 0 ? 1 : 0;
                } else if (record instanceof EOFRecord && --depth == 0 && current == wanted) {
                    return null;
                } else if (current == wanted
                        && depth == 1
                        && record instanceof CellValueRecordInterface cell
                        && !(cell instanceof BlankRecord)) {
                    return cell;
                }
            }
            throw new EOFException("it ends inside a sheet");
        }

        @Override
        public long next(Format.Cells cells) throws IOException {
            if (ahead == null) {
                return 0;
            }
            int row = ahead.getRow();
            for (int column = 0; ahead != null && ahead.getRow() <= row; column++) {
                if (ahead.getRow() < row || ahead.getColumn() < column) {
                    throw new IOException("the cells of row " + (ahead.getRow() + 1) + " are out of order");
                }
                if (ahead.getColumn() > column) {
                    cells.value(null);
                } else {
                    give(ahead, cells);
                    ahead = nextCell();
                }
            }
            return row + 1L;
        }

        private void give(CellValueRecordInterface cell, Format.Cells out) throws IOException {
            if (cell instanceof NumberRecord number) {
                values.give(number.getValue(), cell.getXFIndex(), out);
            } else if (cell instanceof LabelSSTRecord label) {
                out.value(strings.getString(label.getSSTIndex()).getString());
            } else if (cell instanceof LabelRecord label) {
                out.value(label.getValue());
            } else if (cell instanceof BoolErrRecord flag && flag.isBoolean()) {
                out.value(flag.getBooleanValue());
            } else if (cell instanceof BoolErrRecord error) {
                out.error(FormulaError.forInt(error.getErrorValue()).getString());
            } else if (cell instanceof FormulaRecord formula) {
                switch (formula.getCachedResultType()) {
                    case NUMERIC -> values.give(formula.getValue(), cell.getXFIndex(), out);
                    case BOOLEAN -> out.value(formula.getCachedBooleanValue());
                    case ERROR ->
                        out.error(FormulaError.forInt(formula.getCachedErrorValue())
                                .getString());
                    default -> out.value(formula.hasCachedResultString() ? nextString() : null);
                }
            } else {
                out.error("a cell of an unknown kind");
            }
        }

        /** A formula's text follows it, after any records about the formula itself. */
        private String nextString() throws IOException {
            for (RecordBase record;
                    (record = records.nextRecord()) != null && !(record instanceof CellValueRecordInterface); ) {
                if (record instanceof StringRecord text) {
                    return text.getString();
                }
            }
            throw new IOException("a formula lacks its text");
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
