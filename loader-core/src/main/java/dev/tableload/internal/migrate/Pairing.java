package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.dialect.SourceColumn;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A source's table, and where its columns go.
 *
 * @param existing the target's table, unless it is to be created
 * @param columns by the source's names: the names that a new table's columns are stored under, or that an existing one's are shown by
 */
record Pairing(
        SourceTable source, TableName target, @Nullable Table existing, Map<String, String> columns) {
    private static final String RENAME = "give it another name with \"map\" in a job file's settings for the table";

    static Pairing of(SourceTable source, TableName target, @Nullable Table existing, Naming naming, Dialect dialect) {
        LoadSpec own = source.load().build();
        Set<String> ignored = own.ignored().stream().map(source::columnNamed).collect(Collectors.toSet());
        Map<String, String> mapped = new HashMap<>();
        own.mappings()
                .forEach((column, headers) -> mapped.put(source.columnNamed(headers.get(headers.size() - 1)), column));
        Map<String, String> columns = new LinkedHashMap<>();
        Map<String, String> sources = new HashMap<>();
        for (SourceColumn column : source.columns()) {
            String stated = mapped.get(column.name());
            if (ignored.contains(column.name())) {
                continue;
            }
            String name = existing != null
                    ? match(source, requireNonNullElse(stated, column.name()), existing)
                    : naming.checked(
                            stated != null ? dialect.syntax().fold(stated) : naming.of(column.column()), RENAME);
            String twin = sources.put(name, column.name());
            if (twin != null) {
                throw new LoadException(source.name() + ": the columns " + twin + " and " + column.name()
                        + " would both be " + name + "; give --names keep, or " + RENAME);
            }
            columns.put(column.name(), name);
        }
        return new Pairing(source, target, existing, columns);
    }

    private static String match(SourceTable source, String column, Table existing) {
        int place = Names.find(column, existing.columnNames());
        if (place < 0) {
            throw new LoadException(existing.label() + " exists, and has no column for " + source.name() + "." + column
                    + "; add one, or use \"map\" or \"ignore\" in a job file's settings for the table");
        }
        if (existing.columns().get(place).is(Column.Trait.NO_INSERT_PRIVILEGE)) {
            throw new LoadException("this user may not insert into " + existing.label()
                    + "; have that granted, or connect as another user");
        }
        return existing.columnNames().get(place);
    }

    List<SourceColumn> carried() {
        return columns.keySet().stream().map(source::column).toList();
    }

    String targetOf(String column) {
        return requireNonNull(columns.get(column));
    }

    boolean carries(Collection<String> names) {
        return columns.keySet().containsAll(names);
    }

    /** The type that the user has stated for a column. */
    Optional<DataType> statedType(String column) {
        return source.settings().types().entrySet().stream()
                .filter(type -> source.columnNamed(type.getKey()).equals(column))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** A rule holds only if the target's column is made for it. */
    Exporter.Rule rule(SourceColumn column) {
        Column there = existing == null ? null : existing.column(targetOf(column.name()));
        FieldType kind =
                (there != null ? there.type() : statedType(column.name()).orElse(column.type())).kind();
        boolean holds = switch (column.rule()) {
            case AS_IS -> true;
            case ZERO_DATE_AS_NULL ->
                kind.hasDate()
                        && (there != null ? !there.notNull() : !source.key().contains(column.name()));
            case BITS -> kind == FieldType.OTHER;
            case LIST ->
                kind == FieldType.ARRAY
                        || kind == FieldType.JSON
                        || column.column().baseType().endsWith("]");
        };
        return holds ? column.rule() : Exporter.Rule.AS_IS;
    }

    /** Those other than {@link Exporter.Rule#AS_IS}, by the source's column. */
    Map<String, Exporter.Rule> rules() {
        Map<String, Exporter.Rule> rules = new TreeMap<>();
        carried().stream()
                .filter(column -> rule(column) != Exporter.Rule.AS_IS)
                .forEach(column -> rules.put(column.name(), rule(column)));
        return rules;
    }
}
