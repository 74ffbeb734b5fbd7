package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tableload.report.RejectQuery;
import dev.tableload.schema.SchemaDef;
import dev.tableload.spec.Job;
import dev.tableload.spec.Mode;
import dev.tableload.testing.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;

class JobContractTest extends Contract {
    private static final String TABLES =
            "CREATE TABLE shop (id int PRIMARY KEY, name varchar(9));\nCREATE TABLE sale (id int PRIMARY KEY, shop int, FOREIGN KEY (shop) REFERENCES shop (id));\n";

    private Job job(String yaml) {
        return Jobs.read(file("job.yaml", yaml), Map.of("DAY", "mon"), settings -> {});
    }

    @Test
    void migrationsRunFirstThenParentsAndARefreshDeletesChildrenFirst() throws IOException {
        Files.createDirectory(folder.resolve("sql"));
        file("sql/V1__tables.sql", TABLES);
        file("shops.csv", "id,name\n1,a\n");
        file("mon.csv", "id,shop\n1,1\n");
        String yaml =
                "migrations: sql\ndefaults: {mode: replace}\nloads:\n  - {table: sale, source: '${DAY}.csv'}\n  - {table: shop, source: shops.csv}\n";
        assertThatThrownBy(() -> loader.run(job(yaml).asDryRun())).hasMessageContaining("migrations that have not run");
        assertThat(loader.run(job(yaml)))
                .extracting(report -> report.table().replaceFirst(".*\\.", ""))
                .containsExactly("shop", "sale");
        file("shops.csv", "id,name\n2,b\n");
        assertThatThrownBy(() -> loader.run(job(yaml)))
                .hasMessageContainingAll("sale: the replace has 1 reject", "Nothing was written to any table");
        file("mon.csv", "id,shop\n5,2\n");
        loader.run(job(yaml).asDryRun());
        assertThat(table("shop")).containsExactly("1|a");
        loader.run(job(yaml));
        assertThat(table("sale")).containsExactly("5|2");
    }

    @Test
    void aFolderIsAJobAndItsRejectsReplayParentsFirst() {
        sql(TABLES.strip().replace("\n", " "));
        file("README.md", "About these files");
        file("sale.csv", "id,shop\n1,1\n2,2\n");
        file("Shop.csv", "id,name\n1,a\n2,far too long\n");
        loader.run(Jobs.read(folder));
        loader.ledger().fix(RejectQuery.all().withTable("shop"), Map.of("name", "b"));
        loader.replay(RejectQuery.all());
        assertThat(table("sale")).containsExactly("1|1", "2|2");
    }

    @Test
    void aCycleIsNamedOrDeferred() {
        String tables = vendor == Vendor.SQLITE
                ? "CREATE TABLE a (id int PRIMARY KEY, b int CONSTRAINT back REFERENCES b (id)%s); CREATE TABLE b (id int PRIMARY KEY, a int REFERENCES a (id))"
                : "CREATE TABLE a (id int PRIMARY KEY, b int); CREATE TABLE b (id int PRIMARY KEY, a int REFERENCES a (id)); ALTER TABLE a ADD CONSTRAINT back FOREIGN KEY (b) REFERENCES b (id)%s";
        sql(tables.formatted(""));
        file("a.csv", "id,b\n1,2\n1,2\n");
        file("b.csv", "id,a\n2,1\n");
        assertThatThrownBy(() -> loader.run(Jobs.read(folder)))
                .hasMessageContainingAll("cycle", "a -> ", "back", "DEFERRABLE");
        if (vendor == Vendor.POSTGRESQL || vendor == Vendor.SQLITE) {
            sql(
                    vendor == Vendor.SQLITE
                            ? "DROP TABLE a; DROP TABLE b; " + tables.formatted(" DEFERRABLE INITIALLY DEFERRED")
                            : "ALTER TABLE a ALTER CONSTRAINT back DEFERRABLE");
            loader.run(Jobs.read(folder));
            loader.run(
                    Jobs.read(folder, Map.of(), load -> load.mode(Mode.REPLACE).maxRejects(1)));
            assertThat(table("a")).containsExactly("1|2");
        }
    }

