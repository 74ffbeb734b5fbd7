package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.ColumnChanges;
import dev.tableload.spec.LoadSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What other programs write reads like a clean file. */
class ExportsTest extends WithoutDatabase {
    private static final String TEXTS = "a: {type: text}, b: {type: text}";

    private LoadSpec.Builder named(String name, String text) {
        return LoadSpec.from(file(name, text)).schema(schema("id: {type: int}, v: {type: text}"));
    }

    private LoadSpec.Builder inferred(String text) {
        return LoadSpec.from(file("in.csv", text));
    }

    private List<String> types(LoadSpec.Builder spec) {
        return Schemas.infer(spec.build(), doubt -> {}).entities().get(0).fields().stream()
                .map(field -> field.name() + " " + field.type())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"~|~", "@@@", "¦", "，", " | ", "\t\t", "::"})
    void aSeparatorMayHaveSeveralCharactersOfAnyScript(String mark) {
        // Long enough for separators to fall on the edges of the reader's buffer.
        String text = "a#b\n" + "x|y#\"p#q\"\n\"\"\"\"#\n".repeat(20_000);
        assertThat(read(csv(TEXTS, text.replace("#", mark)).delimiter(mark)))
                .hasSize(40_000)
                .containsOnly("x|y|p" + mark + "q", "\"|~");
    }

    @Test
    void anUnusualSeparatorIsRecognisedByTheColumnsNames() {
        for (String mark : List.of("~|~", "||", "¦", "@@@")) {
            assertThat(read(csv(TEXTS, "a#b\n1#2\n#3\n".replace("#", mark))))
                    .as(mark)
                    .containsExactly("1|2", "~|3");
        }
        assertThat(read(csv("a: {type: int}, b: {type: int}", "1|-5\n2|-7\n").header(false)))
                .containsExactly("1|-5", "2|-7");
    }

    @Test
    void whatToolsAddIsNotData() {
        assertThat(
                        read(
                                csv(
                                        TEXTS,
                                        "a,b\r\n--,----\r\n=\"007\",\"=\"\"08\"\"\"\r\n-,-\r\n=1+1,=\"x\"&y\r\n\r\n(3 Zeilen betroffen)\r\n")))
                .containsExactly("007|08", "-|-", "=1+1|=\"x\"&y");
        assertThat(read(csv(TEXTS, "a,b\n-,-\n"))).containsExactly("-|-");
        assertThat(read(csv(TEXTS, "a,b\nFirst,Second\nx,y\n").headerRows(2))).containsExactly("x|y");
        assertRefused(csv(TEXTS, "a,b\n1,2\n3,4\n").headerRows(2), "line 2 may be a record");
        assertThat(read(csv(TEXTS, "a|b\nx|y|\n"))).containsExactly("x|y");
    }

    @Test
    void markersAreMissingOnlyWhereTheFileShowsThat() {
        String fields = "v: {type: text}, n: {type: int}";
        assertThat(read(csv(fields, "v,n\nNULL,1\n\\N,2\n\"\\N\",3\n"))).containsExactly("NULL|1", "~|2", "\\N|3");
        assertThat(read(csv(fields, "v,n\nNULL,1\n\"NULL\",2\n" + "x,3\n".repeat(30_000) + "NA,NULL\n")))
                .startsWith("~|1", "NULL|2")
                .endsWith("NA|~");
        assertThat(report.changes()).extracting(ColumnChanges::markers).containsExactly(1L, 1L);
        assertThat(read(csv(fields, "v,n\n\"NA\",\"NA\"\n").nullMarker("NA"))).containsExactly("~|~");
        assertRefused(csv(TEXTS, "a,b\nx\\ny,\\N\n"), "--format pgcopy");
        assertThat(read(csv(TEXTS, "a,b\nC:\\new,\\N\n").format("csv"))).containsExactly("C:\\new|~");
    }

    @Test
    void anAmountLosesOnlyItsColumnsOwnCurrency() {
        assertThat(read(csv(
                        "n: {type: 'decimal(9,2)'}, m: {type: int}",
                        "n;m\n$3;(1)\n1.204,10\u00A0€;-$2\n(€0,01);$-3\n5\u2007000 €;50¢\n-€1-;1\n7;\u00A08\n")))
                .containsExactly("2!invalid", "1204.10|-2", "-0.01|-3", "5!invalid", "6!invalid", "7.00|8");
        assertThat(report.notes()).singleElement().asString().contains("n is in €", "m is in $", "decimal comma");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fr | jeudi 1er févr. 2024  | 2024-02-01
            fr | 15 AOUT 2024          | 2024-08-15
            de | Mo., 4. März 2024     | 2024-03-04
            de | Di., 4. März 2024     | 2!invalid
            es | mar, 5 de mar de 2024 | 2024-03-05
            ru | 3 февраля 2024 г.     | 2024-02-03
            en | Sat, 3 Feb 2024       | 2024-02-03
            en | 3 févr. 2024          | 2!invalid
            en | 2020-W53-5            | 2021-01-01
            en | 2019W011              | 2018-12-31
            en | 2021-W53-1            | 2!invalid
            """)
    void datesHaveNamesAndWeeks(String language, String text, String date) {
        assertThat(read(csv("d: {type: date}", "d\n\"" + text + "\"\n").locale(new Locale(language))))
                .containsExactly(date);
    }

    @Test
    void patternsSpellWeeksAndBooleans() {
        assertThat(read(csv(
                                "d: {type: date}, ok: {type: boolean}",
                                "d,ok\n2021/01,wahr\n2020/53,FALSCH\n2020/01,true\n")
                        .pattern("d", "YYYY/ww")
                        .pattern("ok", "WAHR;FALSCH")))
                .containsExactly("2021-01-04|true", "2020-12-28|false", "4!invalid");
    }

    @Test
    void newColumnsTakeMarkersAndAmountsAndAreElseText() {
        String text =
                "n,d,country,paid,mixed,area,stray\nNA,N/A,NA,$1.50,$1,(030),1\n2,2024-01-31,DE,($2),€2,(089),2\n3,NULL,NO,,$3,(040),lots\n#N/A,,FR,$4,$4,(069),4\n";
        assertThat(types(inferred(text)))
                .containsExactly(
                        "n int",
                        "d date",
                        "country text",
                        "paid decimal(18,2)",
                        "mixed text",
                        "area text",
                        "stray text");
        assertThat(read(inferred(text))).startsWith("~|~|NA|1.50|$1|(030)|1", "2|2024-01-31|DE|-2.00|€2|(089)|2");
        assertThat(report.warnings())
                .anyMatch(warning -> warning.contains("stray is text; it would be int, but for \"lots\" on line 4"));
    }

    @Test
    void withoutNamesTheHeaderIsThatOfTheMainTable() {
        String table = "day,amount,text\n" + "2024-01-31,5,x\n".repeat(8);
        for (String above : List.of(
                "Account,12345\nOwner,Ann\n\n",
                "Account,12345\nOwner,Ann\n",
                "Account,Owner,Balance\n12345,Ann,7\n\n",
                "Statement,,\n")) {
            assertThat(types(inferred(above + table))).as(above).containsExactly("day date", "amount int", "text text");
        }
        assertThat(types(inferred("a,,,,e\n" + "x,1,2,3,y\n".repeat(3))))
                .hasSize(5)
                .startsWith("a text")
                .endsWith("e text");
        assertThat(read(inferred(table + "n/a,unknown,y\n" + "2024-01-31,5,x\n")))
                .hasSize(10);
        assertRefused(inferred("name,\nAnn,Oslo\nBob,Rome\n"), "could be line 1 or line 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\n \"id\": 1,\n \"v\": \"a\"\n}\n{\n \"id\": 2\n}",
                "{\"id\":1,\"v\":\"a\"}{\"id\":2}",
                "\u001E{\"id\":1,\"v\":\"a\"}\n\u001E{\"id\":2}\n",
                "[{\"id\":1,\"v\":\"a\"}]\n[{\"id\":2}]",
                "[[\"v\",\"id\"],[\"a\",1],[null,2]]",
                "[\"id\",\"v\"]\n[1,\"a\"]\n[2,null]\n"
            })
    void jsonHasManyLayouts(String text) {
        assertThat(read(named("in.json", text))).containsExactly("1|a", "2|~");
        assertThat(read(named("in.jsonl", text))).containsExactly("1|a", "2|~");
    }

    @Test
    void aPathIsFollowedInEveryDocument() {
        String pages = "{\"x\":{\"data\":[9]},\"s\":\"data\",\"data\":[{\"id\":1}],\"y\":[]}\n{\"data\":{\"id\":2}}\n";
        assertThat(read(named("in.jsonl", pages).records("/data"))).containsExactly("1", "2");
        assertRefused(
                named("in.jsonl", pages + "{\"error\":\"busy\"}").records("/data"),
                "in.jsonl:3",
                "no array or object at /data");
        assertThat(read(named("in.json", "[0,{\"a/b\":[{\"id\":3}]}]").records("/1/a~1b")))
                .containsExactly("3");
        assertThat(read(named("in.json", "{\n\"id\": 4, \"v\": [{}]}"))).containsExactly("4|[{}]");
        assertRefused(named("in.json", "{\"id\":1}{\"id\":"), "ends inside this record");
    }

    @Test
    void xmlRecordsAreTheirAttributesAndElements() {
        assertThat(read(named(
                                "in.xml",
                                "<f xmlns='u'><i id='1'><v>a &amp; <![CDATA[<b>]]></v></i><i><id>\n2\n</id><v>x</v><v>y</v></i><i id='3'/></f>")
                        .map("id", "@id")
                        .ignore("id")))
                .startsWith("1|[\"a & <b>\"]")
                .endsWith("3|~");
        String feed =
                "<rss><channel><title>t</title><item><id>1</id><v>a</v></item><item><id>2</id><v/></item></channel></rss>";
        assertRefused(named("in.xml", feed), "--records /rss/channel/item");
        assertThat(read(named("in.xml", feed).records("/channel/item"))).containsExactly("1|a", "2|~");
        assertThat(read(named("in.xml", "<r><row><field name='id'>1</field><field name='v'>a</field></row><row/></r>")))
                .containsExactly("1|a", "~|~");
        assertRefused(named("in.xml", "<f><i id='1'/><i id="), "not valid XML");
    }

    @Test
    void repeatedXmlElementsHaveOneShapeAndStayTogether() {
        assertThat(read(named("in.xml", "<f><i><id>1</id><v>c</v></i><i><id>2</id><v>a</v><v>b</v></i></f>")))
                .containsExactly("1|[\"c\"]", "2|[\"a\",\"b\"]");
        assertThat(read(named(
                        "in.xml",
                        "<f><i><id>1</id><v><s>c</s></v></i><i><id>2</id><v><s>a</s></v><v><q>3</q></v></i></f>")))
                .containsExactly("1|[{\"s\":\"c\"}]", "2|[{\"s\":\"a\"},{\"q\":\"3\"}]");
        assertThat(read(named("in.xml", "<f><i><id>1</id><v>a <b>big</b> one</v></i></f>")))
                .containsExactly("1|a big one");
        assertThat(read(named("in.xml", "<f><i><id>1</id></i></f>").records("/f/i")))
                .containsExactly("1");
    }

    @Test
    void recordsAreNotSkippedAsATitle() {
        String joined = "id,n,v\n1,a,1\n2,b,2\nid,n,v,w\n3,c,3,4\n";
        assertRefused(csv("id: {type: int}, n: {type: text}, v: {type: int}, w: {type: int}", joined), "--skip 0");
        for (String text : List.of(joined, "Name,,\nAnn,Lee,Paris\nBob,Ray,Rome\n")) {
            assertThatThrownBy(() -> types(inferred(text))).hasMessageContaining("--skip 0");
        }
        assertThat(types(inferred("a||c\n1||3\n4|5|6\n7||9\n"))).hasSize(3);
        assertThatThrownBy(() -> types(inferred("id name\n-- ----\n 1 Ann Lee\n")))
                .hasMessageContaining("--widths");
    }

    @Test
    void xmlReadsNoOtherFile() {
        String secret = file("secret.txt", "secret").toUri().toString();
        assertRefused(
                named("in.xml", "<!DOCTYPE f [<!ENTITY x SYSTEM '" + secret + "'>]><f><i id='1'><v>&x;</v></i></f>"),
                "entities are not read");
        assertRefused(
                named("in.xml", "<!DOCTYPE f SYSTEM '" + secret + "'><f><i id='1'><v>&x;</v></i></f>"),
                "entities are not read");
    }

    private byte[] packed(String compressor, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(compressor, bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void packedFilesMayBePaddedButNotCutShort() throws IOException {
        byte[] both = ArrayUtils.addAll(packed("gz", "a\n1\n"), packed("gz", "2\n"));
        assertThat(read(LoadSpec.from(file("in.csv.gz", Arrays.copyOf(both, 512)))))
                .containsExactly("1", "2");
        assertRefused(LoadSpec.from(file("in.csv.gz", Arrays.copyOf(both, both.length - 18))), "cut short");
        assertThat(read(LoadSpec.from(file("in.csv.xz", packed("xz", "a\n1\n")))))
                .containsExactly("1");
    }

    @Test
    void aGlobChoosesAnArchivesMembers() throws IOException {
        try (ZipOutputStream zip =
                new ZipOutputStream(Files.newOutputStream(folder.resolve("feed_1.zip")), Charset.forName("IBM437"))) {
            for (String name : List.of("x/müller.csv", "other.txt")) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(("a\n" + name + "\n").getBytes(UTF_8));
            }
        }
        assertThat(read(LoadSpec.from(folder.resolve("feed_*.zip!mü*.csv")))).containsExactly("x/müller.csv");
        assertRefused(LoadSpec.from(folder.resolve("feed_1.zip!y/*")), "no file that matches y/*", "other.txt");
        try (FileSystem archive =
                FileSystems.newFileSystem(folder.resolve("feed_1.zip"), Map.of("encoding", "IBM437"))) {
            assertThat(read(LoadSpec.from(archive.getPath("/x/*.csv")))).containsExactly("x/müller.csv");
        }
    }
}
