package dev.tableload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.Fix;
import dev.tableload.report.FixOptions;
import dev.tableload.report.FixReport;
import dev.tableload.report.Ledger;
import dev.tableload.report.Reason;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.Code;
import dev.tableload.row.Reject;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Finding all of a row's problems, and mending them in one round. */
class RepairContractTest extends Contract {
    private static final RejectQuery OPEN = RejectQuery.open();

    @BeforeEach
    void tables() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1); CREATE TABLE t (id int PRIMARY KEY, p int, qty int, n numeric(9,3), tier varchar(9), due date,"
                        + " CONSTRAINT parent FOREIGN KEY (p) REFERENCES p (id), CONSTRAINT positive CHECK (n > 0))");
    }

    private List<String> problems() {
        return loader.ledger()
                .rejects(OPEN)
                .map(reject -> reject.problems().stream()
                        .map(problem -> problem.code().toString())
                        .sorted()
                        .collect(joining(" ")))
                .toList();
    }

    @Test
    void aRowsProblemsAreAllFoundAtOnceAndNoneIsMadeUp() {
        // Its metadata does not tell whether a trigger would change the row.
        assumeTrue(vendor != Vendor.FIREBIRD);
        load(csv("t", "id,p,qty,n,tier\n1,1,1,1,a\n1,9,x,-1,B\n1,9,1,-1,a\n4,1,x,1,A\n5,,x,,\n")
                .set("tier", "toLowerCase(tier)")
                .check("tier == 'a'")
                .check("qty is not null"));
        assertThat(problems())
                .containsExactly(
                        // JDBC's metadata has no checks to try one by one.
                        (vendor.isOther() ? "" : "check ") + "duplicate foreign_key invalid rule",
                        (vendor.isOther() ? "" : "check ") + "duplicate foreign_key",
                        "invalid",
                        "invalid");
        Ledger ledger = loader.ledger();
        assertThat(ledger.count(OPEN.withColumn("p").withValue("9"))).isEqualTo(2);
        assertThat(ledger.count(OPEN.withCode(Code.FOREIGN_KEY).withValue("9"))).isEqualTo(2);
        assertThat(ledger.count(OPEN.withCode(Code.RULE))).isEqualTo(1);
        assertThat(ledger.count(OPEN.withColumn("p").withValue("x"))).isZero();
        assertThat(ledger.count(OPEN.withColumn("p").withCode(Code.INVALID))).isZero();
    }

    @Test
    void theSummaryTellsFixedFromUnfixedUntilAReplayTriesThem() {
        load(csv("t", "qty,id,due\n1,1,\nx,2,never\ny,3,\n"));
        Ledger ledger = loader.ledger();
        ledger.fix(OPEN.withValue("never"), Map.of("due", "2024-01-01"));
        assertThat(ledger.summary(OPEN))
                .extracting(Reason::column, Reason::count, Reason::fixed)
                .containsExactly(tuple("qty", 2L, 0L), tuple("due", 1L, 1L));
        assertThat(firstReject().fields().keySet()).containsExactly("qty", "id", "due");
        assertThat(firstReject().history().fixed().time())
                .isBetween(Instant.now().minusSeconds(60), Instant.now());
        long replay = loader.replay(OPEN).get(0).id();
        assertThat(ledger.summary(OPEN))
                .extracting(Reason::column, Reason::count, Reason::fixed)
                .containsExactly(tuple("qty", 2L, 0L));
        StringWriter page = new StringWriter();
        ledger.writeReport(firstReject().loadId(), page);
        assertThat(page.toString())
                .contains(
                        "<th>qty</th><th>id</th><th>due</th>",
                        "class=\"cell bad\" colspan=\"1\">x<",
                        "found by a replay, load " + replay);
        ledger.dismiss(OPEN);
        assertThat(ledger.rejects(RejectQuery.all()))
                .allSatisfy(reject ->
                        assertThat(reject.history().dismissed().user()).isNotBlank());
    }

    @Test
    void aComputedFixReadsTheFilesSpellingAndChangesAllOrNone() {
        load(csv("t", "id;n;tier;qty\n1;1,5;a;1\n2;-1,234;GOLD;2\n3;-2,5;Tin;lots\n"));
        Ledger ledger = loader.ledger();
        List<Fix> fixes = List.of(Fix.compute("n", "-toBigDecimal(n)"), Fix.compute("tier", "toLowerCase(tier)"));
        assertThat(ledger.fix(OPEN, fixes, true).fields())
                .containsExactly(
                        new FixReport.Field("n", 2, "-1,234", "1.234"), new FixReport.Field("tier", 2, "GOLD", "gold"));
        assertThatThrownBy(() -> ledger.fix(OPEN, List.of(Fix.compute("qty", "qty * 2")), false))
                .hasMessageContainingAll("\"lots\"", "Nothing was changed");
        assertThat(firstReject().fields()).containsEntry("n", "-1,234").containsEntry("qty", "2");
        ledger.fix(OPEN, fixes, false);
        ledger.fix(OPEN, List.of(Fix.compute("n", "n * 2"), Fix.set("qty", "7")), false);
        loader.replay(OPEN);
        assertThat(db.rows("SELECT tier FROM t WHERE n IN (2.468, 5) ORDER BY id"))
                .containsExactly("gold", "tin");
    }

    @Test
    void anEditToASoundCellMustBeAcceptedAndAnAddedColumnIsPassedOver() throws IOException {
        load(csv("t", "id,due,qty,tier\n1,31/01/2024,1,\n2,09/01/2024,x,é\n3,,y,\n"));
        Ledger ledger = loader.ledger();
        StringWriter out = new StringWriter();
        ledger.export(OPEN, out);
        String edited = out.toString()
                .substring(1)
                .replace("09/01/2024,x", "1/9/2024,2")
                .replace(",,,3,", ",x,ask Ann,3,")
                .replace("\r\n", ",mine\r\n");
        Path file = Files.writeString(folder.resolve("edited.csv"), edited, ISO_8859_1);
        FixOptions latin = FixOptions.USUAL.withEncoding(ISO_8859_1);
        assertThatThrownBy(() -> ledger.fixFrom(file)).hasMessageContaining("--encoding");
        assertThatThrownBy(() -> ledger.fixFrom(file, latin))
                .hasMessageContainingAll("due: 1 cell, such as \"09/01/2024\" to \"1/9/2024\"", "--accept due");
        FixReport planned =
                ledger.fixFrom(file, latin.withAccepted(List.of("due")).withDryRun(true));
        assertThat(ledger.rejects(OPEN))
                .hasSize(2)
                .allMatch(reject -> reject.history().equals(Reject.History.NONE));
        assertThat(ledger.fixFrom(file, latin.withAccepted(List.of("due"))))
                .isEqualTo(planned)
                .isEqualTo(new FixReport(
                        1,
                        1,
                        1,
                        List.of(
                                new FixReport.Field("due", 1, "09/01/2024", "1/9/2024"),
                                new FixReport.Field("qty", 1, "x", "2")),
                        List.of("mine")));
        assertThat(db.rows("SELECT status, note FROM tableload.rejects ORDER BY id"))
                .containsExactly("open|~", "dismissed|ask Ann");
    }

    @Test
    void aCarriedValueSurvivesALaterStepForTheReplay() {
        load(csv("t", "id,qty,tier\n1,1,a\n2,x,\n").carry("tier").set("tier", "tier + '!'"));
        loader.ledger().fix(OPEN, Map.of("qty", "2"));
        loader.replay(OPEN);
        assertThat(db.rows("SELECT tier FROM t")).containsExactly("a!", "a!");
    }
}
