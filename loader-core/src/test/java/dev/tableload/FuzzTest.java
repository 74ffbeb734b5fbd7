package dev.tableload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.internal.text.Json;
import dev.tableload.report.LoadReport;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any input gives rows and rejects, or a clear refusal: never a crash. {@code -Dseeds=100000} looks further. */
class FuzzTest extends WithoutDatabase {
    private void fuzz(List<String> pieces, int most, Function<String, LoadSpec.Builder> spec) {
        int accepted = 0;
        for (int seed = 0; seed < Integer.getInteger("seeds", 400); seed++) {
            Random random = new Random(seed * 7919L);
            String text = random.ints(1 + random.nextInt(most), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            try {
                assertThat(read(spec.apply(text))).hasSize((int) report.counts().read());
                accepted++;
            } catch (LoadException e) {
                assertThat(e.getMessage()).as(text).doesNotContain("Exception");
            } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + text, e);
            }
        }
        assertThat(accepted).isPositive();
    }

    private static final List<String> DATA = List.of(
            "\"",
            "\"",
            ",",
            ",",
            ";",
            "\n",
            "\n",
            "\r",
            " ",
            "\t",
            "\\",
            "1",
            "0",
            "12",
            "2024",
            "-",
            ".",
            "/",
            ":",
            "e",
            "é",
            "😀",
            "\0",
            "{",
            "}",
            "[",
            "]",
            "a",
            "b",
            "Jan",
            "0x",
            "T",
            "+",
            "99999999999");

    @Test
    void delimitedText() {
        for (String types :
                List.of("a: text, b: decimal", "a: datetime, b: 'int[]'", "a: bytes, b: float", "a: json, b: time")) {
            fuzz(
                    DATA,
                    30,
                    text -> csv(types, "a,b\n" + text).escape('\\').round(true).yearFrom(1950));
        }
        fuzz(DATA, 30, text -> LoadSpec.from(file("in.csv", text)));
    }

    @Test
    void anyTextComesBackAsItWasWrittenAndABadRecordCostsOnlyItself() {
        for (int seed = 0; seed < Integer.getInteger("seeds", 400); seed++) {
            Random random = new Random(seed);
            Supplier<String> text = () -> "<"
                    + random.ints(random.nextInt(9), 0, DATA.size())
                            .mapToObj(DATA::get)
                            .collect(joining())
                            .replace("\0", "");
            List<List<Object>> written = Stream.generate(() -> List.<Object>of(text.get(), random.nextLong()))
                    .limit(1 + random.nextInt(5))
                    .toList();
            StringBuilder csv = new StringBuilder("a,b\n");
            StringBuilder json = new StringBuilder();
            for (List<Object> row : written) {
                csv.append('"')
                        .append(row.get(0).toString().replace("\"", "\"\""))
                        .append("\",")
                        .append(row.get(1))
                        .append(random.nextBoolean() ? "\r\n" : "\nbad,x\n");
                json.append(Json.write(Map.of("a", row.get(0), "b", row.get(1))))
                        .append(random.nextBoolean() ? "\n" : "\n{\"a\":\n");
            }
            for (Path file : List.of(file("in.csv", csv.toString()), file("in.jsonl", json.toString()))) {
                List<List<Object>> found = new ArrayList<>();
                Loader.read(
                        LoadSpec.from(file).schema(schema("a: text, b: long")).build(),
                        row -> found.add(List.of(row.get("a"), row.get("b"))));
                assertThat(found).as("seed %d, %s", seed, file).isEqualTo(written);
            }
        }
    }

    /** An exponent sends a number down the general path, by which the quick ones are judged. */
    @Test
    void theQuickPathsForExactNumbersAgreeWithTheGeneralOne() {
        Random random = new Random(1);
        IntFunction<String> digits = most -> random.ints(1 + random.nextInt(most), 0, 4)
                .mapToObj(i -> "0599".substring(i, i + 1))
                .collect(joining());
        List<String> numbers = Stream.concat(
                        Stream.of(7, 15, 31, 63)
                                .flatMap(bits -> Stream.of(-1, 0, 1)
                                        .map(off -> BigInteger.TWO.pow(bits).add(BigInteger.valueOf(off))))
                                .flatMap(edge -> Stream.of("" + edge, "-" + edge)),
                        Stream.generate(() -> List.of("", "-", "+").get(random.nextInt(3))
                                        + digits.apply(random.nextBoolean() ? 4 : 21)
                                        + (random.nextBoolean() ? "" : "." + digits.apply(6)))
                                .limit(3000))
                .toList();
        for (String type : List.of(
                "byte",
                "short",
                "int",
                "long",
                "big_integer",
                "decimal(5,2)",
                "decimal(18,0)",
                "decimal(19,4)",
                "decimal(3,3)",
                "decimal")) {
            for (boolean round : List.of(false, true)) {
                List<List<String>> outcomes = new ArrayList<>();
                for (String exponent : List.of("", "e0")) {
                    List<String> outcome = new ArrayList<>();
                    LoadReport done = Loader.read(
                            csv("n: '" + type + "'", "n\n" + String.join(exponent + "\n", numbers) + exponent)
                                    .decimal('.')
                                    .round(round)
                                    .build(),
                            row -> outcome.add(String.valueOf(row.get("n"))),
                            reject -> outcome.add(reject.problem().code().toString()));
                    outcome.add(done.changes().toString());
                    outcomes.add(outcome);
                }
                assertThat(outcomes.get(0))
                        .as("%s, round %s", type, round)
                        .hasSize(numbers.size() + 1)
                        .containsExactlyElementsOf(outcomes.get(1));
            }
        }
    }

    @Test
    void fixedWidthText() {
        fuzz(DATA, 30, text -> csv("a: text, b: int", "a  b\n" + text).widths(List.of(2, -1, 3)));
    }

    @Test
    void json() {
        List<String> pieces = List.of(
                "{\"a\":",
                "{\"a\":1}",
                "}",
                "[",
                "]",
                ",",
                ",",
                "\"",
                "\"b\":",
                "\"\\ud800\"",
                "1",
                "null",
                "\n",
                "\\",
                " ",
                "\"\"");
        fuzz(pieces, 12, text -> LoadSpec.from(file("in.jsonl", text)));
        fuzz(
                pieces,
                12,
                text -> LoadSpec.from(file("in.json", "[" + text + "]")).schema(schema("a: 'text[]', b: json")));
    }

    @Test
    void expressions() {
        fuzz(
                List.of(
                        "n",
                        "d",
                        "w",
                        "x",
                        "f",
                        " 1 ",
                        " 0 ",
                        " 1e999 ",
                        "'a'",
                        "''",
                        " null ",
                        "(",
                        ")",
                        ")",
                        ",",
                        "+",
                        "-",
                        "*",
                        "/",
                        "%",
                        "==",
                        "<",
                        " and ",
                        "!",
                        "?",
                        ":",
                        " in (",
                        " is null",
                        "toDate(",
                        "round(",
                        "abs(",
                        "coalesce(",
                        "year(",
                        "substring(",
                        "addDays(",
                        "toInt(",
                        "decode(",
                        "${"),
                6,
                text -> csv(
                                "n: long, d: date, w: text, f: double, out: text",
                                "n,d,w,x,f\n-9223372036854775808,infinity,é,1,NaN\n0,2024-01-31,,z,0\n")
                        .ignore("x")
                        .set("out", text));
    }
}
