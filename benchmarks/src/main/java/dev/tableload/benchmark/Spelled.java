package dev.tableload.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** The same orders, in each format. */
enum Spelled {
    CSV("csv"),
    GZIP("csv.gz"),
    QUOTED("csv"),
    EUROPEAN("csv"),
    FIXED("txt"),
    JSON_LINES("jsonl"),
    JSON_ARRAYS("json"),
    TILDES("csv"),
    DUMP("pgcopy"),
    XML("xml"),
    PARQUET("parquet"),
    EXCEL("xlsx");

    static final List<Integer> WIDTHS = List.of(9, 12, 36, 9, 9, 9, 8, 6, 11, 20, 29, 64);

    final String extension;

    Spelled(String extension) {
        this.extension = extension;
    }

    Orders.Answer write(Orders orders, Path file) throws IOException {
        if (this == PARQUET) {
            return parquet(orders, file);
        }
        try (OutputStream bytes = this == GZIP
                ? new GZIPOutputStream(Files.newOutputStream(file), 1 << 16)
                : Files.newOutputStream(file)) {
            if (this == EXCEL) {
                return excel(orders, bytes);
            }
            try (PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(bytes, UTF_8), 1 << 16))) {
                out.print(this == XML ? "<orders>\n" : this == JSON_LINES || this == DUMP ? "" : line(Orders.COLUMNS));
                Orders.Answer answer = orders.generate(row -> out.print(line(row)));
                out.print(this == XML ? "</orders>\n" : "");
                return answer;
            }
        }
    }

    String line(List<? extends @Nullable Object> row) {
        StringJoiner line = switch (this) {
            case JSON_LINES -> new StringJoiner(",", "{", "}\n");
            case JSON_ARRAYS -> new StringJoiner(",", "[", "]\n");
            case XML -> new StringJoiner("", "<order>", "</order>\n");
            case EUROPEAN -> new StringJoiner(";", "", "\r\n");
            default ->
                new StringJoiner(this == FIXED ? "" : this == DUMP ? "\t" : this == TILDES ? "~|~" : ",", "", "\n");
        };
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            String text = value == null
                    ? ""
                    : value instanceof LocalDateTime moment
                            ? DateTimeFormatter.ISO_LOCAL_DATE_TIME
                                    .format(moment)
                                    .replace('T', ' ')
                            : value.toString();
            if (this == EUROPEAN) {
                text = value instanceof Number
                        ? text.replace('.', ',')
                        : value instanceof TemporalAccessor
                                ? text.substring(8, 10) + "." + text.substring(5, 7) + "." + text.substring(0, 4)
                                        + text.substring(10)
                                : text;
            }
            if (this == FIXED) {
                line.add(text + " ".repeat(WIDTHS.get(i) - text.length()));
            } else if (this == XML) {
                line.add("<" + Orders.COLUMNS.get(i) + ">" + text + "</" + Orders.COLUMNS.get(i) + ">");
            } else if (this == DUMP) {
                line.add(value == null ? "\\N" : text);
            } else if (this == JSON_LINES || this == JSON_ARRAYS) {
                line.add((this == JSON_ARRAYS ? "" : '"' + Orders.COLUMNS.get(i) + "\":")
                        + (value == null || value instanceof Number || value instanceof Boolean
                                ? value
                                : '"' + text.replace("\"", "\\\"") + '"'));
            } else {
                line.add(
                        this == QUOTED || text.indexOf('"') >= 0 || (text.indexOf(',') >= 0 && this != EUROPEAN)
                                ? '"' + text.replace("\"", "\"\"") + '"'
                                : text);
            }
        }
        return line.toString();
    }

    private static Orders.Answer parquet(Orders orders, Path file) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("""
    message orders { required int64 id; required int32 customer_id; required fixed_len_byte_array(16) reference (UUID);
      required binary status (STRING); required int32 quantity; required int64 price (DECIMAL(12,2)); optional double weight;
      required boolean gift; required int32 ordered_on (DATE); required int64 updated_at (TIMESTAMP(MICROS,false));
      required binary email (STRING); optional binary note (STRING); }""");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupSize(32L << 20)
                .build()) {
            return orders.generate(row -> {
                Group group = new SimpleGroup(schema);
                for (int i = 0; i < row.size(); i++) {
                    add(group, i, row.get(i));
                }
                try {
                    writer.write(group);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    private static void add(Group group, int field, @Nullable Object value) {
        if (value instanceof Long number) {
            group.add(field, number);
        } else if (value instanceof Integer number) {
            group.add(field, (int) number);
        } else if (value instanceof Double number) {
            group.add(field, number);
        } else if (value instanceof Boolean flag) {
            group.add(field, flag);
        } else if (value instanceof String text) {
            group.add(field, text);
        } else if (value instanceof BigDecimal number) {
            group.add(field, number.unscaledValue().longValue());
        } else if (value instanceof LocalDate day) {
            group.add(field, (int) day.toEpochDay());
        } else if (value instanceof LocalDateTime moment) {
            group.add(field, moment.toEpochSecond(ZoneOffset.UTC) * 1_000_000);
        } else if (value instanceof UUID id) {
            group.add(
                    field,
                    Binary.fromConstantByteArray(ByteBuffer.allocate(16)
                            .putLong(id.getMostSignificantBits())
                            .putLong(id.getLeastSignificantBits())
                            .array()));
        }
    }

    private static Orders.Answer excel(Orders orders, OutputStream out) throws IOException {
        try (Workbook workbook = new Workbook(out, "benchmark", "1.0")) {
            workbook.setCompressionLevel(1);
            Worksheet sheet = workbook.newWorksheet("orders");
            int[] next = {0};
            Consumer<List<? extends @Nullable Object>> write = values -> {
                int row = next[0]++;
                for (int i = 0; i < values.size(); i++) {
                    Object value = values.get(i);
                    if (value instanceof Number number) {
                        sheet.value(row, i, number);
                    } else if (value instanceof Boolean flag) {
                        sheet.value(row, i, flag);
                    } else if (value instanceof TemporalAccessor) {
                        sheet.value(
                                row, i, value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value);
                        sheet.style(row, i).format("yyyy-mm-dd hh:mm:ss").set();
                    } else if (value != null) {
                        sheet.inlineString(row, i, value.toString());
                    }
                }
                try {
                    if (row % 1000 == 0) {
                        sheet.flush();
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
            write.accept(Orders.COLUMNS);
            return orders.generate(write::accept);
        }
    }
}
