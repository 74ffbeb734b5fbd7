package dev.tableload.internal.ddl;

import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.table.Check;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.ForeignKeyDef;
import dev.tableload.schema.IndexDef;
import dev.tableload.schema.KeyDef;
import java.util.Comparator;
import java.util.List;

/** Describes a table as a schema's entity, from which {@link CreateTable} makes the same table again. */
public record Entities(TableFinder tables) {
    public EntityDef of(Table table) {
        Dialect dialect = tables.dialect();
        String stored = table.name().name();
        boolean exact = SchemaNames.needsExactName(dialect, stored);
        EntityDef.Builder entity = EntityDef.named(
                        schemaOf(table.name()) + dialect.syntax().shown(stored).replace('.', '_'))
                .sqlName(exact ? stored : null);
        List<String> key = table.primaryKey().map(Key::columns).orElse(List.of());
        List<FieldDef.Builder> fields = table.columns().stream()
                .map(column -> field(
                        column,
                        key.contains(column.name())
                                || table.constraints().stream()
                                        .anyMatch(other -> !(other instanceof Check)
                                                && other.columns().contains(column.name()))))
                .toList();
        fields.forEach(entity::field);
        table.keys().stream()
                .filter(unique -> unique.kind() == Key.Kind.UNIQUE
                        && table.indexes().stream()
                                .noneMatch(index -> index.name().equals(unique.name())))
                .map(unique -> new KeyDef(unique.columns(), unique.nullsEqual(), unique.deferral()))
                .sorted(Comparator.comparing(KeyDef::toString))
                .forEach(entity::uniqueKey);
        table.foreignKeys().stream()
                .map(this::foreignKey)
                .sorted(Comparator.comparing(ForeignKeyDef::toString))
                .forEach(entity::foreignKey);
        table.indexes().stream()
                .map(index -> new IndexDef(index.columns(), index.descending(), index.unique(), index.definition()))
                .sorted(Comparator.comparing(IndexDef::toString))
                .forEach(entity::index);
        table.checks().stream().map(Check::definition).sorted().forEach(entity::sqlConstraint);
        boolean hasSql = !table.checks().isEmpty()
                || table.indexes().stream().anyMatch(index -> index.definition() != null)
                || fields.stream()
                        .map(FieldDef.Builder::build)
                        .anyMatch(field -> field.sql().type() != null
                                || field.sql().defaultValue() != null
                                || field.sql().generated() != null);
        return entity.key(key).sqlDialect(hasSql ? dialect.name() : null).build();
    }

    /** The session's own schema is left out, so that the table can be made in another. */
    private String schemaOf(TableName name) {
        return name.schema().equals(tables.currentSchema())
                ? ""
                : SchemaNames.written(tables.dialect(), name.schema()) + ".";
    }

    private FieldDef.Builder field(Column column, boolean inKey) {
        Dialect dialect = tables.dialect();
        // A serial column's sequence belongs to its table, so a copy needs one of its own.
        boolean serial = column.sequence() != null
                && column.identity() == FieldDef.Identity.NONE
                && column.type().kind().isWhole();
        boolean portable = !column.is(Column.Trait.NAMED_TYPE)
                && column.type().kind() != FieldType.OTHER
                && column.sqlType().equalsIgnoreCase(dialect.ddl().sqlType(column.type(), inKey));
        return FieldDef.named(column.name())
                .type(column.type())
                .required(column.notNull())
                .sql(new FieldDef.Sql(
                        SchemaNames.needsExactName(dialect, dialect.syntax().stored(column))
                                ? dialect.syntax().stored(column)
                                : null,
                        portable ? null : column.sqlType(),
                        serial || column.identity() != FieldDef.Identity.NONE ? null : column.defaultSql(),
                        "".equals(column.generated()) ? null : column.generated(),
                        serial ? FieldDef.Identity.BY_DEFAULT : column.identity()));
    }

    private ForeignKeyDef foreignKey(ForeignKey key) {
        List<String> parentFields = key.storedParentColumns().stream()
                .map(name -> SchemaNames.written(tables.dialect(), name))
                .toList();
        return new ForeignKeyDef(
                key.columns(),
                schemaOf(key.parent())
                        + SchemaNames.written(tables.dialect(), key.parent().name()),
                parentFields,
                key.onDelete(),
                key.onUpdate(),
                key.matchFull(),
                key.deferral());
    }
}
