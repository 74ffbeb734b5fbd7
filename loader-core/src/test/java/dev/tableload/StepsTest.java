package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.report.Reason;
import dev.tableload.report.RunningLoadMXBean;
import dev.tableload.row.Reject;
import dev.tableload.row.Row;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spi.EditableRow;
import dev.tableload.spi.Filter;
import dev.tableload.spi.Processor;
import dev.tableload.spi.RowFunction;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepsTest extends WithoutDatabase {
    private static final String ROW = "n,price,word,day,gap,loose,Two Words\n7,1.50,Fern,2024-02-29,,10,x\n";

    private LoadSpec.Builder row() {
        return csv("n: int, price: decimal, word: text, day: date, gap: int, out: text", ROW)
                .ignore("loose")
                .ignore("Two Words");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
    n / 2 ¦ 3.5
    010 + -n * 2 % 4 ¦ 8
    0.1 + 0.2 == 0.3 ¦ true
    price * 100000000000000000000 ¦ 150000000000000000000.00
    9223372036854775807 - 1 ¦ 9223372036854775806
    gap + 1 ¦ ~
    gap > 1 or n = 7 ¦ true
    gap > 1 && n = 7 ¦ ~
    not gap > 1 and false ¦ false
    gap is null ? 'it''s' : word ¦ it's
    n in (1, 7.0) ¦ true
    n not in (1, gap) ¦ ~
    loose > 9 ¦ true
    ${two words} + "!" ¦ x!
    day >= '2024-02-01' ¦ true
    year(addDays(day, 307)) ¦ 2025
    daysBetween('2024-02-01', day) ¦ 28
    toDatetime('1999-08-21T15:31:50+02:00') ¦ 1999-08-21 13:31:50
    parseDate('3/2/2001', 'd/M/uuuu') ¦ 2001-02-03
    toInt('12.0') + parseDouble(price) ¦ 13.5
    coalesce(gap, price) ¦ 1.50
    decode(word, 'Moss', 1, 'Fern', 2, 0) ¦ 2
    concat(toUpperCase(word), gap, length('😀'), substring(word, 1, 3)) ¦ FERN1er
    matches(word, '\\w+') && contains(word, 'er') && endsWith(word, 'n') ¦ true
    round(abs(-n) / 3, 2) ¦ 2.33
    year(now()) >= 2024 ¦ true
    twice(n) ¦ 14
    """)
    void expressionsAreExactAndNullsBehaveAsInSql(String expression, String value) {
        assertThat(read(row().set("out", expression)))
                .singleElement()
                .asString()
                .endsWith("|" + value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '§', textBlock = """
    prcie > 0 ¦ character 1 of "prcie > 0": there is no field "prcie"; did you mean "price"?
    n > word ¦ character 3 of "n > word": expected a number, but this is text
    n > 1 and ¦ character 10 of "n > 1 and": expected a value, but found the end
    n + 1 ¦ expected true or false
    lenght(word) > 1 ¦ did you mean "length"?
    day > '2024-02-30' ¦ February 2024 has 29 days
    gap == null ¦ is null
    loose > ${two words} ¦ has no type
    matches(word, '(') ¦ not a regular expression
    word.getClass() ¦ cannot read
    out == 'a' ¦ no earlier step sets it
    """)
    void mistakesAreFoundBeforeTheFirstRow(String expression, String words) {
        assertRefused(row().check(expression), words);
    }

    @Test
    void expressionsHaveLimits() {
        assertRefused(row().check("(".repeat(60) + "true" + ")".repeat(60)), "limit of 50");
        assertRefused(row().check("n" + "+n".repeat(600) + ">0"), "limit of 500");
        assertRefused(row().check("word == '" + "x".repeat(10_000) + "'"), "10,000 characters");
        assertThat(read(csv("v: text", "v\n" + "a".repeat(60) + "\n").check("matches(v, '(.*a){25}b')")))
                .containsExactly("2!rule");
    }

    @Test
    void aFailureRejectsItsRowAndUnknownPassesACheckButNotAFilter() {
        assertThat(read(csv("a: int, b: int", "a,b\n0,1\n,1\n1,\n1,1\n20,1\n")
                        .check("10 / a >= 1")
                        .filter("b > 0")))
                .containsExactly("2!rule", "~|1", "4!filter", "1|1", "6!rule");
        assertThat(report.counts()).isEqualTo(new Counts(5, 2, 0, 1, 2));
        assertThat(read(csv("a: int", "a\n1\n2\n").filter("a > 1").keepFiltered(false)))
                .containsExactly("2");
        assertThat(report.counts().filtered()).isEqualTo(1);
        assertRefused(csv("a: int", "a\n1\n0\n").check("a > 0").maxRejects(0), "--max-rejects 0");
    }

    @Test
    void stepsRunInOrderAndCarryByTheKeysValue() {
        assertThat(read(csv("pot: text, level: decimal", "pot,level,zone\na,5,in\nb,,in\na,9,out\na,,in\n,,in\n")
                        .filter("zone == 'in'")
                        .carry("level", "pot")
                        .defaultValue("level", "1")
                        .set("level", "level * 2")))
                .containsExactly("a|10", "b|2", "4!filter", "a|10", "~|2");
    }

    @Test
    void statefulStepsSeeFileOrderAcrossThreadsAndBatches() {
        assertThat(read(csv("i: int, v: int", OnDatabase.lines("i,v", 60_000, i -> i + "," + (i % 1000 == 1 ? i : "")))
                        .carry("v")
                        .batchRows(300)))
                .isEqualTo(IntStream.rangeClosed(1, 60_000)
                        .mapToObj(i -> i + "|" + ((i - 1) / 1000 * 1000 + 1))
                        .toList());
    }

    @Test
    void fieldRulesComeAfterDefaults() {
        String fields =
                "n: {type: int, min: 0.5, max: 9, default: 1}, w: {required: true, allowBlank: false, minLength: 2, maxLength: 3, pattern: '[a-z ]+'}, r: {allowed: [A, '1.10']}";
        assertThat(read(csv(
                        fields,
                        "n,w,r\n,ab,1.10\n0,ab,A\n10,ab,A\n1,,A\n1,\"  \",A\n1,a,A\n1,abcd,A\n1,AB,A\n1,ab,1.1\n")))
                .containsExactly(
                        "1|ab|1.10",
                        "3!out_of_range",
                        "4!out_of_range",
                        "5!missing",
                        "6!rule",
                        "7!rule",
                        "8!too_long",
                        "9!rule",
                        "10!rule");
    }

    record AtLeast(int least) implements Filter {
        @Override
        public boolean test(Row row) {
            return row.getDecimal("n").intValue() >= least;
        }
    }

    @Test
    void oneJavaFilterServesAsCheckAndAsFilterAndItsBugFailsTheLoad() {
        assertThat(read(csv("n: int", "n\n-1\n5\n50\n").check(new AtLeast(0)).filter(new AtLeast(10))))
                .containsExactly("2!rule", "3!filter", "50");
        assertThat(report.reasons())
                .extracting(Reason::reason)
                .containsExactly("AtLeast[least=0]", "AtLeast[least=10]");
        assertRefused(
                csv("n: int, m: int", "n,m\n,1\n").check(new AtLeast(0)),
                "in.csv:2: AtLeast[least=0] failed",
                "NullPointerException");
    }

    public static final class Twice implements RowFunction {
        @Override
        public String name() {
            return "twice";
        }

        @Override
        public List<FieldType> parameters() {
            return List.of(FieldType.LONG);
        }

        @Override
        public FieldType result() {
            return FieldType.LONG;
        }

        @Override
        public Object apply(List<Object> arguments) {
            return 2 * (Long) arguments.get(0);
        }
    }

    public static final class Numbering implements Processor<Numbering.Settings> {
        public record Settings(String intoField, Optional<Long> start) {}

        private String field;
        private long next;

        @Override
        public String name() {
            return "numbering";
        }

        @Override
        public Class<Settings> configuration() {
            return Settings.class;
        }

        @Override
        public void setUp(Settings settings, Fields fields) {
            field = settings.intoField();
            next = settings.start().orElse(1L);
            fields.writes(field);
        }

        @Override
        public void process(EditableRow row) {
            if (row.get("v") == null) {
                row.reject("no v");
            } else {
                row.set(field, next++);
            }
        }
    }

    @Test
    void aProcessorHasTypedSettingsAndItsOwnState() {
        Function<Map<String, String>, LoadSpec.Builder> with =
                properties -> csv("n: byte, v: text, w: text", "v,w\na,\n,x\nb,\nc,\n")
                        .processor("Numbering", properties)
                        .batchRows(1);
        assertThat(read(with.apply(Map.of("into field", "n", "start", "126"))))
                .containsExactly("126|a|~", "3!rule", "127|b|~", "5!out_of_range");
        assertRefused(with.apply(Map.of()), "\"intoField\" is required");
        assertRefused(with.apply(Map.of("into field", "n", "strat", "1")), "did you mean \"start\"");
        assertRefused(with.apply(Map.of("into field", "n", "start", "soon")), "\"start\" is wrong");
        assertRefused(with.apply(Map.of("into field", "nowhere")), "no field \"nowhere\"");
    }

    @Test
    void aRunningLoadShowsItsStepsOverJmx() throws Exception {
        var server = ManagementFactory.getPlatformMBeanServer();
        ObjectName loads = new ObjectName("dev.tableload:type=Load,*");
        List<Object> seen = new ArrayList<>();
        try (Loader loader = Loader.connect("jdbc:h2:mem:jmx")) {
            loader.load(
                    csv("n: int", "n\n1\n2\n3\n")
                            .create(true)
                            .filter("n > 1")
                            .batchRows(3)
                            .build(),
                    new LoadListener() {
                        @Override
                        public void setAside(Reject reject) {}

                        @Override
                        public void progress(String table, Counts counts, double done) {
                            RunningLoadMXBean load = JMX.newMXBeanProxy(
                                    server,
                                    server.queryNames(loads, null).iterator().next(),
                                    RunningLoadMXBean.class);
                            seen.addAll(List.of(load.getCounts(), load.getSteps()));
                        }
                    });
        }
        assertThat(seen)
                .containsExactly(new Counts(3, 2, 0, 1, 0), List.of(new RunningLoadMXBean.StepCounts("n > 1", 3, 1)));
        assertThat(server.queryNames(loads, null)).isEmpty();
    }
}
