package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.database.TableFinder;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.dialect.SourceColumn;
import dev.tableload.internal.engine.KeyOrder;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.ledger.store.LedgerSchema;
import dev.tableload.internal.query.Snapshot;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Migration;
import dev.tableload.spec.Mode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Matches a source's tables with the target's, and finds every mistake that shows before the first write. */
final class Planner {
    /** All that a plan needs to know of the source. */
    record Survey(
            SourceSchema schema,
            List<SourceTable> tables,
            Map<String, Map<String, String>> comments,
            List<Exporter.NamedType> types) {
        static Survey of(SourceSchema schema, Snapshot snapshot, Migration migration, Dialect target) {
            Exporter exporter = schema.dialect().exporter();
            return new Survey(
                    schema,
                    Workers.map(
                            Workers.MOST,
                            schema.tables(),
                            table -> snapshot.read(
                                    session -> SourceTable.survey(session, schema, table, migration, target))),
                    snapshot.read(exporter::comments),
                    target.handles(schema.dialect().name())
                            ? snapshot.read(session -> exporter.types(session, schema.tables()))
                            : List.of());
        }
    }

    private final Survey survey;
    private final Migration migration;
    private final Session session;
    private final Dialect source;
    private final Dialect target;
    private final Naming naming;
    private final String schema;
    private final Map<String, Copies.Copy> recorded;
    private final List<String> notes = new ArrayList<>();

    Planner(Survey survey, Migration migration, LedgerSchema ledger, Session session) {
        this.survey = survey;
        this.migration = migration;
        this.session = session;
        this.source = survey.schema.dialect();
        this.target = ledger.database().dialect();
        this.naming = new Naming(
                source,
                target,
                migration.names(),
                session.jdbc(connection -> connection.getMetaData().getMaxTableNameLength()));
        this.schema = target.catalog().currentSchema(session);
        this.recorded = Copies.of(ledger, session);
        if (survey.schema.database().name().equals(ledger.database().name())
                && survey.tables.get(0).table().name().schema().equals(schema)) {
            throw new LoadException("the source and the target are the same, "
                    + ledger.database().name() + "; name the target with --db");
        }
    }

    MigrationPlan plan() {
        List<TableName> leftovers = target.staging().leftovers(session, schema);
        Map<TableName, Pairing> pairings = pairings(leftovers);
        List<Exporter.Item> theirs =
                target.handles(source.name()) && !survey.schema.others().isEmpty()
                        ? target.exporter().items(session)
                        : List.of();
        List<Exporter.Item> left = survey.schema.others().stream()
                .filter(item -> !theirs.contains(item))
                .toList();
        boolean createsAny = pairings.values().stream().anyMatch(pairing -> pairing.existing() == null);

        TableDesigner designer = new TableDesigner(
                source,
                target,
                naming,
                pairings,
                target.staging().takenNames(session, schema),
                left.stream()
                        .filter(item -> item.kind().equals(Exporter.Item.ROUTINE))
                        .map(Exporter.Item::name)
                        .toList(),
                notes);
        List<TableCopy> tables = pairings.values().stream()
                .map(pairing -> new TableCopy(
                        pairing,
                        pairing.existing() != null
                                ? null
                                : designer.design(
                                        pairing,
                                        survey.comments.getOrDefault(
                                                pairing.source().table().name().name(), Map.of())),
                        target,
                        survey.schema.database().name(),
                        migration))
                .toList();
        List<Exporter.NamedType> types = new ArrayList<>(designer.enums);
        survey.types.stream()
                .filter(type -> createsAny && !target.staging().hasType(session, type.name()))
                .forEach(types::add);
        tables.forEach(table -> check(table, types));
        KeyOrder.requireLoadable(pairings.values().stream()
                .flatMap(pairing -> Stream.ofNullable(pairing.existing()))
                .toList());
        Set<String> done = done(tables, leftovers);
        noteWhatIsLeft(left, pairings.values());
        return new MigrationPlan(schema, tables, types, leftovers, recorded, done, notes);
    }

    private Map<TableName, Pairing> pairings(List<TableName> leftovers) {
        List<String> present = target.catalog().tables(session, null).stream()
                .filter(table -> table.schema().equals(schema) && !leftovers.contains(table))
                .map(TableName::name)
                .toList();
        IdentityHashMap<SourceTable, String> wanted = new IdentityHashMap<>();
        survey.tables.forEach(table -> wanted.put(
                table,
                Optional.ofNullable(table.load().build().table())
                        .map(target.syntax()::fold)
                        .orElse(naming.of(table.table().name().name()))));
        List<String> unclaimed =
                present.stream().filter(name -> !wanted.containsValue(name)).toList();
        Map<TableName, Pairing> pairings = new LinkedHashMap<>();
        Map<String, String> sources = new HashMap<>();
        for (SourceTable table : survey.tables) {
            String name = requireNonNull(wanted.get(table));
            int alike = present.contains(name) ? -1 : Names.find(name, unclaimed);
            name = alike >= 0
                    ? unclaimed.get(alike)
                    : naming.checked(name, "give it another with \"table\" in a job file's settings for it");
            String twin = sources.put(name, table.name());
            if (twin != null) {
                throw new LoadException(
                        "the tables " + twin + " and " + table.name() + " would both be " + name
                                + "; give --names keep, or give one another name with \"table\" in a job file's settings for it");
            }
            TableName place = new TableName(schema, name);
            pairings.put(
                    table.table().name(),
                    Pairing.of(
                            table,
                            place,
                            present.contains(name) ? target.catalog().describe(session, place) : null,
                            naming,
                            target));
        }
        return pairings;
    }

