package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.report.Counts;
import dev.tableload.report.LoadListener;
import dev.tableload.report.LoadReport;
import dev.tableload.report.MigrationReport;
import dev.tableload.report.RejectQuery;
import dev.tableload.report.Verification;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import dev.tableload.schema.IndexDef;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import dev.tableload.spec.Mode;
import dev.tableload.spec.Source;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Migrating into each database. */
class MigrationContractTest extends Contract {
    private static final String[] SHOP = {
        "CREATE TABLE shop (id AUTO PRIMARY KEY, name varchar(20) DEFAULT 'it''s' NOT NULL, boss int, CONSTRAINT one_name UNIQUE (name))",
        "CREATE TABLE staff (id int PRIMARY KEY, shop int NOT NULL, mentor int, wage numeric(8,2), CONSTRAINT works_in FOREIGN KEY (shop) REFERENCES shop (id) ON DELETE CASCADE,"
                + " CONSTRAINT learns_from FOREIGN KEY (mentor) REFERENCES staff (id))",
        "CREATE TABLE sale (staff int, note varchar(9), CONSTRAINT sold_by FOREIGN KEY (staff) REFERENCES staff (id))",
        "CREATE INDEX by_wage ON staff (wage)",
        "INSERT INTO shop (id, name) VALUES (1, 'north'), (2, 'south')",
        "INSERT INTO staff VALUES (10, 1, NULL, 1.50), (20, 2, NULL, 2), (11, 1, 20, 3), (12, 1, 11, NULL)",
        "INSERT INTO sale VALUES (10, ''), (10, ''), (12, ' x '), (NULL, NULL)"
    };

    private TestDatabase source(Vendor kind, String... statements) {
        Optional<TestDatabase> found = kind.freshDatabase("tableload_source");
        assumeTrue(found.isPresent());
        found.get().run(statements);
        return found.get();
    }

    private Migration shop() {
        return Migration.from(source(Vendor.SQLITE, SHOP).url());
    }

    private static Migration.TableSettings steps(Consumer<LoadSpec.Builder> steps) {
        return new Migration.TableSettings(null, Map.of(), steps);
    }

    /** Stops a migration once it has reached a table. */
    private static LoadListener stopAt(String last) {
        return new LoadListener() {
            private boolean reached;

            @Override
            public void setAside(Reject reject) {}

            @Override
            public void progress(String table, Counts counts, double done) {
                reached |= table.endsWith(last);
            }

            @Override
            public boolean cancelled() {
                return reached;
            }
        };
    }

    @ParameterizedTest
    @EnumSource
    void tablesArriveWithTheirKeysDefaultsAndCounters(Vendor kind) {
        TestDatabase source = source(kind, SHOP);
        source.run("INSERT INTO shop (id, name) VALUES (7, 'west')");
        Migration migration = Migration.from(source.url());
        assertThat(loader.migrate(migration).total()).isEqualTo(new Counts(11, 11, 0, 0, 0));
        assertThat(loader.verify(migration).outcome()).isEqualTo(Verification.Outcome.EQUAL);
        assertThat(table("staff")).isEqualTo(source.rows("SELECT * FROM staff ORDER BY 1"));
        assertThat(db.rows("SELECT * FROM sale")).containsExactlyInAnyOrder("10|", "10|", "12| x ", "~|~");
        assertThat(loader.describe(List.of("staff")).entities().get(0).indexes())
                .contains(IndexDef.on("wage"));
        db.run("INSERT INTO shop (boss) VALUES (10)");
        assertThat(db.value("SELECT name FROM shop WHERE id > 7")).isEqualTo("it's");
        for (String refused : List.of(
                "INSERT INTO shop (name) VALUES ('north')",
                "INSERT INTO sale VALUES (9, NULL)",
                "INSERT INTO staff (id, shop) VALUES (10, 1)",
                "INSERT INTO staff (id) VALUES (5)")) {
            assertThatThrownBy(() -> db.run(refused)).hasCauseInstanceOf(SQLException.class);
        }
        assertThatThrownBy(() -> loader.migrate(migration)).hasMessageContainingAll("have rows already", "--mode");
    }

