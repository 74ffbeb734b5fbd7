package dev.tableload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.cli.output.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows the advice of messages, word for word, and sees the file load. */
class RemediesTest {
    private static final Pattern ADVICE = Pattern.compile("(--[a-z-]+) ('[^']*'|[^\\s,;]+)");

    @TempDir
    Path folder;

    private String run(List<String> arguments, int... exits) {
        StringWriter output = new StringWriter();
        int exit = Main.run(
                new Terminal(
                        InputStream.nullInputStream(),
                        output,
                        output,
                        Map.of("TABLELOAD_DB", "jdbc:h2:" + folder.resolve("db")),
                        false),
                arguments.toArray(String[]::new));
        assertThat(exits).as(output.toString()).contains(exit);
        return output.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            in.csv   | n,d/--,2024-01-31                           | --null    | ~ 2024-01-31
            in.csv   | n,d/1,0000-00-00                            | --null    | 1 ~
            in.csv   | n,d/?,2024-01-31                            | --null    | ~ 2024-01-31
            in.csv   | n,d,Email/1,2024-01-31,a@b                  | --ignore  | 1 2024-01-31
            in.csv   | n,d/1,03-04-2024                            | --date-order | 1 2024-04-03
            in.txt   | {"n": 1}                                    | --format  | 1 ~
            in.jsonl | {"n": 1, "d": {"$date": "2024-01-31"}}      | --map     | 1 2024-01-31
            in.json  | {"page": {"rows": [{"n": 1}]}}/{"page": {"rows": []}} | --records | 1 ~
            in.xml   | <a><b><r n="1" d="2024-01-31"></r><r></r></b></a>  | --records | 1 2024-01-31
            """)
    void theAdviceWorks(String name, String text, String option, String row) throws IOException {
        run(List.of("query", "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, n int, d date)"), 0);
        Path file = Files.writeString(folder.resolve(name), name.endsWith("xml") ? text : text.replace('/', '\n'));
        List<String> load = List.of("load", file.toString(), "--table", "t");
        String message = run(load, 1);
        MatchResult advice = ADVICE.matcher(message)
                .results()
                .filter(found -> found.group(1).equals(option))
                .findFirst()
                .orElseThrow(() -> new AssertionError(message));

        run(
                Stream.concat(load.stream(), Stream.of(option, advice.group(2).replace("'", "")))
                        .toList(),
                0);
        assertThat(run(
                        List.of(
                                "query",
                                "SELECT coalesce(n || '', '~') || ' ' || coalesce(d || '', '~') AS found FROM t WHERE id = 1",
                                "--csv"),
                        0))
                .isEqualToIgnoringNewLines("found" + row);
    }

    @Test
    void anotherCurrencyIsReplayedAsItsRejectSays() throws IOException {
        run(List.of("query", "CREATE TABLE t (n int)"), 0);
        String message = run(
                List.of(
                        "load",
                        Files.writeString(folder.resolve("t.csv"), "n\n$1\n$2\n€4\n")
                                .toString()),
                3);
        MatchResult advice = ADVICE.matcher(message).results().findFirst().orElseThrow();

        run(
                List.of(
                        "rejects",
                        "replay",
                        "--all",
                        advice.group(1),
                        advice.group(2).replace("'", "")),
                0);
        assertThat(run(List.of("query", "SELECT sum(n) AS total FROM t", "--csv"), 0))
                .isEqualToIgnoringNewLines("total7");
    }
}