    private void check(TableCopy table, List<Exporter.NamedType> created) {
        Pairing pairing = table.pairing();
        String name = pairing.source().name();
        if (table.created() == null && !pairing.source().settings().types().isEmpty()) {
            throw new LoadException(
                    table.label() + " exists, and is never altered; leave out its \"types\", or drop it");
        }
        // It also tries the table's settings.
        table.digest();
        for (SourceColumn column : pairing.carried()) {
            String type = column.column().sqlType().replaceFirst("(\\[])+$", "");
            if (table.created() != null
                    && column.targetType() != null
                    && column.column().is(Column.Trait.NAMED_TYPE)
                    && pairing.statedType(column.name()).isEmpty()
                    && created.stream().noneMatch(named -> named.name().equals(type))
                    && !target.staging().hasType(session, type)) {
                throw new LoadException(
                        name + "." + column.name() + " has the type " + type
                                + ", which the target lacks; create that or its extension there, or state another under \"types\" in a job file");
            }
            if (column.note() != null
                    && table.created() != null
                    && pairing.statedType(column.name()).isEmpty()) {
                notes.add(name + "." + column.name() + " " + column.note());
            }
            if (pairing.rule(column) == Exporter.Rule.ZERO_DATE_AS_NULL
                    && (column.zeroDates() > 0 || table.created() != null)) {
                notes.add(name + "." + column.name() + ": " + Values.count(column.zeroDates(), "zero date") + " as NULL"
                        + (table.created() == null
                                ? ""
                                : "; the column allows NULL, and has no zero date as its default"));
            }
        }
        if (table.created() == null) {
            notes.add(table.label() + " exists, and is filled as it is");
        }
    }

    /** What an unfinished run has built is kept only if all of it fits this plan. */
    private Set<String> done(List<TableCopy> tables, List<TableName> leftovers) {
        Predicate<TableCopy> begun = table -> Optional.ofNullable(recorded.get(table.label()))
                .filter(table::isBegunBy)
                .isPresent();
        List<TableCopy> staged = tables.stream()
                .filter(table -> table.created() != null && leftovers.contains(table.place()))
                .toList();
        boolean fits = staged.size() == leftovers.size()
                && staged.stream()
                        .allMatch(table -> begun.test(table)
                                || Optional.ofNullable(recorded.get(table.label()))
                                        .filter(Copies.Copy::isUnfinished)
                                        .isEmpty());
        Set<String> done = staged.stream()
                .filter(table -> fits && begun.test(table))
                .map(TableCopy::label)
                .collect(Collectors.toCollection(HashSet::new));
        List<String> filled = new ArrayList<>();
        for (TableCopy table : tables) {
            if (table.created() == null
                    && session.attemptQuery(() -> new TableFinder(session, target).hasRows(table.place()))
                            .orElse(true)) {
                if (begun.test(table)) {
                    done.add(table.label());
                } else if (migration.mode() == null
                        && table.pairing().source().load().build().writing().mode() == Mode.APPEND) {
                    filled.add(table.label());
                }
            }
        }
        if (!filled.isEmpty()) {
            boolean migrated = filled.stream()
                    .allMatch(label -> Optional.ofNullable(recorded.get(label))
                            .filter(Copies.Copy::isFinished)
                            .isPresent());
            throw new LoadException(
                    Values.cut(String.join(", ", filled), 300) + (filled.size() == 1 ? " has" : " have")
                            + " rows already"
                            + (migrated ? ", from a migration that finished, which \"tableload verify\" checks" : "")
                            + "; say what to do with --mode upsert, skip, replace or append, or use --exclude. Nothing was written.");
        }
        return done;
    }

    /** One note for each kind. What belongs to a table that exists is that table's own business. */
    private void noteWhatIsLeft(List<Exporter.Item> items, Collection<Pairing> tables) {
        Set<String> existing = tables.stream()
                .filter(table -> table.existing() != null)
                .map(table -> table.source().table().name().name())
                .collect(Collectors.toSet());
        UnaryOperator<String> shown = source.syntax()::shown;
        items.stream()
                .filter(item -> !(item.kind().startsWith(Exporter.Item.COLLATION)
                        && (target.handles(source.name()) || existing.contains(item.table()))))
                .collect(groupingBy(
                        Exporter.Item::kind,
                        LinkedHashMap::new,
                        Collectors.mapping(
                                item -> shown.apply(item.name())
                                        + (item.table() == null || item.table().equals(item.name())
                                                ? ""
                                                : " (" + shown.apply(item.table()) + ")"),
                                joining(", "))))
                .forEach((kind, names) -> notes.add("not carried: " + kind + " " + names));
    }
}
