package dev.tableload.internal.db;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** Schemas to tables, and tables to schemas. */
public final class Ddl {
    private Ddl() {}

    /** The name of the column that a field is created as. */
    public static String columnName(FieldDef field) {
        return Names.snakeCase(field.name());
    }

    /** A field's type as a column: a text's maximum length is its size. */
    public static DataType columnType(FieldDef field) {
        DataType type = requireNonNullElse(field.type(), DataType.of(FieldType.STRING));
        return type.kind() == FieldType.STRING && !type.bounded() && field.maximumLength() != null
                ? DataType.of(FieldType.STRING, field.maximumLength())
                : type;
    }

    /** {@code CREATE TABLE}. Bounds, patterns and checks stay in the schema, which judges rows before the database does. */
    public static String createTable(Dialect dialect, String table, EntityDef entity) {
        if (entity.fields().isEmpty()) {
            throw new LoadException("\"" + entity.name() + "\" has no fields to create a table from");
        }
        Function<FieldDef, String> name = field -> dialect.quote(dialect.fold(columnName(field)));
        List<String> lines = new ArrayList<>();
        for (FieldDef field : entity.fields()) {
            FieldDef.Sql sql = field.sql();
            boolean inKey = entity.key().contains(field.name());
            DataType type = columnType(field);
            StringJoiner line = new StringJoiner(" ")
                    .add(name.apply(field))
                    .add(sql.type() != null ? sql.type() : dialect.sqlType(type, inKey));
            if (sql.identity() != FieldDef.Identity.NONE) {
                line.add(dialect.identityClause(sql.identity()));
            } else if (sql.generated() != null) {
                line.add(dialect.generatedClause(sql.generated()));
            } else if (sql.defaultValue() != null) {
                line.add("DEFAULT " + sql.defaultValue());
            } else if (field.defaultValue() != null) {
                constant(dialect, type, field.defaultValue()).ifPresent(literal -> line.add("DEFAULT " + literal));
            }
            if (field.required() || inKey) {
                line.add("NOT NULL");
            }
            lines.add(line.toString());
        }
        if (!entity.key().isEmpty()) {
            lines.add(entity.key().stream()
                    .map(part -> entity.fields().stream()
                            .filter(field -> field.name().equals(part))
                            .findFirst()
                            .orElseThrow())
                    .map(name)
                    .collect(joining(", ", "PRIMARY KEY (", ")")));
        }
        lines.addAll(entity.sqlConstraints());
        return "CREATE TABLE " + table + " (\n  " + String.join(",\n  ", lines) + "\n)" + dialect.tableOptions();
    }

    /** Only for types whose literals every database spells alike. */
    private static Optional<String> constant(Dialect dialect, DataType type, String text) {
        Vector value = Vector.single(type);
        Converter.of(type, Spelling.plain(LoadSpec.from(List.of()).build().conversion(), false))
                .put(text, value, 0);
        FieldType kind = type.kind();
        return Optional.ofNullable(value.text(0))
                .filter(plain -> !value.isBytes()
                        ? kind != FieldType.ARRAY && kind != FieldType.INSTANT
                        : kind.isText() || kind == FieldType.ENUM)
                .map(plain -> kind == FieldType.BOOLEAN || (kind.isNumber() && plain.matches("[-\\d.E]+"))
                        ? plain
                        : dialect.literal(plain));
    }

    /** The table that {@link #createTable} would make, as far as a plan needs to know it. */
    public static Table virtualTable(TableName name, String label, EntityDef entity, boolean snakeCase) {
        List<Column> columns = entity.fields().stream()
                .map(field -> new Column(
                        snakeCase ? columnName(field) : field.name(),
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
        List<String> key = entity.key().stream()
                .map(part -> snakeCase ? Names.snakeCase(part) : part)
                .toList();
        List<Constraint> constraints = key.isEmpty()
                ? List.of()
                : List.of(new Constraint(
                        "key", Constraint.Kind.PRIMARY_KEY, key, true, null, List.of(), false, false, null, null));
        return new Table(name, label, columns, constraints, Set.of(Table.Trait.VIRTUAL));
    }

    /** A schema from which {@link #createTable} makes the same table again. */
    public static EntityDef entity(Dialect dialect, Table table) {
        EntityDef.Builder entity = EntityDef.named(table.label());
        List<String> key = table.primaryKey().map(Constraint::columns).orElse(List.of());
        for (Column column : table.columns()) {
            // A serial column's sequence belongs to its table, so a copy needs one of its own.
            boolean serial = column.sequence() != null
                    && column.identity() == FieldDef.Identity.NONE
                    && column.type().kind().isWhole();
            boolean portable = !column.is(Column.Trait.NAMED_TYPE)
                    && column.type().kind() != FieldType.OTHER
                    && column.sqlType().equalsIgnoreCase(dialect.sqlType(column.type(), key.contains(column.name())));
            entity.field(FieldDef.named(column.name())
                    .type(column.type())
                    .required(column.notNull())
                    .sql(new FieldDef.Sql(
                            portable ? null : column.sqlType(),
                            serial || column.identity() != FieldDef.Identity.NONE ? null : column.defaultSql(),
                            column.generated(),
                            serial ? FieldDef.Identity.BY_DEFAULT : column.identity())));
        }
        table.constraints().stream()
                .filter(c -> c.kind() != Constraint.Kind.PRIMARY_KEY)
                .map(Constraint::definition)
                .filter(Objects::nonNull)
                .sorted()
                .forEach(entity::sqlConstraint);
        return entity.key(key).build();
    }
}
