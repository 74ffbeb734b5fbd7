package dev.tableload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tableload.schema.IndexDef;
import dev.tableload.schema.SchemaDef;
import dev.tableload.testing.TestDatabase;
import dev.tableload.testing.Vendor;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table's schema makes the same table again, in its own kind of database and in the others. */
class SchemaRoundTripContractTest extends Contract {
    private SchemaDef describeOriginals() {
        String name = vendor.isMySql() ? "`FirstName`" : "\"FirstName\"";
        String id = vendor.isMySql() ? "int unsigned" : "bigint";
        sql("CREATE TABLE people (id " + id + " PRIMARY KEY, " + name
                + " varchar(20) NOT NULL DEFAULT 'n''a', age int CHECK (age >= 0), UNIQUE (" + name + ", age));"
                + " CREATE TABLE pets (id int PRIMARY KEY, keeper " + id
                + ", born date, FOREIGN KEY (keeper) REFERENCES people (id) ON DELETE SET NULL ON UPDATE CASCADE);"
                + " CREATE INDEX by_birth ON pets (born" + (vendor.isOther() ? "" : " DESC") + ", id)");
        SchemaDef described = loader.describe(List.of("pets", "people"));
        assertThat(schema(Schemas.toYaml(described))).isEqualTo(described);
        sql("DROP TABLE pets; DROP TABLE people");
        return described;
    }

    @Test
    void inTheSameDatabase() {
        SchemaDef described = describeOriginals();
        db.run(Schemas.ddl(described, vendor.dialect()).split(";\n"));
        assertThat(loader.describe(List.of("pets", "people"))).isEqualTo(described);
    }

    @ParameterizedTest
    @EnumSource
    void inAnother(Vendor other) {
        SchemaDef described = describeOriginals();
        Optional<TestDatabase> fresh = other.freshDatabase();
        assumeTrue(fresh.isPresent());
        TestDatabase there = fresh.get();
        there.run(Schemas.ddl(described, other.dialect()).split(";\n"));
        String name = other.isMySql() ? "`FirstName`" : "\"FirstName\"";
        there.run(
                "INSERT INTO people (id, age) VALUES (4000000000, 1)",
                "INSERT INTO pets (id, keeper) VALUES (1, 4000000000)",
                "UPDATE people SET id = 7");
        assertThat(there.rows("SELECT " + name + ", keeper FROM people, pets")).containsExactly("n'a|7");
        // JDBC's metadata has no checks.
        for (String refused : vendor.isOther() ? List.of("(8, 1)") : List.of("(8, 1)", "(9, -1)")) {
            assertThatThrownBy(() -> there.run("INSERT INTO people (id, age) VALUES " + refused))
                    .hasCauseInstanceOf(SQLException.class);
        }
        try (Loader second = Loader.connect(there.url(), Map.of())) {
            assertThat(second.describe(List.of("pets")).entities().get(0).indexes())
                    .contains(new IndexDef(
                            List.of("born", "id"),
                            vendor.isOther() || other.isOther() ? List.of() : List.of("born"),
                            false,
                            null));
        }
        there.run("DELETE FROM people");
        assertThat(there.rows("SELECT keeper FROM pets")).containsExactly("~");
    }
}
