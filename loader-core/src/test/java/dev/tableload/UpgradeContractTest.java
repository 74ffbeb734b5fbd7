package dev.tableload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.LoadReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Source;
import dev.tableload.testing.Vendor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

/** A ledger that an earlier release wrote opens whole. */
class UpgradeContractTest extends Contract {
    private void writeVersionOne() throws IOException {
        assumeTrue(
                List.of(Vendor.H2, Vendor.POSTGRESQL, Vendor.MARIADB).contains(vendor),
                "the first version had only these");
        String schema = vendor == Vendor.H2 ? "TABLELOAD" : "tableload";
        Flyway.configure()
                .dataSource(db.url(), null, null)
                .schemas(schema)
                .table(vendor == Vendor.H2 ? "HISTORY" : "history")
                .locations("classpath:dev/tableload/migrations/" + vendor.name().toLowerCase(Locale.ROOT))
                .placeholders(Map.of("schema", schema))
                .target("1")
                .load()
                .migrate();
        try (InputStream rows =
                getClass().getResourceAsStream("ledger-v1/" + vendor.name().toLowerCase(Locale.ROOT) + ".sql")) {
            db.run(new String(rows.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("--"))
                    .toArray(String[]::new));
        }
        sql(
                "CREATE TABLE a (id int, qty int); INSERT INTO a VALUES (1, 1), (3, 3); CREATE TABLE b (id int, qty int); INSERT INTO b VALUES (11, 1), (12, 2)");
    }

    private static LoadSpec.Builder stream(String name, String text) {
        return LoadSpec.from(List.of(Source.of(name, new ByteArrayInputStream(text.getBytes(UTF_8)))));
    }

    @Test
    void itsLoadsAreKnownResumedAndReplayed() throws Exception {
        writeVersionOne();
        assertThat(atOnce(
                        2,
                        () -> load(stream("a.csv", "id,qty\n1,1\n2,x\n3,3\n").nullMarker("NA"))
                                .outcome()))
                .containsOnly(LoadReport.Outcome.ALREADY_LOADED);
        assertRefused(stream("a.csv", "id,qty\n1,1\n4,4\n"), "begins with the same record");
        LoadReport resumed =
                load(stream("b.csv", "id,qty\n11,1\n12,2\n13,x\n14,4\n").resumable(true));
        assertThat(resumed.id()).isEqualTo(2);
        assertThat(table("b")).containsExactly("11|1", "12|2", "14|4");
        loader.ledger().fix(RejectQuery.open().withLoad(1L), Map.of("qty", "2"));
        loader.replay(RejectQuery.open().withLoad(1L));
        assertThat(table("a")).containsExactly("1|1", "2|2", "3|3");
    }
}
