package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deferred triggers, row-level security, and servers and clients that are set up in less usual ways. */
class PostgresSettingsTest extends OnDatabase {
    @Override
    Vendor vendor() {
        return Vendor.POSTGRESQL;
    }

    private void deferredTrigger(String table, String fault) {
        db.run(
                "CREATE FUNCTION guard() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF " + fault
                        + " THEN RAISE 'refused'; END IF; RETURN NULL; END $$",
                "CREATE CONSTRAINT TRIGGER guard AFTER INSERT ON " + table
                        + " INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION guard()");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeferredTriggerThatJudgesRowsTogetherRunsAtTheEnd(boolean resumable) {
        sql("CREATE TABLE t (entry int, amount int)");
        deferredTrigger("t", "(SELECT sum(amount) FROM t WHERE entry = new.entry) <> 0");
        String unbalanced = "entry,amount\n7,5\n7,-4\n";
        assertRefused(csv("t", unbalanced).dryRun(true), "refused");
        assertRefused(
                csv("t", unbalanced).batchRows(1).resumable(resumable),
                "refused",
                "no single row",
                "Nothing was written");
        load(csv("t", "entry,amount\n1,5\n2,3\n1,-5\n2,-3\n").batchRows(1).resumable(resumable));
        assertThat(table("t")).hasSize(4);
    }

    @Test
    void aDeferredTriggerThatJudgesEachRowAloneRejectsIt() {
        sql("CREATE TABLE t (id int, amount int)");
        deferredTrigger("t", "new.amount < 0");
        load(csv("t", "id,amount\n1,5\n2,-1\n3,3\n"));
        assertThat(rejects()).containsExactly("3|database");
    }

    @Test
    void aDeferredTriggerSeesTheJobsLaterTables() {
        sql("CREATE TABLE head (id int PRIMARY KEY); CREATE TABLE line (head int REFERENCES head)");
        deferredTrigger("head", "NOT EXISTS (SELECT FROM line WHERE head = new.id)");
        file("head.csv", "id\n1\n");
        file("line.csv", "head\n1\n");
        assertThat(loader.run(Jobs.read(folder)))
                .extracting(report -> report.counts().loaded())
                .containsExactly(1L, 1L);
    }

    @Test
    void tenantsDoNotShareTheirLoads() {
        sql(
                "DROP ROLE IF EXISTS tenant; CREATE ROLE tenant LOGIN PASSWORD 'pw'; GRANT CREATE ON DATABASE tableload_test TO tenant; "
                        + "CREATE FUNCTION me() RETURNS text LANGUAGE sql AS $$ SELECT current_setting('app.tenant') $$; "
                        + "CREATE TABLE t (owner text DEFAULT me(), n int); ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON t USING (owner = me()); GRANT ALL ON t TO tenant");
        List<LoadReport.Outcome> outcomes = new ArrayList<>();
        for (String tenant : List.of("a", "b", "a")) {
            try (Loader own =
                    Loader.connect(db.as("tenant", "pw").url() + "&options=-capp.tenant%3D" + tenant, Map.of())) {
                outcomes.add(own.load(csv("t", "n\n1\nx\n").build()).outcome());
            }
        }
        assertThat(outcomes)
                .containsExactly(
                        LoadReport.Outcome.SUCCEEDED, LoadReport.Outcome.SUCCEEDED, LoadReport.Outcome.ALREADY_LOADED);
        assertThat(table("t")).containsExactly("a|1", "b|1");
        assertThat(rejects()).hasSize(2);
    }

    @Test
    void aLatin1DatabaseKeepsARejectThatItCannotSpell() {
        db.run(
                "DROP DATABASE IF EXISTS tableload_latin WITH (FORCE)",
                "CREATE DATABASE tableload_latin ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
        TestDatabase latin = new TestDatabase(vendor(), db.url().replace("tableload_test", "tableload_latin"));
        latin.run("CREATE TABLE t (name text PRIMARY KEY, n int)");
        try (Loader old = Loader.connect(latin.url(), Map.of())) {
            old.load(LoadSpec.from(file(
                            "Łódź.csv".replaceAll("\\P{ASCII}", "o"), "name,n,€\nOsló,1,\nŁódź 😀,2,\n{{U+0141}},x,\n"))
                    .into("t")
                    .mode(Mode.UPSERT)
                    .build());
            assertThat(old.ledger()
                            .rejects(RejectQuery.open())
                            .map(reject -> reject.fields().get("name")))
                    .containsExactly("Łódź 😀", "{{U+0141}}");
            old.ledger().fix(RejectQuery.open(), Map.of("n", "3"));
            assertThat(old.replay(RejectQuery.all()).get(0).counts()).isEqualTo(new Counts(2, 1, 0, 0, 1));
            assertThat(old.ledger().rejects(RejectQuery.open()).map(Reject::raw))
                    .containsExactly("Łódź 😀,2,");
        }
        assertThat(latin.rows("SELECT name FROM t ORDER BY n")).containsExactly("Osló", "{{U+0141}}");
    }

    @Test
    void aQueryIsPlannedAsInAnyOtherSession() {
        List<List<String>> rows = new ArrayList<>();
        loader.query("SHOW enable_seqscan", columns -> {}, rows::add);
        assertThat(rows).containsExactly(List.of("on"));
    }

    @Test
    void libpqsVariablesAndParametersAreFollowed() {
        Matcher url = Pattern.compile("//(.*):(\\d+)/.*user=(\\w+)(?:&password=(.*))?")
                .matcher(db.url());
        assumeTrue(url.find());
        Map<String, String> variables = new HashMap<>(Map.of(
                "PGHOST",
                url.group(1),
                "PGPORT",
                url.group(2),
                "PGUSER",
                url.group(3),
                "PGPASSWORD",
                Objects.toString(url.group(4), ""),
                "PGDATABASE",
                "tableload_test",
                "PGOPTIONS",
                "-c work_mem=7MB"));
        List<List<String>> rows = new ArrayList<>();
        for (String text : List.of("postgresql://", "postgresql:///?dbname=postgres")) {
            try (Loader other = Loader.connect(text, variables)) {
                other.query("SELECT current_database(), current_setting('work_mem')", columns -> {}, rows::add);
            }
        }
        assertThat(rows).containsExactly(List.of("tableload_test", "7MB"), List.of("postgres", "7MB"));
        Map.of(
                        "PGSSLMODE",
                        "verify-full",
                        "PGCHANNELBINDING",
                        "require",
                        "PGSSLCRL",
                        "list.pem",
                        "PGHOST",
                        "/run/postgresql")
                .forEach((name, value) -> {
                    Map<String, String> stricter = new HashMap<>(variables);
                    stricter.put(name, value);
                    assertThatThrownBy(
                                    () -> Loader.connect("postgresql://", stricter)
                                            .close(),
                                    name)
                            .isInstanceOf(LoadException.class);
                });
    }

    @Test
    @SuppressWarnings("ThreeLetterTimeZoneID") // Such a name is the point.
    void aZoneThatTheServerLacksDoesNotMatter() {
        sql("CREATE TABLE t (id int, at timestamptz)");
        TimeZone own = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("IST"));
        try (Loader indian = Loader.connect(db.url(), Map.of())) {
            indian.load(csv("t", "id,at\n1,2024-01-31 10:00\n")
                    .zone(ZoneId.of("SystemV/AST4"))
                    .build());
            assertThat(TimeZone.getDefault().getID()).isEqualTo("IST");
        } finally {
            TimeZone.setDefault(own);
        }
        assertThat(table("t")).containsExactly("1|2024-01-31 14:00:00+00");
    }

    @Test
    void aStatementTimeoutNamesARemedyThatWorks() {
        sql(
                "CREATE TABLE t (id int, n int CHECK (pg_sleep(0.4) IS NOT NULL)); ALTER DATABASE tableload_test SET statement_timeout = 1000");
        LoadSpec spec = csv("t", "id\n1\n2\n3\n").build();
        try (Loader limited = Loader.connect(db.url(), Map.of());
                Loader free = Loader.connect(db.url() + "&options=-c%20statement_timeout=0", Map.of())) {
            assertThatThrownBy(() -> limited.load(spec))
                    .hasMessageContaining("add options=-c%20statement_timeout=0 to the URL");
            assertThat(free.load(spec).counts().loaded()).isEqualTo(3);
        }
    }
}
