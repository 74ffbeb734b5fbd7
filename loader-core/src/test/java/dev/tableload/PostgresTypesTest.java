package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tableload.report.ColumnChanges;
import dev.tableload.report.LoadReport;
import dev.tableload.spec.WriteMethod;
import dev.tableload.testing.Vendor;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types that only the server reads are stored as written, or rejected. */
class PostgresTypesTest extends OnDatabase {
    @Override
    Vendor vendor() {
        return Vendor.POSTGRESQL;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            money | 12,50 | $12.50
            money | ($1.234,5) | -$1,234.50
            money | 1,005 | !inexact
            money[] | {1.5,"2,25",NULL} | {$1.50,$2.25,NULL}
            daterange | [01/02/2024,03/04/2024) | [2024-02-01,2024-04-03)
            daterange | ( 01/02/2024 ,) | [2024-02-02,)
            daterange | empty | empty
            daterange | [2024-01-01 10:00,) | !inexact
            daterange | [2024-01-01 | !invalid
            datemultirange | {[01/02/2024,02/02/2024), empty, [01/03/2024,)} | {[2024-02-01,2024-02-02),[2024-03-01,)}
            tsrange | [01/02/2024 10:00+02,infinity) | ["2024-02-01 08:00:00",infinity)
            daterange[] | {"[01/02/2024,)"} | {"[2024-02-01,)"}
            name | ééééééééééééééééééééééééééééééé | ééééééééééééééééééééééééééééééé
            name | éééééééééééééééééééééééééééééééé | !too_long
            "char" | ab | !too_long
            "char"[] | {a,bc} | !too_long
            interval | 1.1234567 seconds | !inexact
            interval day | 3 | 3 days
            interval day | 1.5 | !inexact
            interval year | 24 months | 2 years
            interval year | 18 months | !inexact
            interval year | soon | !invalid
            interval minute to second(1) | 1:30.5 | 00:01:30.5
            interval(0) | 1500 ms | !inexact
            interval hour[] | {1 hour,90 minutes} | !inexact
            timetz(0) | 10:00:00.6+02 | !inexact
            timetz(0) | 10:00:00.0+02 | 10:00:00+02
            item | (1.25,01/02/2024,"a ""b""\",2 days) | (1.25,2024-02-01,"a ""b""\","2 days")
            item | (,,"",) | (,,"",)
            item | (1.255,,,) | !inexact
            item | (,,,36 hours) | !inexact
            item[] | {"(1.255,,,)"} | !inexact
            price | 1,005 | !inexact
            numeric | nan | NaN
            numeric | -Infinity | -Infinity
            numeric(5,2) | NaN | NaN
            numeric(5,2) | Infinity | !invalid
            numeric[] | {1,NaN} | {1,NaN}
            doc[] | {"{}","[1]"} | {"{}",[1]}
            """)
    void aValueIsStoredAsWrittenOrRejected(String type, String text, String expected) {
        sql(
                "CREATE TYPE item AS (n numeric(5,2), day date, v text, span interval day); CREATE DOMAIN price AS money; CREATE DOMAIN doc AS jsonb; CREATE TABLE t (id int, day date, n numeric, v "
                        + type + ")");
        for (WriteMethod method : WriteMethod.values()) {
            sql("TRUNCATE t");
            LoadReport report = load(csv("t", "id;day;n;v\n1;31/01/2024;1,5;\n2;;;" + text + "\n")
                    .quote(null)
                    .method(method));
            assertThat(
                            report.examples().isEmpty()
                                    ? db.value("SELECT v::text FROM t WHERE id = 2")
                                    : "!" + report.examples().get(0).problem().code())
                    .isEqualTo(expected);
        }
    }

    @Test
    void partsAreProofAndAreRoundedOnRequest() {
        sql("CREATE TABLE t (id int, r daterange, m money, i interval year)");
        assertRefused(csv("t", "id;r\n1;[01/02/2024,)\n"), "--date-order");
        LoadReport report = load(csv("t", "id;r;m;i\n1;[01/02/2024,13/02/2024);1,0051;18 months\n")
                .round(true));
        assertThat(db.rows("SELECT r, m::numeric, i::text FROM t"))
                .containsExactly("[2024-02-01,2024-02-13)|1.01|1 year");
        assertThat(report.changes())
                .containsExactly(new ColumnChanges("m", 0, 0, 1, 0, 0), new ColumnChanges("i", 0, 0, 1, 0, 0));
    }

    @Test
    void numbersWithLargeExponentsAreNeverWrittenOut() {
        sql("CREATE TABLE t (v text, n numeric, fixed numeric(400,200))");
        List<String> numbers = List.of("1e131071", "-1.2345e100", "12e99", "123456e-16000", "1.50e-99", "0e-100");
        load(csv(
                "t",
                lines(
                        "v,n,fixed",
                        3000,
                        i -> numbers.get(i % 6) + "," + numbers.get(i % 6) + "," + (i - 1500) + ".25")));
        assertThat(
                        db.value(
                                "SELECT count(*), sum(fixed)::float8 FROM t WHERE n = v::numeric AND scale(n) = scale(v::numeric)"))
                .isEqualTo("3000|1500.5");
    }
}
