package dev.tableload.formats.internal;

import dev.tableload.spi.Format;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of an .xlsx workbook.  */
final class XlsxRows implements Workbook.Rows {
    private static final int MOST_COLUMNS = 16_384;
    private static final Pattern ERROR = Pattern.compile("#(N/A|GETTING_DATA|[A-Z/0]+[!?])");

    private final XMLStreamReader xml;
    private final XlsxWorkbook.Shared shared;
    private long line;

    XlsxRows(XMLStreamReader xml, XlsxWorkbook.Shared shared) {
        this.xml = xml;
        this.shared = shared;
    }

    @Override
    public long next(Format.Cells cells) throws IOException {
        try {
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamConstants.START_ELEMENT
                        && xml.getLocalName().equals("row")) {
                    line = Math.max(line + 1, NumberUtils.toLong(XlsxWorkbook.attribute(xml, "r")));
                    row(cells);
                    return line;
                }
            }
            return 0;
        } catch (XMLStreamException e) {
            throw new IOException("the sheet is not valid XML after row " + line, e);
        }
    }

    /** Goes to the next element inside the current {@code parent}; false at its end. */
    private boolean nextInside(String parent) throws XMLStreamException {
        for (int event;
                (event = xml.next()) != XMLStreamConstants.END_ELEMENT
                        || !xml.getLocalName().equals(parent); ) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                return true;
            }
        }
        return false;
    }

    private void row(Format.Cells cells) throws XMLStreamException, IOException {
        for (int column = 0; nextInside("row"); ) {
            if (xml.getLocalName().equals("c")) {
                String place = XlsxWorkbook.attribute(xml, "r");
                int own = place.isEmpty() ? column : columnOf(place);
                if (own < column || own >= MOST_COLUMNS) {
                    throw new IOException("the cell " + place + " is out of order");
                }
                for (; column < own; column++) {
                    cells.value(null);
                }
                cell(cells);
                column++;
            }
        }
    }

    private static int columnOf(String place) {
        int column = 0;
        for (int i = 0; i < Math.min(place.length(), 4) && Character.isLetter(place.charAt(i)); i++) {
            column = 26 * column + (place.charAt(i) & 31);
        }
        return column - 1;
    }

    private void cell(Format.Cells out) throws XMLStreamException {
        String type = XlsxWorkbook.attribute(xml, "t");
        String style = XlsxWorkbook.attribute(xml, "s");
        String formula = null;
        String value = null;
        String inline = null;
        while (nextInside("c")) {
            switch (xml.getLocalName()) {
                case "f" -> formula = xml.getElementText();
                case "v" -> value = xml.getElementText();
                case "is" -> inline = XlsxWorkbook.text(xml);
                default -> {}
            }
        }
        if (inline != null) {
            out.value(inline);
        } else if (formula != null && lacksResult(type, value)) {
            out.error("=" + formula);
        } else if (value == null || value.isEmpty()) {
            out.value(null);
        } else {
            switch (type) {
                case "s" -> out.text(ByteBuffer.wrap(shared.strings().get(Integer.parseInt(value.strip()))));
                case "b" -> out.value(value.strip().matches("1|true"));
                case "d" -> shared.values().giveIso(value.strip(), out);
                case "", "n" -> shared.values().give(value.strip(), style.isEmpty() ? 0 : Integer.parseInt(style), out);
                default ->
                    text(
                            value,
                            type.equals("e")
                                    || (formula != null && ERROR.matcher(value).matches()),
                            out);
            }
        }
    }

    private static void text(String value, boolean isError, Format.Cells out) {
        if (isError) {
            out.error(value);
        } else {
            out.value(XlsxWorkbook.unescaped(value));
        }
    }

    /** A program that writes formulas without computing them leaves no result, an empty one, or 0. */
    private boolean lacksResult(String type, @Nullable String value) {
        return value == null
                || (value.isEmpty() && (shared.uncomputed() || !type.equals("str")))
                || (shared.uncomputed() && value.equals("0"));
    }
}
