package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.ddl.TableDetails;
import dev.tableload.internal.dialect.Counter;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.dialect.SourceColumn;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Index;
import dev.tableload.internal.table.Key;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.ForeignKeyDef;
import dev.tableload.schema.IndexDef;
import dev.tableload.schema.KeyDef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Designs the tables that a migration creates, and the types that they need. What it cannot carry becomes a note. */
final class TableDesigner {
    private final Dialect source;
    private final Dialect target;
    private final boolean sameKind;
    private final Naming naming;
    private final Map<TableName, Pairing> tables;
    private final Map<KeyTypes.Place, DataType> keyTypes;
    private final Pattern missingRoutines;
    private final boolean choosesNames;
    private final Naming.Pool indexNames;
    private final Naming.Pool constraintNames;
    private final List<String> notes;

    final List<Exporter.NamedType> enums = new ArrayList<>();

    /** {@code tables} is by the source's names. {@code missingRoutines} are the source's that the target lacks. */
    TableDesigner(
            Dialect source,
            Dialect target,
            Naming naming,
            Map<TableName, Pairing> tables,
            Optional<Set<String>> takenNames,
            List<String> missingRoutines,
            List<String> notes) {
        this.source = source;
        this.target = target;
        this.sameKind = target.handles(source.name());
        this.naming = naming;
        this.tables = tables;
        this.keyTypes = KeyTypes.of(tables, sameKind);
        this.missingRoutines = Pattern.compile(Stream.concat(Stream.of("nextval"), missingRoutines.stream())
                .map(Pattern::quote)
                .collect(joining("|", "(?i)(?<!\\w)(", ")[\"`]?\\(|NEXT VALUE FOR")));
        this.choosesNames = takenNames.isPresent();
        this.indexNames = naming.pool(takenNames.orElse(Set.of()));
        this.constraintNames = naming.pool(takenNames.orElse(Set.of()));
        this.notes = notes;
        tables.values().forEach(table -> indexNames.take(table.target().name()));
    }

    /** Why a foreign key cannot be carried, although its parent is migrated. */
    static Optional<String> obstacle(Pairing child, ForeignKey key, Pairing parent) {
        if (key.parentColumns().size() != key.columns().size()
                || !child.carries(key.columns())
                || !parent.carries(key.parentColumns())) {
            return Optional.of("not all of its columns are there");
        }
        Table keyed = requireNonNullElse(parent.existing(), parent.source().table());
        Set<String> wanted = key.parentColumns().stream()
                .map(column -> parent.existing() == null ? column : parent.targetOf(column))
                .collect(Collectors.toSet());
        return keyed.keys().stream()
                        .anyMatch(unique ->
                                unique.plain() && Set.copyOf(unique.columns()).equals(wanted))
                ? Optional.empty()
                : Optional.of("its parent's columns are not a unique key");
    }

    NewTable design(Pairing table, Map<String, String> comments) {
        return new Design(table).build(comments);
    }

    private final class Design {
        private final Pairing pairing;
        private final Table table;
        private final Portability portable;
        private final boolean renamed;
        private final EntityDef.Builder entity;
        private final Map<Object, String> names = new LinkedHashMap<>();
        private final Map<String, String> sqlTypes = new HashMap<>();
        private final Naming.Pool ownConstraintNames =
                target.ddl().has(Ddl.Feature.LOCAL_CONSTRAINT_NAMES) ? naming.pool(List.of()) : constraintNames;
        private final Naming.Pool ownIndexNames =
                target.ddl().has(Ddl.Feature.INLINE_INDEXES) ? naming.pool(List.of()) : indexNames;

        Design(Pairing pairing) {
            this.pairing = pairing;
            this.table = pairing.source().table();
            this.portable = new Portability(pairing, target, sameKind, missingRoutines, notes);
            this.renamed = pairing.carried().stream()
                    .anyMatch(column -> !target.syntax()
                            .quote(pairing.targetOf(column.name()))
                            .equals(column.column().sql()));
            this.entity = EntityDef.named(pairing.source().name()).sqlDialect(source.name());
        }

