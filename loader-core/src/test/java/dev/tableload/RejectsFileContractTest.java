package dev.tableload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Rejects that go back to whoever sent the file, with or without a ledger. */
class RejectsFileContractTest extends Contract {
    @BeforeEach
    void table() {
        sql("CREATE TABLE t (id int PRIMARY KEY, problem varchar(9), qty int)");
    }

    static Stream<Arguments> files() {
        Function<UnaryOperator<LoadSpec.Builder>, Object> with = settings -> settings;
        return Stream.of(
                Arguments.of("csv", "id;problem;qty\n1;a;1\n2;\"b;é\";XX\n", with.apply(spec -> spec)),
                Arguments.of("csv", "id,problem,qty,\n1,a,1,\n2,b;é,XX,\n", with.apply(spec -> spec)),
                Arguments.of(
                        "csv",
                        "Title\n\nid,problem,qty\n1,a,1\n2,b;é,XX\nTotal,,1\n",
                        with.apply(spec -> spec.skip(2).skipFooter(1))),
                Arguments.of(
                        "tsv",
                        "1\ta\t1\n2\tb;é\tXX\n",
                        with.apply(spec -> spec.header(false).quote(null).comment("#"))),
                Arguments.of(
                        "csv",
                        "1,z,a,1\n2,z,b;é,XX\n",
                        with.apply(spec -> spec.header(false).fields(List.of("id", "-", "problem", "qty")))),
                Arguments.of(
                        "txt",
                        "id problem qty\n1  a       1\n2  b;é     XX\n",
                        with.apply(spec -> spec.widths(List.of(3, 8, 3)))),
                Arguments.of(
                        "txt",
                        "1a  1\n2b;éXX\n",
                        with.apply(spec -> spec.widths(List.of(1, 3, 2)).header(false))),
                Arguments.of(
                        "jsonl",
                        "{\"id\":1,\"problem\":\"a\",\"qty\":1}\n{\"id\":2,\"problem\":\"b;é\",\"qty\":\"XX\"}\n",
                        with.apply(spec -> spec)),
                Arguments.of(
                        "json",
                        "{\"a\":{\"b\":[{\"id\":1,\"problem\":\"a\",\"qty\":1},\n{\"id\":2,\"problem\":\"b;é\",\"qty\":\"XX\"}]}}",
                        with.apply(spec -> spec.records("/a/b"))));
    }

    @ParameterizedTest
    @MethodSource("files")
    void aMendedRejectsFileLoadsWithTheSameOptions(String ending, String text, UnaryOperator<LoadSpec.Builder> options)
            throws IOException {
        BiFunction<String, String, LoadReport> load =
                (from, to) -> load(options.apply(LoadSpec.from(folder.resolve(from + "." + ending)))
                        .into("t")
                        .encoding(ISO_8859_1)
                        .ledger(false)
                        .rejectsFile(folder.resolve(to + "." + ending)));
        Files.writeString(folder.resolve("in." + ending), text, ISO_8859_1);
        assertThat(load.apply("in", "bad").counts()).isEqualTo(new Counts(2, 1, 0, 0, 1));
        Path bad = folder.resolve("bad." + ending);
        String returned = Files.readString(bad, ISO_8859_1);
        assertThat(returned).contains("#problem", "is not a number");
        Files.writeString(bad, returned.replaceFirst("XX", "22"), ISO_8859_1);
        assertThat(load.apply("bad", "worse").warnings()).isEmpty();
        assertThat(table("t")).containsExactly("1|a|1", "2|b;é|22");
        assertThat(loader.ledger().loads(null, 9)).isEmpty();
    }

    @Test
    void aRecordThatIsNotMendedIsRejectedAgainWithOneReason() throws IOException {
        Path bad = folder.resolve("bad.csv");
        load(csv("t", "id,qty,problem\n1,1,a\n2,x,b\n3,3\n4,4,\"c\n5,5,d,e\n").rejectsFile(bad));
        assertThat(rejects()).hasSize(4);
        Files.writeString(bad, "6,6,f,\n", StandardOpenOption.APPEND);
        ByteArrayOutputStream again = new ByteArrayOutputStream();
        assertThat(load(LoadSpec.from(bad).into("t").rejectsTo(again)).counts()).isEqualTo(new Counts(5, 1, 0, 0, 4));
        assertThat(again.toString(UTF_8).lines())
                .hasSize(5)
                .startsWith("id,qty,problem,#problem", "2,x,b,\"line 2: qty: \"\"x\"\" is not a number\"");
    }

    @Test
    void theFileAppearsOnlyIfTheLoadCommits() throws IOException {
        Path bad = folder.resolve("bad.csv");
        assertRefused(
                csv("t", "id,qty\n1,1\n2,x\n").rejectsFile(bad).ledger(false).maxRejects(0), "Nothing was written");
        load(csv("t", "id,qty\n1,1\n2,x\n").rejectsFile(bad).dryRun(true));
        assertRefused(csv("t", "id,qty\n1,1\n2,x\n").rejectsFile(folder.resolve("none/bad.csv")), "cannot be written");
        assertRefused(csv("t", "id,qty\n1,1\n2,x\n").rejectsFile(folder.resolve("in.csv")), "would be overwritten");
        assertRefused(csv("t", "id,qty\n1,1\n2,x\n").rejectsFile(folder.resolve("bad.xlsx")), "ends in .csv");
        assertThatThrownBy(() -> csv("t", "id\n").ledger(false).build()).hasMessageContaining("--rejects-file");
        assertThat(folder.toFile().list()).containsExactly("in.csv");
        assertThat(table("t")).isEmpty();
        load(csv("t", "id,qty\n1,x\n2,2\n3,y\n")
                .rejectsFile(bad)
                .resumable(true)
                .batchRows(1));
        assertThat(Files.readAllLines(bad))
                .extracting(line -> line.substring(0, 3))
                .containsExactly("id,", "1,x", "3,y");
    }

    @Test
    void withoutALedgerALoadStillJoinsTheCallersTransaction() throws SQLException {
        ByteArrayOutputStream bad = new ByteArrayOutputStream();
        try (Connection connection = db.connect()) {
            connection.setAutoCommit(false);
            loader.load(
                    connection,
                    csv("t", "id,qty\n1,1\n2,x\n").ledger(false).rejectsTo(bad).build());
            connection.rollback();
        }
        assertThat(table("t")).isEmpty();
        assertThat(bad.toString(UTF_8)).contains("2,x,");
    }

    @Test
    void aShortRecordStaysShortAndATypedNumberKeepsItsValue() throws IOException {
        sql("CREATE TABLE u (id int, qty int, n numeric(9,3) DEFAULT 7)");
        Path bad = folder.resolve("bad.csv");
        for (LoadSpec.Builder spec : List.of(
                csv("u", "id,qty,n\n0,0\n1,XX\n"),
                LoadSpec.from(
                        List.of(Source.of("u", List.of(Map.of("id", 0), Map.of("id", 2, "qty", "XX", "n", 1.234))))))) {
            load(spec.decimal(',').rejectsFile(bad).again(true));
            Files.writeString(bad, Files.readString(bad).replaceFirst("XX", "1"));
            load(LoadSpec.from(bad).into("u").decimal(','));
        }
        assertThat(db.rows("SELECT id FROM u WHERE (id = 1 AND n = 7) OR n = 1.234 ORDER BY id"))
                .containsExactly("1", "2");
        assertRefused(csv("u", "id,qty\n1,1\n").carry("qty").rejectsFile(bad), "--carry", "rejects export");
    }
}
