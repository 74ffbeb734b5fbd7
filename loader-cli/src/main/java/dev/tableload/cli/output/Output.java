package dev.tableload.cli.output;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.tableload.report.SpreadsheetText;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** Rows as an aligned table, CSV or JSON. None of them is held in memory whole. */
public final class Output {
    /** Rows that are looked at to choose the widths of a table's columns. */
    private static final int MEASURED = 200;

    private static final int WIDEST = 120;

    @Option(
            names = "--csv",
            description = "Print CSV. A value that a spreadsheet would run gets an apostrophe in front.")
    public boolean csv;

    @Option(names = "--json", description = "Print JSON, with every value exact.")
    public boolean json;

    /** Takes rows until it is closed. */
    public interface Table {
        void add(List<? extends @Nullable Object> values);

        void close();
    }

    public boolean isForPeople() {
        return !csv && !json;
    }

    public Table table(Terminal terminal, List<String> columns) {
        if (csv && json) {
            throw new IllegalArgumentException("give --csv or --json, not both");
        }
        return csv
                ? new Csv(terminal, columns)
                : json ? new JsonArray(terminal, columns) : new Aligned(terminal, columns);
    }

    /** Prints maps that all have these keys, and gives their number. */
    public long print(Terminal terminal, List<String> columns, Stream<Map<String, @Nullable Object>> rows) {
        Table table = table(terminal, columns);
        long count = 0;
        // Once a reader such as head has gone, there is nobody to fetch more for.
        for (Iterator<Map<String, @Nullable Object>> next = rows.iterator();
                next.hasNext() && (count % 1000 > 0 || !terminal.out().checkError());
                count++) {
            Map<String, @Nullable Object> row = next.next();
            table.add(columns.stream().map(row::get).toList());
        }
        table.close();
        return count;
    }

    /** Keys and values in turn. */
    public static Map<String, @Nullable Object> object(@Nullable Object... entries) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < entries.length; i += 2) {
            map.put(String.valueOf(entries[i]), entries[i + 1]);
        }
        return map;
    }

    public static void json(Terminal terminal, Object value) {
        try (JsonGenerator out = generator(terminal)) {
            write(out, value);
        }
        terminal.out().println();
    }

    /** Only ASCII, so that no value can steer a terminal. */
    private static JsonGenerator generator(Terminal terminal) {
        return JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build()
                .createGenerator(ObjectWriteContext.empty(), terminal.out());
    }

    private static void write(JsonGenerator out, @Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            map.forEach((key, entry) -> write(out.writeName(key.toString()), entry));
            out.writeEndObject();
        } else if (value instanceof List<?> list) {
            out.writeStartArray();
            list.forEach(item -> write(out, item));
            out.writeEndArray();
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            out.writeRawValue(value == null ? "null" : text(value));
        } else {
            out.writeString(value.toString());
        }
    }

    private static String text(Object value) {
        return value instanceof BigDecimal number
                ? number.toPlainString()
                : value instanceof List<?> list
                        ? list.stream().map(String::valueOf).collect(joining(" | "))
                        : value.toString();
    }

    private static final class JsonArray implements Table {
        private final Terminal terminal;
        private final List<String> columns = new ArrayList<>();
        private final JsonGenerator out;

        JsonArray(Terminal terminal, List<String> names) {
            this.terminal = terminal;
            names.forEach(name -> columns.add(columns.contains(name) ? name + "#" + (columns.size() + 1) : name));
            this.out = generator(terminal).writeStartArray();
        }

        @Override
        public void add(List<? extends @Nullable Object> values) {
            out.writeStartObject();
            for (int i = 0; i < columns.size(); i++) {
                write(out.writeName(columns.get(i)), values.get(i));
            }
            out.writeEndObject();
        }

        @Override
        public void close() {
            out.writeEndArray().close();
            terminal.out().println();
        }
    }

    private static final class Csv implements Table {
        private final CsvWriter out;
        private final boolean onScreen;

        Csv(Terminal terminal, List<String> columns) {
            this.out = CsvWriter.builder()
                    .lineDelimiter(LineDelimiter.LF)
                    .quoteStrategy(new QuoteStrategy() {
                        @Override
                        public boolean quoteEmpty(int line, int field) {
                            return true;
                        }

                        /** A load trims the spaces around a value that has no quotes. */
                        @Override
                        public boolean quoteValue(int line, int field, String value) {
                            return !value.strip().equals(value);
                        }
                    })
                    .bufferSize(0)
                    .build(terminal.out());
            this.onScreen = terminal.interactive();
            add(columns);
        }

        @Override
        public void add(List<? extends @Nullable Object> values) {
            out.writeRecord(values.stream()
                    .map(value -> value == null
                            ? null
                            : SpreadsheetText.defuse(onScreen ? Terminal.safe(text(value)) : text(value)))
                    .toList());
        }

        @Override
        public void close() {}
    }

    private static final class Aligned implements Table {
        private final Terminal terminal;
        private final List<List<String>> held = new ArrayList<>();
        private final int[] widths;
        private boolean started;

        Aligned(Terminal terminal, List<String> columns) {
            this.terminal = terminal;
            this.widths = new int[columns.size()];
            add(columns);
        }

        @Override
        public void add(List<? extends @Nullable Object> values) {
            List<String> cells = values.stream()
                    .map(value -> value == null ? "∅" : Terminal.safe(text(value)))
                    .toList();
            if (started) {
                print(cells);
                return;
            }
            held.add(cells);
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.min(WIDEST, Math.max(widths[i], width(cells.get(i))));
            }
            if (held.size() > MEASURED) {
                close();
            }
        }

        private static int width(String cell) {
            return cell.codePoints()
                    .map(c -> Character.isIdeographic(c)
                                    || (c >= 0x3040 && c <= 0x30FF)
                                    || (c >= 0xAC00 && c <= 0xD7A3)
                                    || c >= 0x1F300
                            ? 2
                            : 1)
                    .sum();
        }

        private void print(List<String> cells) {
            terminal.say(IntStream.range(0, widths.length)
                    .mapToObj(i -> cells.get(i)
                            + " ".repeat(i == widths.length - 1 ? 0 : Math.max(0, widths[i] - width(cells.get(i)))))
                    .collect(joining("  ")));
        }

        @Override
        public void close() {
            if (!started) {
                held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
                held.forEach(this::print);
            }
            started = true;
        }
    }
}
