package dev.tableload.internal.ddl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.Converter;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Dialects;
import dev.tableload.internal.table.VirtualTables;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.Deferral;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.ForeignKeyDef;
import dev.tableload.schema.IndexDef;
import dev.tableload.schema.KeyDef;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The statements that make an entity's table in one database. Bounds, patterns and checks stay in the schema, which judges
 * rows before the database does.
 */
public final class CreateTable {
    /**
     * The statements, in order.
     *
     * @param notes what the database cannot have, and so was left out
     */
    public record Script(List<String> statements, List<String> notes) {}

    private final Dialect dialect;
    private final Ddl ddl;
    private final String table;
    private final EntityDef entity;

    /** Null if the entity's SQL is run as written. */
    private final @Nullable PortableSql translator;

    private final List<String> notes = new ArrayList<>();

    private final TableDetails details;

    public CreateTable(Dialect dialect, String table, EntityDef entity, TableDetails details) {
        this.details = details;
        this.dialect = dialect;
        this.ddl = dialect.ddl();
        this.table = table;
        this.entity = entity;
        Map<String, String> columns = new HashMap<>();
        entity.fields()
                .forEach(field -> columns.put(
                        VirtualTables.columnName(field).toLowerCase(Locale.ROOT), columnName(dialect, field)));
        entity.fields()
                .forEach(field -> columns.put(field.name().toLowerCase(Locale.ROOT), columnName(dialect, field)));
        this.translator = entity.sqlDialect() == null || (dialect.handles(entity.sqlDialect()) && !details.renamed())
                ? null
                : new PortableSql(Dialects.of(entity.sqlDialect()), dialect, columns);
    }

    /** {@code table} is the quoted name. The foreign keys in {@code later} are left for {@link #addForeignKey}. */
    public static Script script(Dialect dialect, String table, EntityDef entity, Collection<ForeignKeyDef> later) {
        if (entity.fields().isEmpty()) {
            throw new LoadException("\"" + entity.name() + "\" has no fields to create a table from");
        }
        return new CreateTable(dialect, table, entity, TableDetails.NONE).script(later);
    }

    public static Script addForeignKey(Dialect dialect, String table, EntityDef entity, ForeignKeyDef key) {
        return new CreateTable(dialect, table, entity, TableDetails.NONE).addForeignKey(key);
    }

    public Script addForeignKey(ForeignKeyDef key) {
        return new Script(List.of("ALTER TABLE " + table + " ADD " + foreignKey(key)), notes);
    }

    /** Whether the new table computes a field, so that no value can be stored in it. */
    public boolean computes(FieldDef field) {
        String expression = field.sql().generated();
        return expression != null
                && (translator == null || translator.translate(expression).isPresent());
    }

    private @Nullable String nameOf(Object part) {
        String name = details.names().get(part);
        return name == null ? null : dialect.syntax().quote(name);
    }

    private String constraint(Object part) {
        return nameOf(part) == null ? "" : "CONSTRAINT " + nameOf(part) + " ";
    }

    private String inlineComment(String field) {
        String comment = details.comments().get(field);
        return comment != null && ddl.has(Ddl.Feature.INLINE_COMMENTS)
                ? " COMMENT " + dialect.syntax().literal(Values.cut(comment, 1000))
                : "";
    }

    private List<String> commentStatements() {
        if (!details.comments().isEmpty() && !ddl.has(Ddl.Feature.COMMENTS) && !ddl.has(Ddl.Feature.INLINE_COMMENTS)) {
            leftOut("its comments");
        }
        return new TreeMap<>(details.comments())
                .entrySet().stream()
                        .filter(comment -> ddl.has(Ddl.Feature.COMMENTS))
                        .map(comment -> "COMMENT ON "
                                + (comment.getKey().isEmpty()
                                        ? "TABLE " + table
                                        : "COLUMN " + table + "." + names(List.of(comment.getKey())))
                                + " IS " + dialect.syntax().literal(comment.getValue()))
                        .toList();
    }

    private static String columnName(Dialect dialect, FieldDef field) {
        return dialect.syntax()
                .quote(requireNonNullElse(field.sql().name(), dialect.syntax().fold(Names.snakeCase(field.name()))));
    }

