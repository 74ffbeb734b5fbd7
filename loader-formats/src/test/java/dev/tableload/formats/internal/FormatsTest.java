package dev.tableload.formats.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.tableload.Loader;
import dev.tableload.report.RejectQuery;
import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.LoadSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.xerial.snappy.Snappy;

class FormatsTest {
    @TempDir
    Path folder;

    private static List<String> read(LoadSpec.Builder spec) {
        List<String> records = new ArrayList<>();
        Loader.read(
                spec.build(),
                row -> records.add(row.names().stream()
                        .map(name -> Objects.toString(row.getText(name), "~"))
                        .collect(joining("|"))),
                reject -> records.add(reject.line() + "!" + reject.problem()));
        return records;
    }

    /** Written by hand, because libraries will not write error cells, 1904 dates or uncomputed formulas. */
    private Path workbook(boolean from1904, String... sheets) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        String types = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
        String relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        Function<IntFunction<String>, String> each =
                part -> IntStream.range(0, sheets.length).mapToObj(part).collect(joining());
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='" + types
                        + "sheet.main+xml'/><Override PartName='/xl/styles.xml' ContentType='" + types
                        + "styles+xml'/></Types>");
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns:r='" + relations + "'><workbookPr date1904='" + from1904 + "'/><sheets>"
                        + each.apply(i -> "<sheet name='S" + i + "' sheetId='" + (i + 1) + "' r:id='r" + i + "'/>")
                        + "</sheets></workbook>");
        parts.put(
                "xl/_rels/workbook.xml.rels",
                "<Relationships>"
                        + each.apply(i -> "<Relationship Id='r" + i + "' Type='" + relations + "/worksheet' Target='s"
                                + i + ".xml'/>")
                        + "</Relationships>");
        parts.put(
                "xl/styles.xml",
                "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='00000'/><numFmt numFmtId='165' formatCode='[Red]0.0 \"days\"'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></styleSheet>");
        for (int i = 0; i < sheets.length; i++) {
            parts.put("xl/s" + i + ".xml", "<worksheet><sheetData>" + sheets[i] + "</sheetData></worksheet>");
        }
        Path file = folder.resolve("book.xlsx");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return file;
    }

    private static String row(int number, String... cells) {
        return "<row r='" + number + "'>"
                + Arrays.stream(cells)
                        .map(cell -> cell.startsWith("<") ? cell : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>")
                        .collect(joining())
                + "</row>";
    }

    private static String number(String value, int style) {
        return "<c s='" + style + "'><v>" + value + "</v></c>";
    }

    private static SchemaDef fields(String... namesAndTypes) {
        EntityDef.Builder entity = EntityDef.named("t");
        Arrays.stream(namesAndTypes)
                .map(field -> field.split(" ", 2))
                .forEach(field -> entity.field(FieldDef.named(field[0]).type(DataType.parse(field[1]))));
        return SchemaDef.of(entity.build());
    }

    @Test
    void cellsKeepTheirTypesAndAnErrorIsAReject() throws IOException {
        Path file = workbook(
                false,
                row(1, "Stock list")
                        + row(3, "Amount", "Seen", "Zip")
                        + row(
                                4,
                                "<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>",
                                number("45322.499999999", 1),
                                number("417", 2))
                        + row(5, number("1.234", 3), number("59", 1))
                        + row(6, "12,5")
                        + row(7)
                        + row(8, "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>")
                        + row(9, "<c><f>A1</f></c>"),
                "");
        assertThat(read(LoadSpec.from(file).schema(fields("amount decimal", "seen datetime", "zip text"))))
                .containsExactly(
                        "0.3|2024-01-31 12:00:00|00417",
                        "1.234|1900-02-28 00:00:00|~",
                        "12.5|~|~",
                        "8!amount: \"#DIV/0!\" is an error in the source, not a value",
                        "9!amount: \"=A1\" is an error in the source, not a value");
    }

    @Test
    void severalFilledSheetsNeedAChoiceAndDatesMayCountFrom1904() throws IOException {
        Path file = workbook(true, row(1, "a") + row(2, "x"), row(1, "d") + row(2, number("366", 1)));
        assertThatThrownBy(() -> read(LoadSpec.from(file))).hasMessageContainingAll("\"S0\", \"S1\"", "--sheet");
        assertThat(read(LoadSpec.from(file).sheet("s1"))).containsExactly("1905-01-01");
    }

    @Test
    void aWorkbooksRejectIsFixedAndReplayedLikeAnyOther() throws IOException {
        Path file = workbook(
                false, row(1, "n", "v") + row(2, "1,5", "a") + row(3, number("1.234", 0), "<c t='e'><v>#N/A</v></c>"));
        try (Loader loader = Loader.connect("jdbc:h2:mem:formats")) {
            loader.load(LoadSpec.from(file)
                    .schema(fields("n decimal", "v text"))
                    .create(true)
                    .build());
            assertThat(loader.replay(RejectQuery.all()).get(0).counts().rejected())
                    .isEqualTo(1);
            loader.ledger().fix(RejectQuery.all(), Map.of("v", "b"));
            loader.replay(RejectQuery.all());
            List<List<String>> rows = new ArrayList<>();
            loader.query("SELECT * FROM t ORDER BY v", names -> {}, rows::add);
            assertThat(rows).containsExactly(List.of("1.5", "a"), List.of("1.234", "b"));
        }
    }

    @Test
    void aWorkbookThatUnpacksPastTheLimitIsRefusedUnread() throws IOException {
        Path file = workbook(false, row(1, "a"));
        ByteBuffer zip = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        // Each entry of the central directory is made to declare 1.5 GiB.
        IntStream.range(0, zip.limit() - 28)
                .filter(at -> zip.getInt(at) == 0x02014B50)
                .forEach(at -> zip.putInt(at + 24, 3 << 29));
        assertThatThrownBy(() -> read(LoadSpec.from(Files.write(file, zip.array()))))
                .hasMessageContaining("limit of 4 GiB");
    }

    @ParameterizedTest
    @EnumSource(
            value = CompressionCodecName.class,
            names = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4_RAW"})
    void parquetsLogicalTypesKeepTheirValues(CompressionCodecName codec) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("""
    message m { optional int32 price (DECIMAL(5,2)); optional fixed_len_byte_array(2) debt (DECIMAL(4,1)); optional int32 u32 (INTEGER(32,false));
      optional int64 u64 (INTEGER(64,false)); optional int64 millis (TIMESTAMP(MILLIS,true)); optional int64 micros (TIMESTAMP(MICROS,false));
      optional int64 nanos (TIMESTAMP(NANOS,false)); optional int96 legacy; optional int32 day (DATE); optional fixed_len_byte_array(16) tag (UUID);
      optional group words (LIST) { repeated group list { optional binary element (STRING); } } optional group place { required double x; } }""");
        Group full = new SimpleGroup(schema)
                .append("price", -5)
                .append("debt", Binary.fromConstantByteArray(new byte[] {-1, 0}))
                .append("u32", -1)
                .append("u64", -1L)
                .append("millis", -1L)
                .append("micros", 1L)
                .append("nanos", 2000L)
                .append("legacy", new NanoTime(2_440_589, 1000))
                .append("day", 1)
                .append("tag", Binary.fromConstantByteArray(HexFormat.of().parseHex("0123456789abcdef".repeat(2))));
        Group words = full.addGroup("words");
        words.addGroup("list").append("element", "a\"b");
        words.addGroup("list");
        full.addGroup("place").append("x", 1.5);
        Path file = folder.resolve("in.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withCodecFactory(new Packing())
                .withCompressionCodec(codec)
                .build()) {
            for (Group group : List.of(full, new SimpleGroup(schema), new SimpleGroup(schema).append("nanos", 1L))) {
                writer.write(group);
            }
        }
        assertThat(read(LoadSpec.from(file).decimal(',')))
                .satisfiesExactly(
                        row -> assertThat(row)
                                .isEqualTo(
                                        "-0.05|-25.6|4294967295|18446744073709551615|1969-12-31 23:59:59.999Z|1970-01-01 00:00:00.000001|1970-01-01 00:00:00.000002|"
                                                + "1970-01-02 00:00:00.000001Z|1970-01-02|01234567-89ab-cdef-0123-456789abcdef|{\"a\\\"b\",NULL}|{\"x\":1.5}"),
                        row -> assertThat(row).isEqualTo("~" + "|~".repeat(11)),
                        row -> assertThat(row).startsWith("3!nanos:").contains("--round"));
        assertThatThrownBy(() -> read(LoadSpec.from(Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 200)))))
                .hasMessageContaining("damaged");
    }

    @Test
    void aWorkbooksLongIdsStayAndWhatItLacksIsNotNull() throws IOException {
        Path file = workbook(
                false,
                row(1, "n")
                        + row(2, number("1234567890123457", 0))
                        + row(3, number("9.9999999999999992E+22", 0))
                        + row(4, number("12345678901234.561", 0))
                        + row(5, "<c><f>A2</f><v/></c>"));
        assertThat(read(LoadSpec.from(file).schema(fields("n decimal"))))
                .containsExactly(
                        "1234567890123457",
                        "100000000000000000000000",
                        "12345678901234.56",
                        "5!n: \"=A2\" is an error in the source, not a value");
    }

    @Test
    void aDamagedWorkbookAndAHugeCellAreRefused() throws IOException {
        Path file = workbook(false, row(1, "v") + row(2, "a".repeat(17 << 20)));
        assertThatThrownBy(() -> read(LoadSpec.from(file))).hasMessageContaining("limit of 16 MiB");
        byte[] bytes = Files.readAllBytes(workbook(false, row(1, "v") + row(2, "a")));
        // The checksum of the last entry, in the archive's directory.
        bytes[new String(bytes, ISO_8859_1).lastIndexOf("PK\1\2") + 16] ^= 1;
        assertThatThrownBy(() -> read(LoadSpec.from(Files.write(file, bytes)))).hasMessageContaining("checksum");
    }

    private Path parquet(String fields, java.util.function.Consumer<Group> fill) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
        Path file = Files.createTempDirectory(folder, "").resolve("in.parquet");
        try (var writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withCodecFactory(new Packing())
                .build()) {
            Group group = new SimpleGroup(schema);
            fill.accept(group);
            writer.write(group);
        }
        return file;
    }

    @Test
    void aFloatIsItsOwnValueAndNotItsShortestText() throws IOException {
        Path file = parquet(
                "required float a; required float b; required float c; required double d;",
                row -> row.append("a", 0x1p40f)
                        .append("b", 0.1f)
                        .append("c", 19.99f)
                        .append("d", 0x1p60));
        assertThat(read(LoadSpec.from(file).schema(fields("a long", "b double", "c decimal(5,2)", "d long"))))
                .containsExactly("1099511627776|0.10000000149011612|19.99|1152921504606846976");
    }

    @Test
    void aMapWithARepeatedKeyAndAVariantAreRejected() throws IOException {
        Path map = parquet(
                "required group m (MAP) { repeated group key_value { required binary key (STRING); required int32 value; } }",
                row -> {
                    Group entries = row.addGroup("m");
                    entries.addGroup("key_value").append("key", "a").append("value", 1);
                    entries.addGroup("key_value").append("key", "a").append("value", 2);
                });
        assertThat(read(LoadSpec.from(map)))
                .singleElement()
                .asString()
                .startsWith("1!m:")
                .contains("repeated key: [[a, 1], [a, 2]]");
        Path variant = parquet(
                "required group v (VARIANT(1)) { required binary metadata; required binary value; }",
                row -> row.addGroup("v").append("metadata", "\1\0\0").append("value", "\4"));
        assertThat(read(LoadSpec.from(variant)))
                .singleElement()
                .asString()
                .startsWith("1!v:")
                .contains("VARIANT");
    }

    private static final class Packing implements CompressionCodecFactory {
        @Override
        public BytesInputCompressor getCompressor(CompressionCodecName codec) {
            return new BytesInputCompressor() {
                @Override
                public BytesInput compress(BytesInput page) throws IOException {
                    ByteArrayOutputStream packed = new ByteArrayOutputStream();
                    try (OutputStream out = codec == CompressionCodecName.GZIP
                            ? new GZIPOutputStream(packed)
                            : codec == CompressionCodecName.LZ4_RAW
                                    ? new BlockLZ4CompressorOutputStream(packed)
                                    : packed) {
                        out.write(page.toInputStream().readAllBytes());
                    }
                    byte[] bytes = packed.toByteArray();
                    return BytesInput.from(
                            codec == CompressionCodecName.SNAPPY
                                    ? Snappy.compress(bytes)
                                    : codec == CompressionCodecName.ZSTD ? Zstd.compress(bytes) : bytes);
                }

                @Override
                public CompressionCodecName getCodecName() {
                    return codec;
                }

                @Override
                public void release() {}
            };
        }

        @Override
        public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void release() {}
    }

    @Test
    void isoDatesReadingAidsAndCodesAreWhatTheirAuthorSaw() throws IOException {
        Path file = workbook(
                true,
                row(1, "v")
                        + row(2, "<c t='d'><v>2024-01-02T00:00:00.000Z</v></c>")
                        + row(3, number("0", 1))
                        + row(
                                4,
                                "<c t='inlineStr'><is><r><t>東</t></r><r><t>京</t></r><rPh sb='0' eb='2'><t>トウキョウ</t></rPh></is></c>"));
        assertThat(read(LoadSpec.from(file).schema(fields("v text"))))
                .containsExactly("2024-01-02", "1904-01-01", "東京");
        Map.of(
                        "00000\\-0000",
                        "00123-4567",
                        "000\\-00\\-0000",
                        "001-23-4567",
                        "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####",
                        "123-4567",
                        "000",
                        "1234567")
                .forEach((code, shown) -> assertThat(CellFormat.of(164, code))
                        .matches(format -> format.kind() == CellFormat.Kind.CODE)
                        .extracting(format -> format.fill("1234567"))
                        .isEqualTo(shown));
        assertThat(Stream.of("# ##0", "#,##0;-#,##0", "0.00", "0", "# ?/?")
                        .map(code -> CellFormat.of(164, code).kind()))
                .containsOnly(CellFormat.Kind.NUMBER);
    }

    @Test
    void anOldWorkbookReadsLikeANewOne() throws IOException {
        Path file = folder.resolve("old.xls");
        try (HSSFWorkbook book = new HSSFWorkbook();
                OutputStream out = Files.newOutputStream(file)) {
            book.createSheet("empty");
            var sheet = book.createSheet("data");
            List.of("n", "d", "v")
                    .forEach(name -> (sheet.getRow(1) == null ? sheet.createRow(1) : sheet.getRow(1))
                            .createCell("ndv".indexOf(name))
                            .setCellValue(name));
            var first = sheet.createRow(2);
            first.createCell(0).setCellValue(0.1 + 0.2);
            first.createCell(1).setCellValue(LocalDate.of(2024, 1, 31));
            first.getCell(1).setCellStyle(book.createCellStyle());
            first.getCell(1).getCellStyle().setDataFormat((short) 14);
            first.createCell(2).setCellFormula("\"a\"&\"b\"");
            sheet.createRow(4).createCell(2).setCellFormula("1/0");
            sheet.createRow(5).createCell(2).setCellValue(true);
            book.getCreationHelper().createFormulaEvaluator().evaluateAll();
            book.write(out);
        }
        assertThat(read(LoadSpec.from(file).schema(fields("n decimal", "d date", "v text"))))
                .containsExactly(
                        "0.3|2024-01-31|ab", "5!v: \"#DIV/0!\" is an error in the source, not a value", "~|~|true");
    }
}
