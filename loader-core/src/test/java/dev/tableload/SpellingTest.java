package dev.tableload;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.spec.LoadSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingTest extends WithoutDatabase {
    @ParameterizedTest
    @CsvFileSource(resources = "spellings.txt", delimiter = '¦', quoteCharacter = '§')
    void eachSpellingIsReadOrRejected(String type, String written, String expected) {
        assertThat(read(csv("v: '" + type + "'", "v\n\"" + written.replace("\"", "\"\"") + "\"\n")
                        .decimal('.')))
                .containsExactly(expected.replaceFirst("^!", "2!"));
    }

    /** An exponent of zero changes no number, but takes it past every short cut for plain digits. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "int",
                "long",
                "decimal",
                "decimal(38,18)",
                "decimal(20,10)",
                "decimal(18,2)",
                "decimal(20,20)",
                "decimal(25,0)"
            })
    void plainDigitsFollowTheSameRulesAsAnyNumber(String type) {
        Random random = new Random(type.hashCode());
        Supplier<String> digits = () -> random.ints(random.nextInt(random.nextBoolean() ? 4 : 23), 0, 10)
                .mapToObj(String::valueOf)
                .collect(joining());
        Supplier<String> zeros = () -> "0".repeat(random.nextBoolean() ? 0 : random.nextInt(22));
        List<String> numbers = Stream.generate(() -> List.of("", "-", "+").get(random.nextInt(3))
                        + zeros.get()
                        + digits.get()
                        + (random.nextBoolean() ? "" : "." + (random.nextBoolean() ? "" : digits.get()) + zeros.get()))
                .filter(number -> !number.isEmpty())
                .limit(4000)
                .toList();
        Function<String, List<String>> results =
                suffix -> read(csv("v: '" + type + "'", numbers.stream().collect(joining(suffix + "\n", "v\n", suffix)))
                        .decimal('.'));
        assertThat(results.apply("")).isEqualTo(results.apply("e0"));
        assertThat(report.counts().loaded()).isGreaterThan(100);
    }

    @Test
    void aRejectSaysWhatIsWrong() {
        read(csv("ordered_on: date", "ordered_on\n2023-02-30\n"));
        assertThat(report.examples().get(0))
                .asString()
                .endsWith("in.csv:2: ordered_on: \"2023-02-30\" is not a date: February 2023 has 28 days");
    }

    @Test
    void dateOrderIsSettledForTheFileByProofHoweverFarDown() {
        assertThat(read(csv("d: date", "d\n" + "04/07/2023\n".repeat(9000) + "7/25/2023\n".repeat(90))
                        .batchRows(50)))
                .startsWith("2023-04-07")
                .endsWith("2023-07-25");
        assertThat(report.notes()).singleElement().asString().endsWith("month first");
        assertThat(read(csv("d: date", "d\n04.07.2023\n5/5/2023\n"))).containsExactly("2023-07-04", "2023-05-05");
        assertRefused(csv("d: date", "d\n2023-01-01\n04/07/2023\n"), "in.csv:3: d: \"04/07/2023\"", "--date-order");
    }

    @Test
    void aRareContradictionIsRejectedAndARealOneStopsTheLoad() {
        assertThat(read(csv("d: date", "d\n" + "25/07/2023\n".repeat(150) + "07/25/2023\n01/02/2023\n")))
                .endsWith("152!invalid", "2023-02-01");
        assertRefused(
                csv("d: date", "d\n" + "25/07/2023\n".repeat(150) + "07/25/2023\n".repeat(50)),
                "disagree",
                "line 152",
                "--date-order");
        assertRefused(
                csv("a: date, b: date", "a,b\n" + "25/07/2023,01/02/2023\n".repeat(50) + "25/07/2023,01/22/2023\n"),
                "disagree",
                "--pattern");
    }

    @Test
    void theDecimalMarkIsAPointUnlessProvenAndSemicolonsNeedProof() {
        assertThat(read(csv("a: decimal, b: int", "a,b\n1.234,\"1,234\"\n"))).containsExactly("1.234|1234");
        assertThat(report.notes()).singleElement().asString().contains("decimal point assumed");
        assertThat(read(csv("a: decimal, b: int", "a;b\n1.234;1.234\n-7,5;1\n")))
                .containsExactly("1234|1234", "-7.5|1");
        assertRefused(csv("a: decimal, b: int", "a;b\n1.234;1\n"), "in.csv:2: a: \"1.234\"", "--decimal");
        assertThat(read(csv("a: int", "a\n\"2,000\"\n\"12,34\"\n"))).containsExactly("2000", "3!inexact");
    }

    @Test
    void patternsUnwrapSignsWithoutLooseningTheNumber() {
        assertThat(read(csv("a: decimal", "a\n\"$1,234.50\"\n($7.25)\n3\n\"$1,2,3\"\n")
                        .pattern("a", "$#,##0.00;($#,##0.00)")))
                .containsExactly("1234.50", "-7.25", "3", "5!invalid");
        assertThat(read(csv("a: decimal, b: double", "a;b\n-1.234,5 €;12,5%\n1;5\n")
                        .pattern("a", "#,##0.00 €")
                        .pattern("b", "0%")))
                .containsExactly("-1234.5|0.125", "3!invalid");
        assertThat(read(csv("d: {type: date, pattern: yy.MM.dd}", "d\n49.02.03\n50.02.30\n")
                        .yearFrom(1950)))
                .containsExactly("2049-02-03", "3!invalid");
        assertRefused(csv("d: date", "d\n1\n").pattern("d", "YYYY-MM-dd"), "yyyy");
    }

    @Test
    void twoDigitYearsAndZonesAreNeverGuessed() {
        assertThat(read(csv("d: date", "d\n31-Jan-50\n1/31/49\n24-01-31\n").yearFrom(1950)))
                .containsExactly("1950-01-31", "2049-01-31", "4!invalid");
        assertThat(read(csv("i: instant, t: datetime", "i,t\n2024-07-01 12:00,2024-07-01T12:00Z\n2024-03-31 02:30,\n")
                        .zone(ZoneId.of("Europe/Berlin"))))
                .containsExactly("2024-07-01 10:00:00Z|2024-07-01 14:00:00", "3!invalid");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "1 -2;int",
                "1 3000000000;long",
                "1 70000000000000000003;big_integer",
                "0.10 12.255;decimal(18,3)",
                "007 12;text",
                "+4912 +4913;text",
                "12E3 1;text",
                "1e-3 2;decimal(18,3)",
                "true NO;boolean",
                "y n;text",
                "NO no;text",
                "2024-01-31 2024-02-01T10:00;datetime",
                "2024-01-31T10:00Z;instant",
                "2024-01-31T10:00Z 2024-01-31T10:00;text",
                "20240131;int",
                "1/2/24;text",
                "10:15;time",
                "25:15;text",
                "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11;uuid",
                "1 a;text"
            })
    void theNarrowestSafeTypeIsInferred(String values, String type) {
        assertThat(Schemas.infer(
                                LoadSpec.from(file("in.csv", "v\n" + values.replace(' ', '\n')))
                                        .build(),
                                doubt -> {})
                        .entities()
                        .get(0)
                        .fields()
                        .get(0)
                        .type())
                .hasToString(type);
    }
}
