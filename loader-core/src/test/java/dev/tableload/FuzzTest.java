package dev.tableload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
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
