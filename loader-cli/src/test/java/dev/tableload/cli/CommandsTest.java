package dev.tableload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.cli.output.TablesUnderWay;
import dev.tableload.cli.output.Terminal;
import dev.tableload.report.Counts;
import dev.tableload.testing.Programs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, through the real entry point. */
class CommandsTest {
    /** As in {@code Main.main}, which these tests go round, the drivers do not log. */
    @BeforeAll
    static void silenceDrivers() {
        LogManager.getLogManager().reset();
    }

    record Result(int exit, String out, String err) {}

    @TempDir
    Path folder;

    Map<String, String> environment;

    @BeforeEach
    void table() {
        environment = Map.of("TABLELOAD_DB", "jdbc:h2:" + folder.resolve("db"));
        run("", "query", "CREATE TABLE t (id int PRIMARY KEY, n int, v varchar(20))");
    }

    private Result run(String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        return new Result(
                Main.run(
                        new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, environment, false),
                        arguments),
                out.toString(),
                err.toString());
    }

    private Result load(String input, String... options) {
        return run(
                input,
                Stream.concat(Stream.of("load", "-", "--table", "t"), Arrays.stream(options))
                        .toArray(String[]::new));
    }

    @Test
    void theExitCodeSaysWhatHappened() {
        assertThat(load("id,n\n1,1\n").exit).isZero();
        assertThat(load("id,n\n2,1\n3,x\n"))
                .returns(3, Result::exit)
                .extracting(Result::out)
                .asString()
                .endsWith("Next: tableload rejects list --load 2\n");
        assertThat(load("id,n\n2,1\n3,x\n"))
                .returns(3, Result::exit)
                .extracting(Result::out)
                .asString()
                .contains("already loaded");
        assertThat(load("id,n\n4,1\n5,x\n", "--max-rejects", "1").exit).isZero();
        assertThat(load("id,n\n6,1\n7,x\n", "--max-rejects", "0"))
                .returns(1, Result::exit)
                .extracting(Result::err)
                .asString()
                .contains("-:3: n: \"x\" is not a number")
                .doesNotContain("\tat ");
        assertThat(load("id,nn\n1,1\n", "--verbose"))
                .returns(1, Result::exit)
                .extracting(Result::err)
                .asString()
                .contains("\tat ");
        assertThat(Stream.of(
                        load("", "--mode", "merge"),
                        load("", "--writers", "2"),
                        load("", "--colour"),
                        run("", "rejects", "dismiss"),
                        run("", "rejects"),
                        run("")))
                .extracting(Result::exit)
                .containsOnly(2);
    }

    @Test
    void aPasswordIsMaskedAlsoInAUrlThatLacksItsHost() {
        assertThat(Terminal.withoutPasswords("'postgresql://me:s3cret' postgresql://me:a@b;c@host ?password=x&y"))
                .isEqualTo("'postgresql://me:***' postgresql://me:***@host ?password=***&y");
    }

    @Test
    void jsonIsOneObjectAlsoOnFailure() {
        assertThat(load("id,n\n1,1\n2,x\n", "--json").out)
                .startsWith("{\"load\":1,\"status\":\"succeeded\"")
                .contains("\"read\":2,\"loaded\":1,\"skipped\":0,\"filtered\":0,\"rejected\":1")
                .hasLineCount(1);
        assertThat(load("nothing\n1\n", "--json").out)
                .startsWith("{\"load\":null,\"status\":\"failed\",\"error\":")
                .hasLineCount(1);
        assertThat(run("", "rejects", "list", "--json").out).contains("\"fields\":{\"id\":\"2\",\"n\":\"x\"}");
        assertThat(run("", "loads", "show", "1", "--json").out).contains("\"open\":1");
    }

    @Test
    void stepsRunInTheOrderTyped() {
        load(
                "id,n\n1,\n2,1\n",
                "--default",
                "n=1",
                "--set",
                "n=n+1",
                "--check",
                "n = 2",
                "--set",
                "n=n*10",
                "--step",
                "{filter: id > 1, name: late}",
                "--null",
                "-");
        assertThat(run("", "query", "SELECT id, n FROM t", "--csv").out).isEqualTo("id,n\n2,20\n");
        assertThat(run("", "rejects", "summary", "--kind", "filtered", "--csv").out)
                .contains("1,,filter,fails the filter late: id > 1");
    }

    @Test
    void valuesCannotSteerATerminalOrASpreadsheet() {
        String printed = load("id,n,v\n1,1,=cmd\n2,\u001b[2J,x\n").out
                + run("", "rejects", "list").out
                + run("", "rejects", "show", "1").out
                + run("", "query", "SELECT raw FROM tableload.rejects").out;
        assertThat(printed).contains("\\u001b[2J", "> n").doesNotContain("\u001b");
        assertThat(run("", "query", "SELECT v, -1 AS m FROM t", "--csv").out).isEqualTo("v,m\n'=cmd,-1\n");
    }

    @Test
    void anExportIsEditedAndTakenBack() throws IOException {
        load("id,n\n1,1\n2,two\n3,three\n");
        Path file = folder.resolve("edit.csv");
        run("", "rejects", "export", "--table", "t", "-o", file.toString());
        Files.writeString(file, Files.readString(file).replace(",two", ",2").replace(',', ';'));
        assertThat(run("", "rejects", "fix", "--from", file.toString()).out).contains("Changed 1 reject.");
        assertThat(run("", "rejects", "replay", "--table", "t").exit).isEqualTo(3);
        assertThat(run("", "rejects", "fix", "1", "--set", "n=1").exit).isEqualTo(1);
        assertThat(run("", "rejects", "replay", "2", "--null", "three").exit).isZero();
        assertThat(run("", "rejects", "purge", "--older-than", "1d").out).startsWith("Deleted 0 rejects");
        assertThat(run("", "rejects", "purge", "--load", "1").out).startsWith("Deleted 2 rejects");
        assertThat(run("", "query", "SELECT id, n FROM t ORDER BY id", "--json").out)
                .isEqualTo("[{\"id\":\"1\",\"n\":\"1\"},{\"id\":\"2\",\"n\":\"2\"},{\"id\":\"3\",\"n\":null}]\n");
    }

    @Test
    void aPreviewUsesTheTablesRulesAndWritesNothing() {
        assertThat(run("id,n\n1,1.0\n2,x\n3,3\n", "preview", "-", "--table", "t", "--limit", "2").out)
                .containsIgnoringWhitespaces("2 1 1")
                .contains("-:3: n: \"x\" is not a number", "2 records read");
        assertThat(run("", "query", "SELECT count(*) FROM t", "--csv").out).endsWith("\n0\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://me:hunter2@127.0.0.1:PORT/db",
                "jdbc:postgresql://127.0.0.1:PORT/db?password=hunter2",
                "jdbc:postgresql://127.0.0.1:x/db?password=hunter2",
                "postgres://me:hun@ter2/hunter2@127.0.0.1:PORT",
                "jdbc:mariadb://127.0.0.1:PORT/db?user=me&password=hunter2",
                "jdbc:h2:nowhere;PASSWORD=hunter2",
                "jdbc:other:me/hunter2@db",
                "postgresql://me@corp:hunter2@127.0.0.1:99999/db",
                "password=hunter2"
            })
    void aWrongUrlGivesOneLineWithoutThePassword(String url) {
        Result result = load("id\n1\n", "--db", url.replace("PORT", String.valueOf(Programs.freePort())));
        assertThat(result.exit).isEqualTo(1);
        assertThat(result.err).hasLineCount(1).doesNotContain("hunter2");
        assertThat(load("id\n1\n", "--verbose", "--db", url.replace("PORT", String.valueOf(Programs.freePort()))).err)
                .doesNotContain("hunter2");
    }

    @Test
    void aQuerysCsvLoadsBackWithItsSpaces() {
        run("", "query", "INSERT INTO t VALUES (1, 1, ' '), (2, 2, ' a '), (3, 3, ''), (4, 4, NULL)");
        String before = run("", "query", "SELECT * FROM t ORDER BY id", "--json").out;
        assertThat(load(run("", "query", "SELECT * FROM t", "--csv").out, "--mode", "replace").exit)
                .isZero();
        assertThat(run("", "query", "SELECT * FROM t ORDER BY id", "--json").out)
                .isEqualTo(before);
    }

    @Test
    void aUrlInTheWrongPlaceIsShownWithoutItsPassword() {
        String url = "postgresql://me:S3c/ret@host/db";
        for (List<String> command : List.of(
                List.of("load", url, "--json"),
                List.of("run", url),
                List.of("load", "-", "--table", url, "--json"),
                List.of("load", "-", "--schema", url),
                List.of("rejects", "fix", "--from", url),
                List.of("schema", "ddl", url))) {
            Result result = run("id\n1\n", command.toArray(String[]::new));
            assertThat(result.out + result.err).as("%s", command).isNotEmpty().doesNotContain("S3c", "ret@");
        }
    }

    @Test
    void aTerminalShowsTheTablesUnderWayAndIsLeftClean() {
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(InputStream.nullInputStream(), new StringWriter(), err, environment, true);
        try (TablesUnderWay progress = new TablesUnderWay(terminal)) {
            progress.progress("sale\u001b", new Counts(1200, 1200, 0, 0, 0), 0.1);
            progress.progress("shop", new Counts(200_000, 200_000, 0, 0, 0), 1);
            assertThat(err.toString()).contains("\r1 table copied; sale\\u001b 1,200 ");
        }
        assertThat(err.toString()).endsWith("\r" + " ".repeat(79) + "\r");
    }
}
