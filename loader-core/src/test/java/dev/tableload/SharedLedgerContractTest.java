package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.internal.database.Database;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.report.RejectQuery;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A ledger that an administrator sets up for users who may create nothing. */
class SharedLedgerContractTest extends Contract {
    private TestDatabase user(String name) {
        switch (vendor) {
            case H2 -> db.run("CREATE USER " + name + " PASSWORD 'pw'");
            case POSTGRESQL -> db.run("DROP ROLE IF EXISTS " + name, "CREATE ROLE " + name + " LOGIN PASSWORD 'pw'");
            case MARIADB, MYSQL -> db.run("DROP USER IF EXISTS " + name, "CREATE USER " + name + " IDENTIFIED BY 'pw'");
            case HSQLDB -> db.run("CREATE USER " + name + " PASSWORD 'pw'");
            case FIREBIRD, SQLITE -> assumeTrue(vendor == Vendor.FIREBIRD, "SQLite has no users");
        }
        db.run("GRANT SELECT, INSERT ON t TO " + name);
        return switch (vendor) {
            case H2 -> new TestDatabase(vendor, db.url().replaceFirst(";.*", ";USER=" + name + ";PASSWORD=pw"));
            case HSQLDB ->
                new TestDatabase(vendor, db.url() + ";user=" + name.toUpperCase(Locale.ROOT) + ";password=pw");
            default -> db.as(name, "pw");
        };
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void grantedUsersLoadFixAndReplay(boolean byScript) {
        assumeTrue(!byScript || !vendor.isOther());
        sql("CREATE TABLE t (id int PRIMARY KEY, n int)");
        try (Loader ann = Loader.connect(user("ann").url(), Map.of());
                Loader bob = Loader.connect(user("bob").url(), Map.of())) {
            LoadSpec spec = csv("t", "id,n\n1,1\n2,secret\n").build();
            assertThatThrownBy(() -> ann.load(spec)).hasMessageContainingAll("ledger init --grant", "ledger ddl");
            if (byScript) {
                db.run(Schemas.ledgerDdl(vendor.name(), "tableload", List.of("ann", "bob"))
                        .split(";\n+"));
            } else {
                loader.ledger().init(List.of("ann", "bob"));
            }
            ann.load(spec);
            assertThat(loader.ledger().rejects(RejectQuery.open())).hasSize(1);
            if (vendor == Vendor.POSTGRESQL) {
                assertThat(bob.ledger().rejects(RejectQuery.all())).isEmpty();
                assertThat(bob.ledger().loads(null, 9)).isEmpty();
                assertThat(bob.query("UPDATE tableload.loads SET loaded_by = 'bob'", names -> {}, row -> {}))
                        .isZero();
            }
            ann.ledger().fix(RejectQuery.open(), Map.of("n", "2"));
            ann.replay(RejectQuery.all());
        }
        assertThat(table("t")).containsExactly("1|1", "2|2");
    }

    @Test
    void flywayGoesOnFromTheScript() {
        assumeTrue(!vendor.isOther());
        db.run(Schemas.ledgerDdl(vendor.name(), "tableload", List.of()).split(";\n+"));
        try (Database database = Database.connect(db.url(), Map.of())) {
            LedgerSchema schema = new LedgerSchema(database, "tableload");
            schema.migrateFrom(1);
            assertThat(database.with(schema::version)).isEqualTo(LedgerSchema.VERSION);
        }
        assertThat(db.value("SELECT count(*) FROM tableload.history")).isEqualTo("1");
    }

    @Test
    void aMigrationByAUserWhoMayNotCreateTablesStopsBeforeAnyWriteAndStillGivesItsPlan() {
        assumeTrue(
                vendor != Vendor.SQLITE && !vendor.isOther(),
                "SQLite has no users, and the others refuse only the real statement");
        sql("CREATE TABLE t (id int PRIMARY KEY)");
        TestDatabase source = Vendor.SQLITE.freshDatabase("tableload_source").orElseThrow();
        source.run("CREATE TABLE fresh (id int)");
        Migration migration = Migration.from(source.url());
        try (Loader ann = Loader.connect(user("ann").url(), Map.of())) {
            assertThatThrownBy(() -> ann.migrate(migration)).hasMessageContainingAll("CREATE", "Nothing was written");
            assertThat(ann.plan(migration).statements())
                    .singleElement()
                    .asString()
                    .startsWith("CREATE TABLE");
        }
        assertThat(db.hasTable("rejects")).isFalse();
    }
}
