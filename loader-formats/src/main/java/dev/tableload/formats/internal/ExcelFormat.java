package dev.tableload.formats.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tableload.row.LoadException;
import dev.tableload.schema.FieldDef;
import dev.tableload.spi.Format;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One sheet of an Excel workbook, streamed. The file's first bytes say whether it is .xlsx or .xls, whatever its name is. */
public final class ExcelFormat implements Format {
    /** A load opens a file several times. Each load has a format of its own, and fails if its file changes. */
    private volatile Map.@Nullable Entry<Path, XlsxWorkbook.Shared> latest;

    private final Map<Path, Workbook.Sheet> onlySheets = new ConcurrentHashMap<>();

    @Override
    public String name() {
        return "xlsx";
    }

    @Override
    public List<String> extensions() {
        return List.of("xlsx", "xlsm", "xls");
    }

    private Workbook workbook(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            String signature = HexFormat.of().formatHex(in.readNBytes(4));
            if (signature.equals("d0cf11e0")) {
                return new XlsWorkbook(file);
            }
        }
        Map.Entry<Path, XlsxWorkbook.Shared> known = latest;
        XlsxWorkbook workbook =
                new XlsxWorkbook(file, known != null && known.getKey().equals(file) ? known.getValue() : null);
        latest = Map.entry(file, workbook.shared());
        return workbook;
    }

    @Override
    public Cursor open(Path file, @Nullable String sheet) throws IOException {
        Workbook workbook = workbook(file);
        try {
            if (sheet == null && !onlySheets.containsKey(file)) {
                onlySheets.put(file, onlyFilled(workbook));
            }
            return new SheetCursor(
                    workbook,
                    workbook.rows(
                            sheet == null ? requireNonNull(onlySheets.get(file)) : named(workbook.sheets(), sheet)));
        } catch (IOException | RuntimeException e) {
            workbook.close();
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

    private static Workbook.Sheet named(List<Workbook.Sheet> sheets, String name) {
        return Stream.concat(
                        sheets.stream().filter(sheet -> sheet.name().equals(name)),
                        sheets.stream().filter(sheet -> sheet.name().equalsIgnoreCase(name)))
                .findFirst()
                .orElseThrow(() ->
                        new LoadException("there is no sheet \"" + name + "\"; --sheet takes one of " + names(sheets)));
    }

    private static Workbook.Sheet onlyFilled(Workbook workbook) throws IOException {
        List<Workbook.Sheet> filled = new ArrayList<>();
        for (Workbook.Sheet sheet :
                workbook.sheets().stream().filter(Workbook.Sheet::visible).toList()) {
            Workbook.Rows rows = workbook.rows(sheet);
            AnyValue seen = new AnyValue();
            for (boolean more = true; more && !seen.found; ) {
                more = rows.next(seen) > 0;
            }
            filled.addAll(seen.found ? List.of(sheet) : List.of());
        }
        if (filled.size() > 1) {
            throw new LoadException(
                    "the workbook has several sheets with data; choose one of " + names(filled) + " with --sheet");
        }
        if (workbook.sheets().isEmpty()) {
            throw new LoadException("the workbook has no sheet; save it again as .xlsx");
        }
        return (filled.isEmpty() ? workbook.sheets() : filled).get(0);
    }

    private static String names(List<Workbook.Sheet> sheets) {
        return sheets.stream().map(sheet -> '"' + sheet.name() + '"').collect(joining(", "));
    }

    private static final class AnyValue implements Cells {
        boolean found;

        @Override
        public void value(@Nullable Object value) {
            found |= value != null && !value.toString().isBlank();
        }

        @Override
        public void text(ByteBuffer utf8) {
            found |= utf8.hasRemaining();
        }

        @Override
        public void number(long unscaled, int scale) {
            found = true;
        }

        @Override
        public void absent() {}

        @Override
        public void error(String text) {
            found = true;
        }
    }

    private record SheetCursor(Workbook workbook, Workbook.Rows rows) implements Cursor {
        @Override
        public List<FieldDef> fields() {
            return List.of();
        }

        @Override
        public long next(Format.Cells cells) throws IOException {
            return rows.next(cells);
        }

        @Override
        public void close() throws IOException {
            workbook.close();
        }
    }
}
