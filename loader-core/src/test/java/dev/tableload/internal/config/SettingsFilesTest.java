package dev.tableload.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tableload.Schemas;
import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.SchemaDef;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFilesTest {
    private static final Path SCHEMAS = Path.of("../schemas");

    @TempDir
    Path folder;

    private SchemaDef read(String name, String text) throws IOException {
        return Schemas.read(Files.writeString(folder.resolve(name), text));
    }

    @Test
    void yamlJsonXmlAndJavaMeanTheSame() throws IOException {
        SchemaDef built = SchemaDef.of(EntityDef.named("pot")
                .key(List.of("id"))
                .check("sane", "id > 0")
                .allowExtraFields(true)
                .field(FieldDef.named("id", FieldType.LONG).required(true).position(1))
                .field(FieldDef.named("price")
                        .type(DataType.decimal(8, 2))
                        .minimum(new BigDecimal("1.10"))
                        .defaultExpression("2")
                        .header("Cost"))
                .field(FieldDef.named("size", FieldType.STRING)
                        .allowed(List.of("007", "no"))
                        .allowBlank(false))
                .build());
        assertThat(read("s.yaml", Schemas.toYaml(built))).isEqualTo(built);
        assertThat(read("s.json", """
    {"entities": {"pot": {"key": "id", "allowExtraFields": true, "checks": {"sane": "id > 0"}, "fields": {
      "id": {"type": "LONG", "required": true, "position": 1},
      "price": {"precision": 8, "scale": 2, "min": 1.10, "defaultExpression": "2", "from": "Cost"},
      "size": {"type": "text", "allowed": ["007", "no"], "allowBlank": false}}}}}""")).isEqualTo(built);
        assertThat(read("s.xml", """
    <schema><entities><entity name="pot" allowExtraFieldsInValidation="true"><fields>
      <field name="id" type="LONG" required="true" position="0" primaryKey="true" array="false" strictArrays="true"/>
      <field name="price" type="BIG_DECIMAL" precision="8" scale="2" minimum="1.10" defaultValueExpression="2" sourceHeader="Cost"/>
      <field name="size" type="STRING" allowBlank="false"><allowed value="007"/><allowed value="no"/></field>
    </fields><checks><check name="sane" expression="id > 0"/></checks></entity></entities></schema>""")).isEqualTo(built);
    }

    @Test
    void aMistakeHasItsLineAndTheNearestName() {
        assertThatThrownBy(() -> read("s.yaml", "entities:\n  t:\n    fields:\n      a: {requierd: true}\n"))
                .hasMessageEndingWith("s.yaml:4: unknown name \"requierd\"; the nearest is \"required\"");
        assertThatThrownBy(() -> read("s.yaml", "entities:\n  t:\n    fields:\n      a: number\n"))
                .hasMessageContaining("s.yaml:4: \"number\" is not a type");
        assertThatThrownBy(
                        () -> read(
                                "s.xml",
                                "<schema><entities><entity name='t'><fields>\n<field name='a' maximumLenght='3'/></fields></entity></entities></schema>"))
                .hasMessageContainingAll("s.xml:2", "\"maximumLength\"");
    }

    @Test
    void xmlReadsNoOtherFile() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "hidden");
        assertThatThrownBy(() -> read(
                        "s.xml", "<!DOCTYPE schema [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]><schema>&e;</schema>"))
                .hasMessageContaining("DOCTYPE")
                .hasMessageNotContaining("hidden");
    }

    @Test
    void theJsonSchemasKnowExactlyTheKeysThatAreRead() {
        Node schema = Documents.read(SCHEMAS.resolve("schema.schema.json")).get("$defs");
        Node job = Documents.read(SCHEMAS.resolve("job.schema.json"));
        assertThat(schema.get("entity").get("properties").map().keySet())
                .containsExactlyInAnyOrderElementsOf(SchemaFormat.ENTITY_KEYS);
        assertThat(schema.get("field").get("properties").map().keySet())
                .containsExactlyInAnyOrderElementsOf(SchemaFormat.FIELD_KEYS);
        assertThat(schema.get("type").get("anyOf").list().get(0).get("enum").texts().stream()
                        .map(name -> DataType.parse(name).kind()))
                .containsAll(EnumSet.complementOf(EnumSet.of(FieldType.ARRAY)));
        assertThat(job.get("properties").map().keySet()).containsExactlyInAnyOrderElementsOf(JobFormat.KEYS);
        assertThat(job.get("$defs").get("load").get("properties").map().keySet())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(new SpecFormat(folder).names().stream(), Stream.of("source", "from", "query"))
                                .toList());
        assertThat(job.get("properties").get("migrate").get("properties").map().keySet())
                .containsExactlyInAnyOrderElementsOf(JobFormat.MIGRATE_KEYS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"schema", "job"})
    void theExamplesAreValidByTheJsonSchemasAndAMisspeltKeyIsNot(String kind) throws IOException {
        var validator = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(Files.readString(SCHEMAS.resolve(kind + ".schema.json")));
        try (Stream<Path> files = Files.walk(SCHEMAS)) {
            assertThat(files.filter(file -> file.toString().endsWith("." + kind + ".yaml"))
                            .toList())
                    .isNotEmpty()
                    .allSatisfy(file -> {
                        assertThat(validator.validate(Files.readString(file), InputFormat.YAML))
                                .isEmpty();
                        assertThat(validator.validate(
                                        Files.readString(file)
                                                .replace("type:", "typo:")
                                                .replace("source:", "sauce:")
                                                .replace("names:", "nomes:"),
                                        InputFormat.YAML))
                                .isNotEmpty();
                    });
        }
    }
}
