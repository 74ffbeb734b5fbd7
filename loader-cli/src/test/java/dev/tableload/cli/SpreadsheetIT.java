package dev.tableload.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.testing.Programs;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rejects go to a colleague as a workbook, through a real spreadsheet, and back. */
class SpreadsheetIT extends Processes {
    private static final List<String> AWKWARD = List.of(
            "00417",
            "12345678901234567890",
            "09/01/2024",
            "=1+1",
            "-2",
            "@a",
            " pad ",
            "  ",
            "'q",
            "a\r\nb",
            "\tx",
            "_x0041_",
            "\u0001",
            "1E5",
            "TRUE",
            "Łódź 😀",
            "long".repeat(9000));

    private void office(String... arguments) throws Exception {
        Path program = needs("LibreOffice", Programs.find("soffice"));
        Ended ended = start(Stream.concat(
                                Stream.of(
                                        program.toString(),
                                        "--headless",
                                        "-env:UserInstallation="
                                                + folder.resolve("profile").toUri()),
                                Arrays.stream(arguments))
                        .toList())
                .await();
        assertThat(ended.exit()).as(ended.output()).isZero();
    }

    @Test
    void onlyWhatWasEditedInLibreOfficeComesBack() throws Exception {
        tableload("query", "CREATE TABLE t (id int, qty int, v varchar)");
        Files.writeString(
                folder.resolve("t.csv"),
                IntStream.range(0, AWKWARD.size())
                        .mapToObj(i -> i + ",lots,\"" + AWKWARD.get(i) + "\"\n")
                        .collect(joining("", "id,qty,v\n-1,1,\n", "")));
        tableload("load", "t.csv");
        tableload("rejects", "export", "--output", "fixes.xlsx");
        assertThat(tableload("rejects", "fix", "--from", "fixes.xlsx").output()).startsWith("Changed 0 rejects.");

        office("--convert-to", "fods", "fixes.xlsx");
        assertThat(Files.readString(folder.resolve("fixes.fods")))
                .contains("#ffc7ce")
                .doesNotContain("table:formula");
        try (java.nio.file.FileSystem zip = FileSystems.newFileSystem(folder.resolve("fixes.xlsx"))) {
            Path sheet = zip.getPath("xl/worksheets/sheet1.xml");
            Files.writeString(sheet, Files.readString(sheet).replace("<t>lots</t>", "<t>7</t>"));
        }
        office("--convert-to", "xlsx", "--outdir", "saved", "fixes.xlsx");
        assertThat(tableload("rejects", "fix", "--from", "saved/fixes.xlsx").output())
                .startsWith("qty: 17 values, such as \"lots\" to \"7\"\nChanged 17 rejects.");
        assertThat(tableload("rejects", "replay", "--all").exit()).isZero();
        assertThat(new TestDatabase(Vendor.H2, "jdbc:h2:" + folder.resolve("tableload"))
                        .rows("SELECT v FROM t WHERE qty = 7 ORDER BY id"))
                .isEqualTo(AWKWARD);
    }

    @Test
    void aMangledWorkbookChangesNothing() throws Exception {
        tableload("query", "CREATE TABLE t (id int, qty int)");
        Files.writeString(folder.resolve("t.csv"), "id,qty\n1,1\n2,x\n");
        tableload("load", "t.csv");
        tableload("rejects", "export", "--output", "fixes.xlsx");
        byte[] whole = Files.readAllBytes(folder.resolve("fixes.xlsx"));
        Files.write(folder.resolve("fixes.xlsx"), Arrays.copyOf(whole, whole.length / 2));
        assertThat(tableload("rejects", "fix", "--from", "fixes.xlsx"))
                .returns(1, Ended::exit)
                .extracting(Ended::output)
                .asString()
                .contains("fixes.xlsx", "cut short");
        assertThat(tableload("rejects", "fix", "1", "--set", "qty=length(qty)").output())
                .contains("give --compute");
        assertThat(tableload("rejects", "fix", "1", "--compute", "qty=length(qty)")
                        .output())
                .startsWith("qty: 1 value, \"x\" to \"1\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"xlsx", "parquet"})
    void aTypedFilesRejectsComeBackInItsFormat(String format) throws Exception {
        tableload("query", "CREATE TABLE t (id int PRIMARY KEY, name varchar(5))");
        Path file;
        try (Stream<Path> files = Files.list(ROOT.resolve("loader-cli/src/test/resources/formats"))) {
            file = files.filter(found -> found.toString().endsWith(format))
                    .findFirst()
                    .orElseThrow();
        }
        assertThat(tableload("load", file.toString(), "--table", "t", "--no-ledger", "--rejects-file", "bad." + format)
                        .exit())
                .isEqualTo(3);
        tableload("query", "ALTER TABLE t ALTER COLUMN name varchar(99)");
        assertThat(tableload("load", "bad." + format, "--table", "t").output())
                .contains("1 read = 1 loaded")
                .doesNotContain("Warning");
    }
}
