package dev.tableload.internal.source.csv;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.input.Input;
import dev.tableload.spec.LoadSpec;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CsvReaderTest {
    @Provide
    Arbitrary<List<List<String>>> tables() {
        return Arbitraries.strings()
                .withChars("ab,,\"\"\r\n é東")
                .ofMaxLength(40)
                .list()
                .ofSize(4)
                .filter(row -> !String.join("", row).isBlank())
                .list()
                .ofMaxSize(12);
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.strings().withChars("a,\"\" \r\n").ofMaxLength(60);
    }

    @Property(seed = "1", tries = 500)
    void agreesWithFastCsvAtAnyBufferSize(
            @ForAll("tables") List<List<String>> rows,
            @ForAll @IntRange(min = 1, max = 70) int buffer,
            @ForAll LineDelimiter lineEnd)
            throws IOException {
        StringWriter text = new StringWriter();
        // FastCSV joins a lone CR in quotes to the next LF, however far off, so that case has a test of its own.
        try (CsvWriter out = CsvWriter.builder().lineDelimiter(lineEnd).build(text)) {
            rows.forEach(row -> out.writeRecord(
                    row.stream().map(value -> value.replace("\r", "\r\n")).toList()));
        }
        List<String> expected = new ArrayList<>();
        for (CsvRecord record :
                de.siegmar.fastcsv.reader.CsvReader.builder().ofCsvRecord(new StringReader(text.toString()))) {
            expected.add(record.getStartingLineNumber() + " " + record.getFields());
        }
        assertThat(read(text.toString(), buffer)).isEqualTo(expected);
    }

    @Example
    void aLoneCarriageReturnInQuotesIsKeptAndCountsAsALine() throws IOException {
        assertThat(read("a,\"\rb\"\nc,\"\rd\n\"\ne,f\n", 3)).containsExactly("1 [a, \rb]", "3 [c, \rd\n]", "6 [e, f]");
    }

    @Property(seed = "2", tries = 500)
    void brokenTextReadsTheSameAtAnyBufferSize(
            @ForAll("noise") String text, @ForAll @IntRange(min = 1, max = 9) int buffer) throws IOException {
        assertThat(read(text, buffer)).isEqualTo(read(text, 4096));
    }

    private static List<String> read(String text, int buffer) throws IOException {
        Path file = Files.writeString(Files.createTempFile("csv", ".csv"), text);
        CsvDialect dialect = new CsvDialect(",", '"', null);
        List<String> found = new ArrayList<>();
        Records records = new Records(4);
        try (RecordReader reader = new CsvReader(
                new Input("in", file, null), LoadSpec.from(file).build().reading(), dialect, false)) {
            while (reader.fill(records, 3, buffer)) {
                new CsvSplitter(dialect, false, 0).splitAll(records);
                for (int row = 0; row < records.count; row++) {
                    found.add(records.lines[row] + " "
                            + (records.faults[row] == null
                                    ? records.texts(row)
                                    : records.bytes.text(records.starts[row], records.ends[row])));
                }
            }
        } finally {
            Files.delete(file);
        }
        return found;
    }
}
