package dev.tableload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.ShortRows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest extends WithoutDatabase {
    private static final String FIELDS = "id: int, last_name: text, amount: decimal";
    private static final List<String> CLEAN = List.of("1|Müller|1.5", "2|~|20");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,last_name,amount\r1,Müller,1.5\r\n2,,20",
                "\uFEFFID\tLast Name\tAmount\n1\tMüller\t1.5\n2\t\t20\n",
                "amount|id|LastName\n1.5|1|Müller\n20|2|\n",
                "sep=;\r\nid;last_name;amount\r\n1;Müller;1,5\r\n2;;20\r\n",
                "Report, \"May\n\nid: none;;\nid;last_name;amount;;\n1;Müller;1,5;;\n;;;;\n  \n2;;20;;\n",
                "\"id\",\"last_name\",\"amount\"\n\"1\",\"Müller\",\"1.5\"\n\"\",\"\",\"\"\n\"2\",\"\",\"20\"\n",
                "id , last_name , amount\n 1 , \"Müller\" , 1.5\n2,  ,20\n",
                "id,last_name,amount\n1,Müller,1.5,\n2,,20,\n"
            })
    void aFileAsPeopleSaveItReadsAsTheCleanOne(String text) {
        assertThat(read(csv(FIELDS, text))).isEqualTo(CLEAN);
    }

    private LoadSpec.Builder untyped(String text) {
        return LoadSpec.from(file("in.csv", text));
    }

    @Test
    void aHeaderOfSeveralRowsNeverTakesInARecord() {
        assertThat(read(untyped("id,seen,,,\n,a,b,c,d\n7,x,x,x,x\n8,y,y,y,y\n").headerRows(2)))
                .containsExactly("7|x|x|x|x", "8|y|y|y|y");
        assertThat(read(untyped("A title,,\n\nid,seen,seen\nno,a,b\n7,x,x\n").headerRows(2)))
                .containsExactly("7|x|x");
        assertRefused(
                untyped("who,seen,,,\nname,a,b,c,d\nal,x,x,x,x\nbo,y,y,y,y\n").headerRows(2), "--skip 0", "--skip 1");
        assertRefused(untyped("id,a,b\n7,x,x\n8,y,y\n").headerRows(2), "line 2 may be a record");
    }

    @Test
    void alignedColumnsAreNotTakenForOneField() {
        assertRefused(
                untyped("531 20190101  -9.5 C\n531 20190102  12.0 C\n531 20190103   3.5 C\n"),
                "aligned columns",
                "--widths");
        assertRefused(untyped("531 20190101 7\n531 20190102\n"), "may be a record");
    }

    @Test
    void unixTimesAreReadInTheUnitThatThePatternNames() {
        assertThat(read(csv("at: instant", "at\n1517966773.84\n-1.5\n1517966773840\n1.0000001\nsoon\n")
                        .pattern("at", "epoch_seconds")))
                .containsExactly(
                        "2018-02-07 01:26:13.84Z",
                        "1969-12-31 23:59:58.5Z",
                        "4!out_of_range",
                        "5!inexact",
                        "6!invalid");
        assertThat(read(LoadSpec.from(file("in.jsonl", "{\"at\": 1517966773840}\n"))
                        .pattern("at", "epoch_millis")))
                .containsExactly("2018-02-07 01:26:13.84Z");
        read(csv("at: instant", "at\n1517966773840\n"));
        assertThat(report.examples().get(0).toString()).contains("epoch_millis");
    }

    @Test
    void optionsDescribeWhatCannotBeRecognised() {
        assertThat(read(csv(FIELDS, ",last,\nid,name,amount\n# note, \"\n1,Müller,1.5\n2,-,20\nTotal,,21.5\n")
                        .headerRows(2)
                        .skip(0)
                        .comment("#")
                        .nullMarker("-")
                        .skipFooter(1)
                        .map("amount", "#3")))
                .isEqualTo(CLEAN);
        assertThat(read(csv(FIELDS, "1,Müller,1.5\n2,,20\n").header(false))).isEqualTo(CLEAN);
        assertThat(read(csv(FIELDS, "x,1.5,1,Müller\ny,20,2,\n")
                        .header(false)
                        .fields(List.of("-", "amount", "id", "last_name"))))
                .isEqualTo(CLEAN);
        assertThat(read(csv("v: text, w: text", "v,w\n\"a\\\"b\\\\\",\"c\\d\"\n")
                        .escape('\\')))
                .containsExactly("a\"b\\|c\\d");
        assertThat(read(csv("v: text, w: text", "v,w\n\"a, b \n").quote(null).trim(false)))
                .containsExactly("\"a| b ");
    }

    @Test
    void whatCouldLoseOrShiftARecordIsRefusedOrRejected() {
        assertRefused(csv(FIELDS, "1,Müller,1.5\n2,,20\n"), "may be a record", "--no-header");
        assertRefused(csv(FIELDS, "1,Müller,1.5\n2,,20\n").fields(List.of("id", "last_name", "amount")), "--no-header");
        assertRefused(csv(FIELDS, "1,a\n").header(false), "2 fields and no header", "--fields");
        assertRefused(csv(FIELDS, "'id','last_name'\n1,'a'\n"), "--quote");
        assertRefused(csv(FIELDS, ""), "empty");
        assertThat(read(csv("a: text, b: text", "a,b\n1,2\nSmith, Jo,\na,b\n3,4\n")))
                .containsExactly("1|2", "3!field_count", "4!malformed", "3|4");
        assertThat(read(csv("a: text, b: text", "a,b,\n1,2,\n3,4,5\n6,7\n")))
                .containsExactly("1|2", "3!field_count", "6|7");
    }

    @Test
    void withNoNamesToGoByADoubtfulShapeIsRefused() {
        Function<String, LoadSpec.Builder> bare = text -> LoadSpec.from(file("in.csv", text));
        assertThat(read(bare.apply("Title,,,\n,b,,b\n1,x,2,y\n3,z,4,w\n"))).containsExactly("1|x|2|y", "3|z|4|w");
        assertThat(read(bare.apply("a,b,\n1,2,\n3,4,\n5,6,note\n"))).containsExactly("1|2|~", "3|4|~", "5|6|note");
        assertThat(read(bare.apply("units,n\n2,1\n3,1\n\"2,4\",1\n"))).endsWith("2,4|1");
        assertRefused(bare.apply("some,notes,,here\na,b,c,d\n1,2,3,4\n5,6,7,8\n"), "line 1 or line 2", "--skip 1");
        assertRefused(bare.apply("1%a%b\n2%c%d\n").header(false), "separated by \"%\"", "--delimiter");
        assertRefused(bare.apply("id,'name'\n1,'a'\n"), "--quote");
    }

    @Test
    void shortRowsFollowThePolicy() {
        assertThat(read(csv("a: int, b: int, c: {type: int, default: 3}", "a,b,c\n1,2\n1\n")))
                .containsExactly("1|2|3", "3!field_count");
        assertThat(read(csv("a: int, b: int", "a,b\n1\n").shortRows(ShortRows.PAD)))
                .containsExactly("1|~");
        assertThat(read(csv("a: int, b: {default: x}", "a,b\n1\n").shortRows(ShortRows.REJECT)))
                .containsExactly("2!field_count");
    }

    @Test
    void quotedEmptyIsTextAndUndeclaredMarkersArePointedOut() {
        assertThat(read(csv("id: int, v: text", "id,v\n1,\"\"\n2,\n3,NULL\n4,NULL\n")))
                .containsExactly("1|", "2|~", "3|NULL", "4|NULL");
        assertThat(report.warnings()).singleElement().asString().contains("--null NULL");
    }

    @Test
    void anEncodingIsNeverGuessed() {
        String text = "id,last_name,amount\n1,Müller,1.5\n2,,20\n";
        Function<byte[], LoadSpec.Builder> spec =
                bytes -> LoadSpec.from(file("in.csv", bytes)).schema(schema(FIELDS));
        assertThat(read(spec.apply(text.getBytes(StandardCharsets.UTF_16)))).isEqualTo(CLEAN);
        assertThat(read(spec.apply(text.getBytes(ISO_8859_1)).encoding(ISO_8859_1)))
                .isEqualTo(CLEAN);
        assertRefused(spec.apply(text.getBytes(ISO_8859_1)), "in.csv:2", "--encoding");
        assertRefused(spec.apply(text.getBytes(StandardCharsets.UTF_16LE)), "in.csv:1", "--encoding");
        assertThat(read(spec.apply(text.getBytes(ISO_8859_1)).encoding(StandardCharsets.US_ASCII)))
                .containsExactly("2!encoding", "2|~|20");
    }

    @ParameterizedTest
    @CsvSource({"gz,gz", "bz2,bzip2", "zst,zstd", "zip,"})
    void anArchiveIsStreamedAndATruncatedOneFails(String extension, String compressor) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = compressor == null
                ? new ZipOutputStream(packed)
                : new CompressorStreamFactory().createCompressorOutputStream(compressor, packed)) {
            if (out instanceof ZipOutputStream zip) {
                zip.putNextEntry(new ZipEntry("in.csv"));
            }
            out.write(OnDatabase.lines("id", 100_000, String::valueOf).getBytes(UTF_8));
        }
        assertThat(read(LoadSpec.from(file("in.csv." + extension, packed.toByteArray()))
                        .schema(schema("id: int"))))
                .hasSize(100_000)
                .endsWith("100000");
        assertRefused(
                LoadSpec.from(file("cut.csv." + extension, Arrays.copyOf(packed.toByteArray(), packed.size() - 5)))
                        .schema(schema("id: int")),
                "damaged or cut short");
    }

    @Test
    void fixedWidthCountsCharactersAndShortLinesAreMissingValues() {
        assertThat(read(csv(
                                FIELDS,
                                "Id  xxLast name Amount\n1   😀.Müller       1.5\n\n2" + " ".repeat(19) + "20\n3\n4"
                                        + " ".repeat(22) + "x")
                        .widths(List.of(4, -2, 10, 6))))
                .containsExactly("1|Müller|1.5", "2|~|20", "3|~|~", "6!field_count");
        assertThat(read(csv(FIELDS, "1Müller1.5 junk\n2       20\n")
                        .layout(file("layout.csv", "column,start,length\namount,8,3\nid,1,1\nlast_name,2,6\n"))))
                .isEqualTo(CLEAN);
    }

    @Test
    void jsonKeepsExactNumbersNestedValuesAndLateKeys() {
        String lines =
                "{\"id\": 1, \"amount\": 0.10000000000000000001, \"doc\": {\"a\": [1]}, \"tags\": [\"x,y\", null], \"at\": {\"city\": \"Ulm\"}}\n{\"id\": 2, \"id\": 3}\n{\"id\":\n[1]\n"
                        + "{\"ID\": 4, \"doc\": \"s\"}\n".repeat(3000) + "{\"id\": 5, \"last_name\": \"\"}\n";
        assertThat(read(LoadSpec.from(file("in.jsonl", lines))
                        .schema(schema(FIELDS + ", doc: json, tags: 'text[]', city: {from: /at/city}"))))
                .startsWith(
                        "1|~|0.10000000000000000001|{\"a\": [1]}|{\"x,y\",NULL}|Ulm",
                        "2!malformed",
                        "3!malformed",
                        "4!malformed",
                        "4|~|~|\"s\"|~|~")
                .endsWith("5||~|~|~|~");
        assertRefused(
                LoadSpec.from(file("late.jsonl", "{\"id\": 1}\n".repeat(3000) + "{\"amuont\": 1}\n"))
                        .schema(schema(FIELDS)),
                "did you mean \"amount\"");
    }

    @Test
    void aJsonArrayIsStreamedFromWhereverItIs() {
        String array =
                "[\n {\"id\": 1, \"last_name\": \"M\\u00fcller\",\n  \"amount\": 1.5},\n 7, {\"id\": 2, \"last_name\": null, \"amount\": 2e1}\n]";
        assertThat(read(LoadSpec.from(file("in.json", array)).schema(schema(FIELDS))))
                .containsExactly(CLEAN.get(0), "4!malformed", CLEAN.get(1));
        assertThat(read(LoadSpec.from(file("in.jsonl", array)).schema(schema(FIELDS))))
                .hasSize(3);
        Path wrapped = file("wrapped.json", "{\"note\": \"]\", \"rows\": " + array + ", \"more\": [1]}");
        assertRefused(LoadSpec.from(wrapped), "--records /rows");
        assertThat(read(LoadSpec.from(wrapped).records("/rows").schema(schema(FIELDS))))
                .hasSize(3);
        assertRefused(
                LoadSpec.from(file("cut.json", array.replace("]", ""))).schema(schema(FIELDS)), "closing bracket");
    }

    @Test
    void limitsAreRefusedButAStrayQuoteIsNotTakenForAHugeValue() {
        String filler = ("2," + "x".repeat(1000) + "\n").repeat(17_000);
        assertThat(read(csv("id: int, v: text", "id,v\n1,\"open\n" + filler)))
                .hasSize(17_001)
                .startsWith("2!malformed");
        assertRefused(csv("id: int, v: text", "id,v\n1,\"open\n" + filler + "\"\n"), "in.csv:2", "limit of 16 MiB");
        assertRefused(csv("id: int", "id" + ",x".repeat(5000) + "\n1\n"), "limit of 5,000 fields");
        assertThat(read(LoadSpec.from(file(
                                "deep.jsonl", "{\"doc\": 1}\n{\"doc\": " + "[".repeat(501) + "]".repeat(501) + "}\n"))
                        .schema(schema("doc: json"))))
                .containsExactly("1", "2!malformed");
        assertThat(report.examples().get(0).problem().message()).contains("500");
    }
}
