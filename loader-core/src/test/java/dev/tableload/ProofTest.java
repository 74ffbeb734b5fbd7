package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Jimfs;
import dev.tableload.spec.LoadSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A spelling or a shape is never guessed from too little. */
class ProofTest extends WithoutDatabase {
    @Test
    void aFewProofsDoNotDecideForManyValues() {
        assertRefused(
                csv("n: int", "n\n" + "\"1,000\"\n".repeat(3000) + "\"1,00\"\n"),
                "3,000 values",
                "\"1,00\" in n on line 3002",
                "--decimal");
        assertRefused(csv("n: decimal, v: int", "n;v\n" + "1.000;1\n".repeat(101) + "1.00;1\n"), "--decimal");
        assertRefused(csv("d: date", "d\n" + "01/02/2024\n".repeat(101) + "13/02/2024\n"), "--date-order");
        assertThat(read(csv("d: date", "d\n" + "01/02/2024\n".repeat(100) + "13/02/2024\n")))
                .startsWith("2024-02-01");
        assertThat(read(csv("n: decimal", "n\n" + "1.000\n".repeat(3000) + "1.5\n")))
                .startsWith("1.000");
    }

    @Test
    void onlyAValueThatItsColumnCouldHoldIsProof() {
        for (String date : List.of("31/11/2024", "29/02/2023", "13/01/2024 25:00", "13/01/24", "13/01/2024 10:00")) {
            assertRefused(csv("d: date", "d\n02/01/2024\n" + date + "\n"), "in.csv:2", "--date-order");
        }
        assertThat(read(csv("n: 'decimal(7,3)'", "n\n\"1,250\"\n\"1,23456\"\n")))
                .containsExactly("1250.000", "3!inexact");
        assertThat(read(csv("n: decimal", "n\n\"1,250\"\n\"-99,9\"\n").nullMarker("-99,9")))
                .containsExactly("1250", "~");
    }

    @Test
    void anUnprovenCommaStopsUnlessCommasSeparateOrOneReadingCannotBeHeld() {
        assertRefused(csv("v: text, n: decimal", "v|n\na|1.250\nb|123,000\n"), "in.csv:3: n: \"123,000\"", "--decimal");
        assertRefused(LoadSpec.from(file("in.jsonl", "{\"n\":\"7,250\"}\n")).schema(schema("n: decimal")), "--decimal");
        assertRefused(LoadSpec.from(file("in.csv", "v\tn\na\t7,250\n")), "--decimal");
        assertThat(read(csv("v: text, n: int", "v|n\na|7,250\n"))).containsExactly("a|7250");
        assertThat(read(csv("v: text, n: decimal", "v,n\na,\"7,250\"\n"))).containsExactly("a|7250");
        assertThat(read(csv("v: text, n: decimal", "v|n\na|7,250\n").decimal(',')))
                .containsExactly("a|7.250");
    }

