package dev.tableload.internal.config;

import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.SchemaDef;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Our own schema format, in YAML or JSON. */
public final class SchemaFormat {
    static final List<String> ENTITY_KEYS = List.of(
            "description",
            "key",
            "fields",
            "checks",
            "allowExtraFields",
            "uniqueKeys",
            "foreignKeys",
            "indexes",
            "sqlConstraints",
            "sqlName",
            "sqlDialect");
    static final List<String> FIELD_KEYS = List.of(
            "description",
            "type",
            "required",
            "min",
            "max",
            "minLength",
            "maxLength",
            "allowBlank",
            "pattern",
            "allowed",
            "precision",
            "scale",
            "position",
            "from",
            "default",
            "defaultExpression",
            "sqlName",
            "sqlType",
            "sqlDefault",
            "generated",
            "identity");

    private SchemaFormat() {}

    public static SchemaDef read(Path file) {
        return read(
                file.toString().toLowerCase(Locale.ROOT).endsWith(".xml")
                        ? XmlSchemaFormat.read(file)
                        : Documents.read(file));
    }

    static SchemaDef read(Node root) {
        root.map(List.of("$schema", "description", "entities"));
        List<EntityDef> entities = new ArrayList<>();
        root.get("entities").map().forEach((name, entity) -> entities.add(entity(name, entity)));
        return root.checked(() -> new SchemaDef(entities));
    }

    private static EntityDef entity(String name, Node node) {
        node.map(ENTITY_KEYS);
        EntityDef.Builder entity = EntityDef.named(name);
        node.find("fields")
                .ifPresent(fields -> fields.map()
                        .forEach((fieldName, field) -> field.checked(() -> entity.field(field(fieldName, field)))));
        node.find("key").ifPresent(key -> entity.key(key.texts()));
        node.find("checks")
                .ifPresent(checks -> checks.map().forEach((check, rule) -> entity.check(check, rule.text())));
        node.find("allowExtraFields").ifPresent(allow -> entity.allowExtraFields(allow.bool()));
        node.find("sqlConstraints").ifPresent(all -> all.texts().forEach(entity::sqlConstraint));
        KeyFormat.read(node, entity);
        entity.sqlName(node.text("sqlName")).sqlDialect(node.text("sqlDialect"));
        return node.checked(entity::build);
    }

    private static FieldDef.Builder field(String name, Node node) {
        FieldDef.Builder field = FieldDef.named(name);
        if (node.value() instanceof String) {
            return field.type(node.as(DataType::parse));
        }
        node.map(FIELD_KEYS);
        DataType type = type(node);
        if (type != null) {
            field.type(type);
        }
        node.find("required").ifPresent(n -> field.required(n.bool()));
        node.find("min").ifPresent(n -> field.minimum(n.text()));
        node.find("max").ifPresent(n -> field.maximum(n.text()));
        node.find("minLength").ifPresent(n -> field.minimumLength(n.integer()));
        node.find("maxLength").ifPresent(n -> field.maximumLength(n.integer()));
        node.find("allowBlank").ifPresent(n -> field.allowBlank(n.bool()));
        node.find("pattern").ifPresent(n -> field.pattern(n.text()));
        node.find("allowed").ifPresent(n -> field.allowed(n.texts()));
        node.find("position").ifPresent(n -> field.position(n.integer()));
        node.find("from").ifPresent(n -> field.header(n.text()));
        node.find("default").ifPresent(n -> field.defaultValue(n.text()));
        node.find("defaultExpression").ifPresent(n -> field.defaultExpression(n.text()));
        return field.sql(new FieldDef.Sql(
                node.text("sqlName"),
                node.text("sqlType"),
                node.text("sqlDefault"),
                node.text("generated"),
                node.find("identity")
                        .map(n -> n.choice(FieldDef.Identity.class))
                        .orElse(FieldDef.Identity.NONE)));
    }

    private static @Nullable DataType type(Node field) {
        DataType type = field.find("type").map(n -> n.as(DataType::parse)).orElse(null);
        if (field.find("precision").isEmpty() && field.find("scale").isEmpty()) {
            return type;
        }
        if (type != null && (type.kind() != FieldType.BIG_DECIMAL || type.bounded())) {
            throw field.error("precision and scale go with the type decimal, written without brackets");
        }
        return DataType.decimal(
                field.find("precision").map(Node::integer).orElse(1000),
                field.find("scale").map(Node::integer).orElse(0));
    }

    /** Maps and lists that {@link #read(Node)} turns back into the same schema. */
    public static Map<String, Object> write(SchemaDef schema) {
        Map<String, Object> entities = new LinkedHashMap<>();
        for (EntityDef entity : schema.entities()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            entity.fields().forEach(field -> fields.put(field.name(), write(field)));
            entities.put(
                    entity.name(),
                    new Entries()
                            .put("sqlName", entity.sqlName())
                            .put("sqlDialect", entity.sqlDialect())
                            .put("key", entity.key())
                            .put("allowExtraFields", entity.allowExtraFields(), false)
                            .put("fields", fields)
                            .put("checks", entity.checks())
                            .put(
                                    "uniqueKeys",
                                    entity.uniqueKeys().stream()
                                            .map(KeyFormat::write)
                                            .toList())
                            .put(
                                    "foreignKeys",
                                    entity.foreignKeys().stream()
                                            .map(KeyFormat::write)
                                            .toList())
                            .put(
                                    "indexes",
                                    entity.indexes().stream()
                                            .map(KeyFormat::write)
                                            .toList())
                            .put("sqlConstraints", entity.sqlConstraints())
                            .map());
        }
        return Map.of("entities", entities);
    }

    private static Map<String, Object> write(FieldDef field) {
        DataType type = field.type();
        return new Entries()
                .put("type", type)
                .put("required", field.required(), false)
                .put("min", field.minimum())
                .put("max", field.maximum())
                .put("minLength", field.minimumLength())
                .put("maxLength", field.maximumLength())
                .put("allowBlank", field.allowBlank(), true)
                .put("pattern", field.pattern())
                .put("allowed", type != null && field.allowed().isEmpty() ? type.labels() : field.allowed())
                .put("position", field.position())
                .put("from", field.header())
                .put("default", field.defaultValue())
                .put("defaultExpression", field.defaultExpression())
                .put("sqlName", field.sql().name())
                .put("sqlType", field.sql().type())
                .put("sqlDefault", field.sql().defaultValue())
                .put("generated", field.sql().generated())
                .put("identity", field.sql().identity(), FieldDef.Identity.NONE)
                .map();
    }
}