    @Test
    void theChildrenOfARejectAreRejectsAndAllAreReplayedWithoutTheSource() {
        Migration migration = shop().with("shop", steps(load -> load.check("name != 'south'")));
        MigrationReport report = loader.migrate(migration);
        assertThat(report.total()).isEqualTo(new Counts(10, 5, 0, 0, 5));
        assertThat(db.rows("SELECT id FROM staff")).containsExactly("10");
        assertThat(loader.ledger()
                        .rejects(RejectQuery.open().withTable("staff"))
                        .map(reject -> reject.problem().message()))
                .hasSize(3)
                .anyMatch(message -> message.matches("\"11\" has no parent in .*staff \\(in the row with id = 12\\)"));
        assertThat(loader.verify(migration).outcome()).isEqualTo(Verification.Outcome.LACKS_REJECTS);

        loader.ledger().fix(RejectQuery.open().withTable("shop"), Map.of("name", "east"));
        assertThat(loader.verify(migration).outcome()).isEqualTo(Verification.Outcome.LACKS_REJECTS);
        loader.replay(RejectQuery.open());
        assertThat(rejects()).isEmpty();
        assertThat(loader.verify(migration).tables().stream().flatMap(table -> table.differences().stream()))
                .containsExactly("the row with id = \"2\": name is \"south\" in the source and \"east\" in the target");
    }

    @Test
    void aReplayDoesNotRunAnOrphansStepsTwice() {
        loader.migrate(shop().with("shop", new Migration.TableSettings("id = 1", Map.of(), load -> {}))
                .with("staff", steps(load -> load.set("wage", "wage * 100"))));
        db.run("INSERT INTO shop (id, name) VALUES (2, 'south')");
        loader.replay(RejectQuery.open());
        assertThat(db.rows("SELECT wage FROM staff ORDER BY id")).containsExactly("150.00", "300.00", "~", "200.00");
    }

    @Test
    void aStoppedMigrationShowsNoTableAndIsFinishedByTheNext() {
        Migration migration = shop();
        assertThatThrownBy(() -> loader.migrate(migration, stopAt("staff"))).hasMessageContaining("stopped");
        if (!vendor.isOther()) {
            assertThatThrownBy(() -> table("shop")).hasCauseInstanceOf(SQLException.class);
        }
        MigrationReport report = loader.migrate(migration);
        assertThat(report.notes()).anyMatch(note -> note.startsWith("an earlier run had copied"));
        assertThat(report.total()).isEqualTo(new Counts(10, 10, 0, 0, 0));
        assertThat(loader.verify(migration).outcome()).isEqualTo(Verification.Outcome.EQUAL);
        assertThatThrownBy(() -> db.run("INSERT INTO sale VALUES (9, NULL)")).hasCauseInstanceOf(SQLException.class);
    }

    @Test
    void whatWasCopiedWithOtherSettingsIsNotKept() {
        Migration migration = shop();
        assertThatThrownBy(() ->
                        loader.migrate(migration.with("shop", steps(load -> load.check("id = 1"))), stopAt("staff")))
                .hasMessageContaining("stopped");
        assertThat(loader.migrate(migration).total()).isEqualTo(new Counts(10, 10, 0, 0, 0));
        assertThat(rejects()).isEmpty();
    }

    @Test
    void anEmptyTableIsFilledAsItIsAndNoDefaultHidesANull() {
        sql(
                "CREATE TABLE staff (id int PRIMARY KEY, shop int, mentor int, wage numeric(8,2) DEFAULT 9 NOT NULL, extra int DEFAULT 5)");
        Migration migration = shop().without("shop");
        assertThat(loader.migrate(migration).total()).isEqualTo(new Counts(8, 6, 0, 0, 2));
        assertThat(db.rows("SELECT id, extra FROM staff ORDER BY id")).containsExactly("10|5", "11|5", "20|5");
        assertThat(loader.verify(migration).outcome()).isEqualTo(Verification.Outcome.LACKS_REJECTS);
        assertThat(loader.migrate(migration.withTables("staff").withMode(Mode.UPSERT))
                        .tables()
                        .get(0)
                        .unchanged())
                .isEqualTo(3);
        assertThat(loader.ledger().count(RejectQuery.open().withTable("staff"))).isOne();
    }

    @Test
    void mistakesAreFoundBeforeTheFirstWrite() {
        Migration migration = shop();
        sql("CREATE TABLE sale (staff int)");
        Map.of(
                        migration,
                        "has no column for sale.note",
                        migration.withTables("shops"),
                        "did you mean \"shop\"",
                        migration
                                .withTables("shop")
                                .with("shop", new Migration.TableSettings("nope = 1", Map.of(), load -> {})),
                        "nope",
                        migration.without("sale").with("shop", steps(load -> load.into("staff"))),
                        "would both be",
                        Migration.from("jdbc:sqlite:" + folder.resolve("absent.db")),
                        "cannot connect to the source")
                .forEach((wrong, words) -> assertThatThrownBy(() -> loader.migrate(wrong))
                        .isInstanceOf(LoadException.class)
                        .hasMessageContaining(words));
        assertThat(loader.plan(migration.without("sale")).statements())
                .anyMatch(sql -> sql.matches("(?is)CREATE TABLE .*staff.*"));
        assertThat(db.hasTable("rejects")).isFalse();
        assertThat(folder.resolve("absent.db")).doesNotExist();
    }