    @Test
    void twoStrayQuotesDoNotSwallowTheRowsBetweenThem() {
        String fields = "id: int, title: text, year: int";
        for (String mark : List.of("\t", "|")) {
            String text = "id,title,year\n1,\"Home,1990\n2,Plain,1991\n3,The 12\",1992\n".replace(",", mark);
            assertRefused(csv(fields, text), "in.csv:2", "line 4", "--quote none");
            assertThat(read(csv(fields, text).quote(null)))
                    .containsExactly("1|\"Home|1990", "2|Plain|1991", "3|The 12\"|1992");
            assertThat(read(csv(fields, text).quote('"'))).hasSize(1);
            assertThat(read(csv(fields, "id,title,year\n1,\"two\nlines\",1990\n".replace(",", mark))))
                    .containsExactly("1|two\nlines|1990");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2020-11-01 01:30 PDT, UTC, 2020-11-01 08:30:00Z",
        "2020-11-01 01:30 PST, UTC, 2020-11-01 09:30:00Z",
        "2020-07-02 10:00 est, UTC, 2020-07-02 15:00:00Z",
        "2020-07-02 10:00 CST, Europe/Paris, 2020-07-02 16:00:00Z",
        "2020-07-02 10:00 CST, Asia/Shanghai, 2020-07-02 02:00:00Z",
        "2020-07-02 10:00 BST, Europe/London, 2020-07-02 09:00:00Z",
        "2020-07-02 10:00 BST, UTC, 2!invalid",
        "2020-07-02 10:00 IST, UTC, 2!invalid",
        "2020-07-02 10:00 IST, Asia/Kolkata, 2020-07-02 04:30:00Z",
        "2020-07-02 10:00 CET, UTC, 2020-07-02 09:00:00Z",
        "2020-01-02 10:00 CEST, UTC, 2020-01-02 08:00:00Z",
        "2020-01-02 10:00 JST, UTC, 2020-01-02 01:00:00Z",
        "2020-07-02 10:00 AEST, UTC, 2020-07-02 00:00:00Z",
        "2012-07-02 10:00 MSK, UTC, 2012-07-02 06:00:00Z",
        "2020-07-02 10:00 GMT, Europe/London, 2020-07-02 10:00:00Z",
        "2020-07-02 10:00 GMT+02:00, UTC, 2020-07-02 08:00:00Z",
        "2020-07-02 10:00 Europe/London, UTC, 2020-07-02 09:00:00Z"
    })
    void aZoneAbbreviationIsAnOffset(String text, String zone, String expected) {
        assertThat(read(csv("t: instant, v: int", "t,v\n" + text + ",\n")
                        .pattern("t", "yyyy-MM-dd HH:mm z")
                        .zone(ZoneId.of(zone))))
                .singleElement()
                .asString()
                .startsWith(expected);
    }

    @Test
    void aDoubleHasOneText() {
        assertThat(read(csv("d: double, v: text", "d\n2e23\n").set("v", "d"))).containsExactly("2.0E23|2.0E23");
    }

    @Test
    void filesInAZipAreHiddenOnlyByTheirOwnNames() throws IOException {
        Path zip = folder.resolve("in.zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
            for (String name :
                    List.of("./a.csv", "./d/../b.csv", "./.c.csv", "./__MACOSX/a.csv", "d/~$a.csv", ".git/e.csv")) {
                out.putNextEntry(new ZipEntry(name));
                out.write(("v\n" + name + "\n").getBytes(UTF_8));
            }
        }
        assertThat(read(LoadSpec.from(zip))).containsExactly("./a.csv", "./d/../b.csv");
    }

    @Test
    void aGlobWorksWhereAPathCannotHoldOne() throws IOException {
        try (java.nio.file.FileSystem windows = Jimfs.newFileSystem(com.google.common.jimfs.Configuration.windows())) {
            Path data = Files.createDirectories(windows.getPath("C:\\work\\data"));
            Files.writeString(data.resolve("a.csv"), "n\n1\n");
            Files.writeString(data.resolve("b.csv"), "n\n2\n");
            Files.writeString(data.resolve("c.txt"), "n\n3\n");
            Path job = Files.writeString(windows.getPath("C:\\work\\job.yaml"), "loads: [{source: 'data\\*.csv'}]");
            assertThat(read(LoadSpec.from(Jobs.read(job).loads().get(0).sources())))
                    .containsExactly("1", "2");
        }
    }

    @Test
    void aUrlInPlaceOfAFileIsNotRepeated() {
        for (String url : List.of(
                "postgresql://me:S3cret@host/db",
                "jdbc:mariadb://host/db?password=S3cret",
                "https://host/a.csv?token=S3cret")) {
            assertThatThrownBy(() -> read(LoadSpec.from(folder.resolve(url))))
                    .hasMessageContaining("--db")
                    .hasMessageNotContaining("S3cret");
        }
    }
}