        NewTable build(Map<String, String> comments) {
            if (!portable.isShortEnough(pairing.source().key(), "the primary key")) {
                throw new LoadException(notes.get(notes.size() - 1));
            }
            pairing.carried().forEach(column -> entity.field(field(column)));
            entity.key(
                    portable.keeps("the primary key", pairing.source().key(), "")
                            ? pairing.source().key()
                            : List.of());
            keysAndIndexes();
            table.checks().stream()
                    .filter(check -> portable.keeps("the check " + check.name(), check.columns(), check.definition())
                            && portable.meansTheSame(check.columns(), "the check " + check.name(), check.definition())
                            && portable.isAllowed(check))
                    .forEach(
                            check -> name(check.definition(), check.name(), ownConstraintNames, entity::sqlConstraint));
            List<NewTable.Link> links = table.foreignKeys().stream()
                    .flatMap(key -> link(key).stream())
                    .distinct()
                    .toList();
            Map<String, String> kept = new HashMap<>(comments);
            kept.keySet().removeIf(column -> !column.isEmpty() && !pairing.carries(List.of(column)));
            names.values().removeIf(String::isEmpty);
            return new NewTable(
                    target, pairing.target(), entity.build(), new TableDetails(names, sqlTypes, kept, renamed), links);
        }

        /** Adds a part, unless an equal one is there. A catalog's description in place of a name is not carried. */
        private <T> void name(T part, String own, Naming.Pool pool, Consumer<T> add) {
            if (!names.containsKey(part)) {
                String wanted = choosesNames && own.matches("[\\p{L}\\p{N}_$-]+") ? naming.ofPart(own) : "";
                String given =
                        wanted.isEmpty() ? "" : pool.free(pairing.target().name(), wanted);
                if (!given.equals(wanted)) {
                    notes.add(pairing.source().name() + ": " + own + " is named "
                            + target.syntax().shown(given) + ", because its own name is taken or too long");
                }
                names.put(part, given);
                add.accept(part);
            }
        }

        private FieldDef.Builder field(SourceColumn carried) {
            Column column = carried.column();
            String name = column.name();
            Optional<DataType> other = pairing.statedType(name)
                    .or(() -> Optional.ofNullable(keyTypes.get(new KeyTypes.Place(table.name(), name))));
            DataType type = other.orElse(column.type());
            Optional<String> sqlType = other.isPresent() ? Optional.empty() : Optional.ofNullable(carried.targetType());
            sqlType.or(() -> type.kind() == FieldType.ENUM ? namedEnum(name, type) : Optional.empty())
                    .ifPresent(sql -> sqlTypes.put(name, sql));
            boolean zeroes = pairing.rule(carried) == Exporter.Rule.ZERO_DATE_AS_NULL;
            String generated = column.generated();
            String what = "the generated value of " + name;
            List<String> inputs = table.columns().stream()
                    .filter(input -> String.valueOf(column.generated()).contains(input.name()))
                    .map(Column::name)
                    .toList();
            boolean computes = generated != null
                    && !generated.matches("|ROW (START|END)")
                    && portable.keeps(what, inputs, generated)
                    && portable.meansTheSame(
                            Stream.concat(inputs.stream(), Stream.of(name)).toList(), what, generated);
            return FieldDef.named(name)
                    .type(type)
                    .required(column.notNull() && !zeroes)
                    .sql(new FieldDef.Sql(
                            pairing.targetOf(name),
                            null,
                            defaultOf(carried),
                            computes ? generated : null,
                            identity(column, type)));
        }

        private Optional<String> namedEnum(String column, DataType type) {
            if (target.staging().createEnum("", type.labels()).isEmpty()) {
                return Optional.empty();
            }
            String name = target.syntax()
                    .quote(indexNames.free("enum", pairing.target().name() + "_" + pairing.targetOf(column)));
            enums.add(new Exporter.NamedType(
                    name, target.staging().createEnum(name, type.labels()).orElseThrow()));
            return Optional.of(name);
        }

        private @Nullable String defaultOf(SourceColumn carried) {
            String sql = carried.column().defaultSql();
            if (sql == null
                    || carried.column().sequence() != null
                    || sql.startsWith("'0000-00-00")
                    || !portable.keeps("the default of " + carried.name(), List.of(), sql)) {
                return null;
            }
            // A set's members become an array's elements, and a number becomes bits.
            return switch (pairing.rule(carried)) {
                case LIST -> sql.matches("'[\\w,]*'") ? "'{" + sql.substring(1, sql.length() - 1) + "}'" : sql;
                case BITS ->
                    "'"
                            + StringUtils.leftPad(
                                    sql.replaceAll("\\D", ""),
                                    Integer.parseInt(carried.column().baseType().replaceAll("\\D", "")),
                                    '0')
                            + "'";
                default -> sql;
            };
        }

