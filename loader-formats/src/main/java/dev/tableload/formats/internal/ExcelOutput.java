package dev.tableload.formats.internal;

import dev.tableload.row.LoadException;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** One sheet, written as its rows come. Every cell has the text format, so that a spreadsheet keeps what is typed into it. */
final class ExcelOutput implements Format.Output {
    private static final String TEXT = "@";
    private static final int LONGEST = 32_767;

    /** What XML cannot hold, and what only looks like an escape. */
    private static final Pattern ESCAPED =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4}_)");

    private final Workbook workbook;
    private final Worksheet sheet;
    private int row;

    ExcelOutput(OutputStream out, String name, List<String> headers, Set<Integer> hidden) {
        this.workbook = new Workbook(CloseShieldOutputStream.wrap(out), "Tableload", "1.0");
        this.sheet = workbook.newWorksheet(name);
        sheet.freezePane(0, 1);
        for (int column = 0; column < headers.size(); column++) {
            String header = headers.get(column);
            sheet.inlineString(0, column, escaped(header));
            sheet.style(0, column).format(TEXT).bold().set();
            sheet.width(
                    column,
                    header.equals("#problem")
                            ? 60
                            : Math.min(40, Math.max(header.startsWith("#") ? 9 : 16, header.length() + 2)));
        }
        hidden.forEach(sheet::hideColumn);
    }

    private static String escaped(String text) {
        return ESCAPED.matcher(text)
                .replaceAll(found -> "_x"
                        + HexFormat.of()
                                .withUpperCase()
                                .toHexDigits(found.group().charAt(0)) + "_");
    }

    @Override
    public void add(List<? extends @Nullable Object> values, Set<Integer> faulty) throws IOException {
        if (++row == Worksheet.MAX_ROWS) {
            throw new LoadException("a sheet holds " + (Worksheet.MAX_ROWS - 1)
                    + " rows under its header; choose fewer rejects, or name a .csv file");
        }
        for (int column = 0; column < values.size(); column++) {
            Object value = values.get(column);
            // A spreadsheet keeps 15 digits of a number.
            if (value instanceof BigDecimal number && number.precision() <= 15) {
                sheet.value(row, column, number);
            } else {
                put(column, value instanceof BigDecimal number ? number.toPlainString() : (String) value);
            }
        }
        faulty.forEach(column -> sheet.style(row, column)
                .fillColor("FFC7CE")
                .fontColor("9C0006")
                .format(TEXT)
                .set());
        if (row % 500 == 0) {
            sheet.flush();
        }
    }

    private void put(int column, @Nullable String text) {
        if (text != null && text.length() > LONGEST) {
            throw new LoadException(
                    "a value has more than the " + LONGEST + " characters that a cell holds; name a .csv file");
        }
        // The library keeps the spaces around a shared string only. Those stay in memory, so all others go inline.
        if (text != null && !text.equals(text.strip())) {
            sheet.value(row, column, escaped(text));
        } else if (text != null) {
            sheet.inlineString(row, column, escaped(text));
        }
        sheet.style(row, column).format(TEXT).set();
    }

    @Override
    public void close() throws IOException {
        workbook.finish();
    }
}