    public Script script(Collection<ForeignKeyDef> later) {
        List<String> lines = new ArrayList<>();
        entity.fields().forEach(field -> lines.add(column(field) + inlineComment(field.name())));
        if (!entity.key().isEmpty()) {
            lines.add(ddl.primaryKey(
                    names(entity.key()),
                    entity.key().size() == 1 && field(entity.key().get(0)).sql().identity() != FieldDef.Identity.NONE));
        }
        for (KeyDef key : entity.uniqueKeys()) {
            lines.add(constraint(key) + "UNIQUE "
                    + clause(key.nullsEqual(), Ddl.Feature.EQUAL_NULLS, "NULLS NOT DISTINCT ", key.fields())
                    + list(key.fields()) + deferral(key.deferral(), Ddl.Feature.DEFERRABLE_UNIQUE_KEYS, key.fields()));
        }
        List<String> indexes = entity.indexes().stream()
                .flatMap(index -> index(index).stream())
                .toList();
        boolean inline = ddl.has(Ddl.Feature.INLINE_INDEXES);
        lines.addAll(inline ? indexes : List.of());
        entity.foreignKeys().stream().filter(key -> !later.contains(key)).forEach(key -> lines.add(foreignKey(key)));
        entity.sqlConstraints()
                .forEach(sql -> carried(sql, "the constraint").ifPresent(line -> lines.add(constraint(sql) + line)));
        List<String> statements = new ArrayList<>(List.of("CREATE TABLE " + table + " (\n  "
                + String.join(",\n  ", lines) + "\n)" + ddl.tableOptions() + inlineComment("")));
        statements.addAll(inline ? List.of() : indexes);
        statements.addAll(commentStatements());
        return new Script(statements, notes);
    }