        private FieldDef.Identity identity(Column column, DataType type) {
            if (column.sequence() == null) {
                return FieldDef.Identity.NONE;
            }
            boolean needsIndex = !sameKind
                    && target.ddl().has(Ddl.Feature.INLINE_INDEXES)
                    && pairing.source().key().indexOf(column.name()) != 0;
            if (needsIndex
                    || !(NewTable.canCount(type.kind())
                            || (sameKind && type.kind().isWhole()))) {
                portable.leftOut(
                        "the numbering of " + column.name(),
                        needsIndex
                                ? "it does not begin the primary key"
                                : "a column of the type " + type + " cannot be numbered");
                return FieldDef.Identity.NONE;
            }
            Counter counter = pairing.source().counters().get(column.name());
            if (counter != null && counter.step() != 1) {
                portable.leftOut(
                        "the step of " + counter.step() + " in the numbering of " + column.name(),
                        "new tables count in steps of 1");
            }
            return column.identity() == FieldDef.Identity.ALWAYS
                    ? FieldDef.Identity.ALWAYS
                    : FieldDef.Identity.BY_DEFAULT;
        }

        private void keysAndIndexes() {
            for (Key key : table.keys()) {
                if (key.kind() == Key.Kind.PRIMARY
                        || table.indexes().stream()
                                .anyMatch(index -> index.name().equals(key.name()))) {
                    continue;
                }
                if (!key.plain()) {
                    portable.leftOut("the unique index " + key.name(), "it is not simply of its columns");
                } else if (portable.keeps("the key " + key.name(), key.columns(), null)
                        && portable.isShortEnough(key.columns(), "the key " + key.name())) {
                    KeyDef unique = new KeyDef(key.columns(), key.nullsEqual(), key.deferral());
                    name(unique, key.name(), ownIndexNames, entity::uniqueKey);
                    ownConstraintNames.take(requireNonNull(names.get(unique)));
                }
            }
            boolean asWritten = sameKind && pairing.carries(table.columnNames()) && !renamed;
            for (Index index : table.indexes()) {
                if (index.columns().isEmpty() && !asWritten) {
                    portable.leftOut(
                            "the " + (index.unique() ? "unique " : "") + "index " + index.name() + " "
                                    + index.definition(),
                            "it is not simply of its columns");
                } else if (portable.keeps("the index " + index.name(), index.columns(), index.definition())
                        && (!index.unique()
                                || index.definition() != null
                                || portable.isShortEnough(index.columns(), "the unique index " + index.name()))) {
                    name(
                            new IndexDef(index.columns(), index.descending(), index.unique(), index.definition()),
                            index.name(),
                            ownIndexNames,
                            entity::index);
                }
            }
        }

        private Optional<NewTable.Link> link(ForeignKey key) {
            Pairing parent = tables.get(key.parent());
            Optional<String> obstacle = parent == null
                    ? Optional.of(source.label(key.parent()) + " is not migrated")
                    : obstacle(pairing, key, parent);
            if (parent == null || obstacle.isPresent()) {
                portable.leftOut(
                        key.name().startsWith("the ") ? key.name() : "the foreign key " + key.name(),
                        obstacle.orElseThrow());
                return Optional.empty();
            }
            Table existing = parent.existing();
            List<String> stored = key.parentColumns().stream()
                    .map(parent::targetOf)
                    .map(name -> existing == null ? name : target.syntax().stored(existing.column(name)))
                    .toList();
            ForeignKeyDef def = new ForeignKeyDef(
                    key.columns(),
                    parent.target().exact(),
                    stored.stream().map(name -> new TableName("", name).exact()).toList(),
                    key.onDelete(),
                    key.onUpdate(),
                    key.matchFull(),
                    key.deferral());
            name(def, key.name(), ownConstraintNames, entity::foreignKey);
            return Optional.of(new NewTable.Link(
                    def,
                    key.columns().stream().map(pairing::targetOf).toList(),
                    parent.target(),
                    stored.stream().map(target.syntax()::quote).toList()));
        }
    }
}
