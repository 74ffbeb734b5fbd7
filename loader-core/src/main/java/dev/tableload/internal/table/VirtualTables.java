package dev.tableload.internal.table;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.DataType;
import dev.tableload.schema.Deferral;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/** The table that a schema's entity stands for, as far as a plan needs to know it before the table exists. */
public final class VirtualTables {
    private VirtualTables() {}

    /** The name of the column that a field is created as, before the database folds it. */
    public static String columnName(FieldDef field) {
        return requireNonNullElse(field.sql().name(), Names.snakeCase(field.name()));
    }

    /** A field's type as a column: a text's maximum length is its size. */
    public static DataType columnType(FieldDef field) {
        DataType type = requireNonNullElse(field.type(), DataType.of(FieldType.STRING));
        return type.kind() == FieldType.STRING && !type.bounded() && field.maximumLength() != null
                ? DataType.of(FieldType.STRING, field.maximumLength())
                : type;
    }

    /** {@code created} says that the columns get the names that they would be created with, and not the fields' own. */
    public static Table of(TableName name, String label, EntityDef entity, boolean created) {
        Map<String, String> names = new HashMap<>();
        entity.fields().forEach(field -> names.put(field.name(), created ? columnName(field) : field.name()));
        List<Column> columns = entity.fields().stream()
                .map(field -> new Column(
                        requireNonNull(names.get(field.name())),
                        "",
                        columnType(field),
                        StoredForm.Plain.FORM,
                        "",
                        "",
                        field.required() || entity.key().contains(field.name()),
                        field.sql().defaultValue(),
                        field.sql().identity(),
                        field.sql().generated(),
                        null,
                        0,
                        Set.of()))
                .toList();
        BiFunction<Key.Kind, List<String>, Key> key = (kind, fields) -> new Key(
                "key",
                kind,
                fields.stream().map(field -> requireNonNull(names.get(field))).toList(),
                true,
                false,
                Deferral.NONE,
                "key");
        List<Constraint> keys = new ArrayList<>(
                entity.key().isEmpty() ? List.of() : List.of(key.apply(Key.Kind.PRIMARY, entity.key())));
        entity.uniqueKeys().forEach(unique -> keys.add(key.apply(Key.Kind.UNIQUE, unique.fields())));
        return new Table(name, label, "", columns, keys, List.of(), Set.of(Table.Trait.VIRTUAL));
    }
}