    @Test
    void aQueryIsASourceThatLandsOnceAndIsNeverWrittenTo() {
        TestDatabase source = source(
                vendor,
                "CREATE TABLE src (id int, v varchar(9), n varchar(9))",
                "INSERT INTO src VALUES (1, ' ', '5'), (2, '', 'lots'), (3, NULL, ''), (4, 'NULL', NULL)");
        sql("CREATE TABLE t (id int, v varchar(9), n int)");
        LoadSpec.Builder spec = LoadSpec.from(List.of(Source.query(source.url(), "SELECT * FROM src ORDER BY id;")))
                .into("t");
        load(spec);
        assertThat(table("t")).containsExactly("1| |5", "4|NULL|~");
        assertThat(load(spec).outcome()).isEqualTo(LoadReport.Outcome.ALREADY_LOADED);
        loader.ledger().fix(RejectQuery.open(), Map.of("n", "9"));
        loader.replay(RejectQuery.open());
        assertThat(table("t")).containsExactly("1| |5", "2||9", "3|~|9", "4|NULL|~");
        assertRefused(
                LoadSpec.from(List.of(Source.query(source.url(), "DELETE FROM src")))
                        .into("t"),
                "query");
        assertThat(source.value("SELECT count(*) FROM src")).isEqualTo("4");
    }

    @Test
    void allTablesAreOfOneMomentThoughTheSourceIsBeingWritten() {

        TestDatabase source = source(
                vendor,
                "CREATE TABLE a (n int)",
                "CREATE TABLE b (n int)",
                "CREATE TABLE c (n int)",
                "CREATE TABLE d (n int)",
                "CREATE TABLE e (n int)",
                "INSERT INTO a VALUES (1)");
        if (vendor == Vendor.SQLITE) {
            source.rows("PRAGMA journal_mode = wal");
        }
        MigrationReport report = loader.migrate(Migration.from(source.url()), new LoadListener() {
            @Override
            public void setAside(Reject reject) {}

            @Override
            public void progress(String table, Counts counts, double done) {
                Stream.of("a", "b", "c", "d", "e").forEach(name -> source.run("INSERT INTO " + name + " VALUES (2)"));
            }
        });
        assertThat(report.total().read()).isOne();
    }

    @Test
    void aCycleAmongTablesThatExistIsRefusedBeforeAnyWrite() {
        assumeTrue(vendor != Vendor.SQLITE, "SQLite cannot add a foreign key");
        sql(
                "CREATE TABLE shop (id int PRIMARY KEY, name varchar(20), boss int); CREATE TABLE staff (id int PRIMARY KEY, shop int, mentor int, wage numeric(8,2))");
        sql(
                "ALTER TABLE staff ADD FOREIGN KEY (shop) REFERENCES shop (id); ALTER TABLE shop ADD FOREIGN KEY (boss) REFERENCES staff (id)");
        Migration migration = shop();
        assertThatThrownBy(() -> loader.migrate(migration)).hasMessageContaining("form a cycle");
        assertThat(db.hasTable("rejects")).isFalse();
    }

    @Test
    void anIdentitysStepIsNamed() {
        TestDatabase source = source(
                Vendor.H2, "CREATE TABLE t (id int GENERATED BY DEFAULT AS IDENTITY (INCREMENT BY 5) PRIMARY KEY)");
        assertThat(loader.plan(Migration.from(source.url())).notes())
                .anyMatch(note -> note.contains("the step of 5 in the numbering of id"));
    }

    @Test
    void aPrimaryKeyThatMostRowsLeaveNullBecomesUniqueAndALongIndexFits() {
        assumeTrue(!vendor.isOther(), "their long text cannot be indexed");
        Migration migration = Migration.from(source(
                        Vendor.SQLITE,
                        "CREATE TABLE t (code varchar(9) PRIMARY KEY, a text, b text, c text, d text)",
                        "CREATE INDEX wide ON t (a, b, c, d)",
                        "INSERT INTO t (code, a) VALUES (NULL, 'x'), (NULL, 'y'), ('k', 'z')")
                .url());
        MigrationReport report = loader.migrate(migration);
        assertThat(report.total()).isEqualTo(new Counts(3, 3, 0, 0, 0));
        assertThat(report.notes()).anyMatch(note -> note.contains("becomes a unique key"));
        assertThat(loader.verify(migration).outcome()).isEqualTo(Verification.Outcome.EQUAL);
        assertThatThrownBy(() -> db.run("INSERT INTO t (code) VALUES ('k')")).isInstanceOf(IllegalStateException.class);
    }
}