    private FieldDef field(String name) {
        return entity.fields().stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private String names(List<String> fields) {
        return fields.stream().map(name -> columnName(dialect, field(name))).collect(joining(", "));
    }

    private String list(List<String> fields) {
        return "(" + names(fields) + ")";
    }

    private String type(FieldDef field) {
        if (details.sqlTypes().containsKey(field.name())) {
            return requireNonNull(details.sqlTypes().get(field.name()));
        }
        if (field.sql().type() != null && translator == null) {
            return field.sql().type();
        }
        DataType type = VirtualTables.columnType(field);
        boolean refers =
                entity.foreignKeys().stream().anyMatch(key -> key.fields().contains(field.name()));
        // No database numbers a column of a wider type, and a foreign key must have its parent's type.
        if (translator != null
                && type.kind() == FieldType.BIG_INTEGER
                && (refers
                        || entity.key().contains(field.name())
                        || field.sql().identity() != FieldDef.Identity.NONE)) {
            type = DataType.of(FieldType.LONG);
        }
        return ddl.sqlType(
                type,
                refers
                        || entity.key().contains(field.name())
                        || entity.uniqueKeys().stream()
                                .anyMatch(key -> key.fields().contains(field.name()))
                        || entity.indexes().stream()
                                .anyMatch(index -> index.unique()
                                        && !isAsWritten(index)
                                        && index.fields().contains(field.name())));
    }

    private String column(FieldDef field) {
        FieldDef.Sql sql = field.sql();
        StringJoiner line = new StringJoiner(" ").add(columnName(dialect, field));
        Optional<String> generated = Optional.ofNullable(sql.generated())
                .flatMap(expression -> carried(expression, "the generated value of " + field.name()));
        if (sql.identity() != FieldDef.Identity.NONE) {
            Optional<String> numbered =
                    ddl.identity(type(field), sql.identity(), entity.key().equals(List.of(field.name())));
            line.add(numbered.orElse(type(field)));
            if (numbered.isEmpty()) {
                leftOut("the numbering of " + field.name());
            }
        } else if (generated.isPresent()) {
            line.add(type(field)).add(ddl.generatedClause(generated.get()));
        } else {
            line.add(type(field));
            defaultOf(field).ifPresent(value -> line.add("DEFAULT " + value));
        }
        if ((field.required() || entity.key().contains(field.name()))
                && (generated.isEmpty() || ddl.has(Ddl.Feature.REQUIRED_GENERATED_COLUMNS))) {
            line.add("NOT NULL");
        }
        return line.toString();
    }

    private Optional<String> defaultOf(FieldDef field) {
        DataType type = VirtualTables.columnType(field);
        String sql = field.sql().defaultValue();
        if (sql != null && translator == null) {
            return Optional.of(sql);
        }
        Optional<String> literal = (sql == null
                        ? Optional.ofNullable(field.defaultValue())
                        : requireNonNull(translator).constant(sql))
                .flatMap(text -> constant(type, text));
        // A constant that the column cannot hold, such as '' for a number, would fail the statement.
        boolean misfit = sql != null
                && requireNonNull(translator)
                        .constant(sql)
                        .filter(text -> Converter.of(type, Spelling.usual()).put(text, Vector.single(type), 0) != null)
                        .isPresent();
        Optional<String> written = literal.or(() -> sql == null || misfit
                        ? Optional.empty()
                        : requireNonNull(translator).translate(sql))
                .flatMap(value -> ddl.defaultValue(value, literal.isPresent(), type(field)));
        if (written.isEmpty() && sql != null) {
            leftOut("the default of " + field.name() + ", " + sql);
        }
        return written;
    }

    /** Only for types whose literals every database spells alike. */
    private Optional<String> constant(DataType type, String text) {
        Vector value = Vector.single(type);
        Converter.of(type, Spelling.usual()).put(text, value, 0);
        FieldType kind = type.kind();
        return Optional.ofNullable(value.text(0))
                .filter(plain -> !value.isBytes()
                        ? kind != FieldType.ARRAY && kind != FieldType.INSTANT
                        : kind.isText() || kind == FieldType.ENUM)
                .map(plain -> kind == FieldType.BOOLEAN || (kind.isNumber() && plain.matches("[-\\d.E]+"))
                        ? plain
                        : dialect.syntax().literal(plain));
    }

    private Optional<String> carried(String sql, String what) {
        Optional<String> translated = translator == null ? Optional.of(sql) : translator.translate(sql);
        if (translated.isEmpty()) {
            leftOut(what + ", " + sql);
        }
        return translated;
    }

    private void leftOut(String what) {
        notes.add(entity.name() + ": not carried to " + dialect.name() + ": " + what.replaceAll("\\s+", " "));
    }

    /** A clause that is {@code wanted}, if this database has it. */
    private String clause(boolean wanted, Ddl.Feature feature, String clause, List<String> fields) {
        if (wanted && !ddl.has(feature)) {
            leftOut(clause.strip() + " for " + String.join(", ", fields));
        }
        return wanted && ddl.has(feature) ? clause : "";
    }

    private String deferral(Deferral deferral, Ddl.Feature feature, List<String> fields) {
        return clause(
                deferral != Deferral.NONE,
                feature,
                deferral == Deferral.DEFERRED ? " DEFERRABLE INITIALLY DEFERRED" : " DEFERRABLE",
                fields);
    }

    private String foreignKey(ForeignKeyDef key) {
        return constraint(key) + "FOREIGN KEY " + list(key.fields()) + " REFERENCES "
                + SchemaNames.table(dialect, key.parent()) + " "
                + key.parentFields().stream()
                        .map(name -> SchemaNames.part(dialect, name))
                        .collect(joining(", ", "(", ")"))
                + clause(key.matchFull(), Ddl.Feature.MATCH_FULL, " MATCH FULL", key.fields())
                + action(" ON DELETE ", key.onDelete(), key) + action(" ON UPDATE ", key.onUpdate(), key)
                + deferral(key.deferral(), Ddl.Feature.DEFERRABLE_KEYS, key.fields());
    }

    private String action(String event, ForeignKeyDef.Action action, ForeignKeyDef key) {
        String words = event + action.name().replace('_', ' ');
        return switch (action) {
            case NO_ACTION -> "";
            // The two differ only for a key that can be deferred.
            case RESTRICT -> ddl.has(Ddl.Feature.DEFERRABLE_KEYS) ? words : "";
            case SET_DEFAULT -> clause(true, Ddl.Feature.SET_DEFAULT, words, key.fields());
            default -> words;
        };
    }

    /** An index of plain columns is spelled alike within a family of databases. */
    private boolean isAsWritten(IndexDef index) {
        return index.sql() != null
                && (translator == null
                        || (!index.fields().isEmpty()
                                && !details.renamed()
                                && translator.from().family().equals(dialect.family())));
    }

    private Optional<String> index(IndexDef index) {
        if (index.sql() != null && isAsWritten(index)) {
            return Optional.of(ddl.index(table, nameOf(index), index.unique(), index.sql()));
        }
        if (index.fields().isEmpty()) {
            leftOut("the index " + index.sql());
            return Optional.empty();
        }
        if (index.sql() != null && index.unique()) {
            leftOut("all but the columns of the unique index " + index.sql());
        }
        // A unique index must be of whole values.
        return Optional.of(ddl.index(
                table,
                nameOf(index),
                index.unique(),
                index.fields().stream()
                        .map(name -> (index.unique()
                                        ? columnName(dialect, field(name))
                                        : ddl.indexPart(
                                                columnName(dialect, field(name)),
                                                type(field(name)),
                                                index.fields().size()))
                                + clause(
                                        index.descending().contains(name),
                                        Ddl.Feature.DESCENDING_INDEX_PARTS,
                                        " DESC",
                                        List.of(name)))
                        .collect(joining(", ", "(", ")"))));
    }
}
