package dev.tableload.internal.ledger.sheet;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.text.Json;
import dev.tableload.report.SpreadsheetText;
import dev.tableload.row.LoadException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One row of an edited export.
 *
 * @param place the file and the line, for messages
 * @param cells by heading: text, null for an empty cell, or a literal for one that a spreadsheet has made a number
 * @param inWorkbook whether it comes from a workbook, which cuts long values and has no cell for the empty string
 */
record SheetRow(String place, Map<String, @Nullable Object> cells, boolean inWorkbook) {
    static SheetRow of(RecordSource sheet, Records records, int row) {
        List<String> headings = sheet.shape().headers();
        String place = sheet.name() + ":" + records.lines[row];
        boolean inWorkbook = sheet.shape().is(Shape.Trait.CELLS);
        if (records.widths[row] != headings.size()) {
            throw new LoadException(place + ": the row does not have the " + headings.size() + " fields of the header; "
                    + (inWorkbook ? "give each added column a heading" : "mend its quotes or separators")
                    + ". Nothing was changed");
        }
        Map<String, @Nullable Object> cells = new LinkedHashMap<>();
        for (int field = 0; field < headings.size(); field++) {
            long cell = records.cells[field][row];
            String text = records.text(cell);
            if (Cell.is(cell, Cell.ERROR)) {
                throw new LoadException(
                        place + ": " + headings.get(field) + " holds " + text
                                + ", which is no value; type one, or have the spreadsheet compute it and save again. Nothing was changed");
            }
            boolean number = Cell.is(cell, Cell.TYPED)
                    && Json.fault(records.bytes.array, Cell.from(cell), Cell.to(cell)) == null;
            cells.put(
                    headings.get(field),
                    !inWorkbook
                            ? SpreadsheetText.restore(text)
                            : number ? new Json.Literal(text) : text.isEmpty() ? null : text);
        }
        return new SheetRow(place, cells, inWorkbook);
    }

    /** Empty for an empty cell, and for a column that is not there. */
    String text(String heading) {
        return Objects.toString(cells.get(heading), "");
    }

    long id() {
        if (!text(Export.ID).matches("\\d{1,18}")) {
            throw new LoadException(place + ": \"" + text(Export.ID) + "\" is not a reject's id; put the " + Export.ID
                    + " back, or take the row out. Nothing was changed");
        }
        return Long.parseLong(text(Export.ID));
    }

    /** A spreadsheet may have put the word into the user's language, so only the usual ways to say no are taken for that. */
    boolean asksToDismiss() {
        String word = text(Export.DISMISS).strip().toLowerCase(Locale.ROOT);
        if (!word.matches("|no?|false|0|x|y|yes|true|1|dismiss")) {
            throw new LoadException(place + ": " + Export.DISMISS + " holds \"" + word
                    + "\"; write x to dismiss the row, or leave it empty. Nothing was changed");
        }
        return word.matches("x|y|yes|true|1|dismiss");
    }

    /** A value as the export showed it. */
    @Nullable
    String shown(@Nullable String value) {
        return inWorkbook && value != null ? Export.fitted(value) : value;
    }

    /** Whether a cell says what the ledger has now. */
    boolean shows(@Nullable Object cell, @Nullable String value) {
        return Objects.equals(Objects.toString(cell, null), shown(value))
                || (inWorkbook && cell == null && value != null && value.isBlank());
    }
}