    @Test
    void aJobFilesMistakesHaveTheirLine() {
        assertThatThrownBy(() -> job("loads:\n  - source: a.csv\n    maxReject: 1\n"))
                .hasMessageEndingWith("job.yaml:3: unknown name \"maxReject\"; the nearest is \"maxRejects\"");
        assertThatThrownBy(() -> job("db: ${NOWHERE}\n"))
                .hasMessageContaining("job.yaml:1: the environment variable NOWHERE is not set");
        assertThatThrownBy(() -> job("db: \"postgresql://u:hunter2@h/d\nloads: [\n"))
                .hasMessageContaining("job.yaml:")
                .hasMessageNotContaining("hunter2");
    }

    static final class R__Shops extends LoadMigration {
        R__Shops(Path file) {
            super(file, load -> load.into("shop").mode(Mode.UPSERT));
        }
    }

    @Test
    void aMigrationLoadsInsideFlywaysTransactionAndFollowsItsFile() throws IOException {
        Files.createDirectory(folder.resolve("sql"));
        file("sql/V1__tables.sql", TABLES);
        if (vendor.isOther()) {
            loader.ledger().init(List.of());
        }
        Function<String, Integer> migrate = text -> Flyway.configure()
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .dataSource(db.url(), null, null)
                .locations("filesystem:" + folder.resolve("sql"))
                .javaMigrations(new R__Shops(file("shops.csv", text)))
                .load()
                .migrate()
                .migrationsExecuted;
        assertThat(migrate.apply("id,name\n1,a\n")).isEqualTo(2);
        assertThat(migrate.apply("id,name\n1,a\n")).isZero();
        assertThat(migrate.apply("id,name\n1,b\n")).isEqualTo(1);
        assertThatThrownBy(() -> migrate.apply("id,name\n1,c\nx,d\n")).hasStackTraceContaining("--max-rejects 0");
        assertThat(table("shop")).containsExactly("1|b");
        // Where one transaction locks all others out, the failure cannot be recorded beside it.
        assertThat(db.rows("SELECT status FROM tableload.loads ORDER BY id"))
                .startsWith("succeeded", "succeeded")
                .hasSize(vendor == Vendor.SQLITE || vendor.isOther() ? 2 : 3);
    }

    @Test
    void aTableRoundTripsThroughItsSchema() {
        sql(
                "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE t (id AUTO PRIMARY KEY, code char(3) NOT NULL UNIQUE, price numeric(8,2) DEFAULT 1.5 NOT NULL, note varchar(20) DEFAULT 'it''s: #1', p int REFERENCES p (id), seen STAMP, "
                        + "tag uuid DEFAULT NEW_UUID, twice int GENERATED ALWAYS AS (p * 2)"
                        + (vendor == Vendor.POSTGRESQL ? " STORED" : "") + ", CHECK (price > 0))");
        SchemaDef first = loader.describe(List.of("t"));
        SchemaDef reread = schema(Schemas.toYaml(first));
        assertThat(reread).isEqualTo(first);
        sql("DROP TABLE t");
        db.run(Schemas.ddl(reread.entities().get(0), vendor.dialect()));
        // The standard dialect has one spelling for each type.
        assertThat(loader.describe(List.of("t")))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(vendor.isOther() ? ".*sql.*" : "none")
                .isEqualTo(first);
        assertThat(loader.compare(first.entities().get(0), "t"))
                .isEqualTo(new Schemas.Comparison(List.of(), List.of()));
    }

    @Test
    void aSchemaThatConflictsWithItsTableIsReportedBeforeTheFirstRow() {
        sql("CREATE TABLE t (id int, qty smallint)");
        Map.of(
                        "qyt: int",
                        "\"qyt\" is no column of",
                        "qty: date",
                        "makes qty date, but the column is short",
                        "qty: {default: 70000}",
                        "\"70000\" is out of range",
                        "qty: {min: low}",
                        "\"low\" is not a number")
                .forEach((field, words) -> {
                    SchemaDef schema = schema("entities: {t: {fields: {" + field + "}}}");
                    assertRefused(csv("t", "id,qty\n1,2\n").schema(schema), words);
                    assertThat(loader.compare(schema.entities().get(0), "t").conflicts())
                            .singleElement()
                            .asString()
                            .contains(words);
                });
        assertThat(table("t")).isEmpty();
    }
}
