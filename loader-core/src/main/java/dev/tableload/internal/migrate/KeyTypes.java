package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.table.ForeignKey;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Gives a key and all the columns that refer to it one type, which a database with looser rules may not have asked for. */
final class KeyTypes {
    /** A column of a table that is migrated. */
    record Place(TableName table, String column) {}

    private record Member(Pairing table, String column) {
        Place place() {
            return new Place(table.source().table().name(), column);
        }

        Optional<DataType> fixedType() {
            Table existing = table.existing();
            return existing != null
                    ? Optional.of(existing.column(table.targetOf(column)).type())
                    : table.statedType(column);
        }

        DataType type() {
            return table.source().column(column).type();
        }
    }

    private KeyTypes() {}

    /** The types of the columns that need another than their own. Between databases of one kind, only a stated type spreads. */
    static Map<Place, DataType> of(Map<TableName, Pairing> tables, boolean sameKind) {
        Map<Place, List<Member>> groups = new HashMap<>();
        Function<Member, List<Member>> groupOf =
                member -> groups.computeIfAbsent(member.place(), place -> new ArrayList<>(List.of(member)));
        for (Pairing child : tables.values()) {
            for (ForeignKey key : child.source().table().foreignKeys()) {
                Pairing parent = tables.get(key.parent());
                for (int i = 0;
                        parent != null
                                && TableDesigner.obstacle(child, key, parent).isEmpty()
                                && i < key.columns().size();
                        i++) {
                    // The parent's group takes the child's in, so a group begins with a key.
                    List<Member> group =
                            groupOf.apply(new Member(parent, key.parentColumns().get(i)));
                    List<Member> other =
                            groupOf.apply(new Member(child, key.columns().get(i)));
                    if (!group.get(0).place().equals(other.get(0).place())) {
                        group.addAll(other);
                        other.forEach(member -> groups.put(member.place(), group));
                    }
                }
            }
        }
        Map<Place, DataType> types = new HashMap<>();
        groups.forEach((place, group) -> group.stream()
                .flatMap(member -> member.fixedType().stream())
                .findFirst()
                .or(() -> sameKind ? Optional.empty() : Optional.of(common(group)))
                .filter(type -> !type.equals(requireNonNull(tables.get(place.table))
                        .source()
                        .column(place.column)
                        .type()))
                .ifPresent(type -> types.put(place, type)));
        return types;
    }

    private static DataType common(List<Member> group) {
        List<DataType> types = group.stream().map(Member::type).distinct().toList();
        // Each enum would be a type of its own.
        if (types.stream().allMatch(type -> type.kind().isText() || type.kind() == FieldType.ENUM)
                && (types.size() > 1 || types.get(0).kind() == FieldType.ENUM)) {
            return DataType.of(
                    FieldType.STRING,
                    types.stream().allMatch(DataType::bounded)
                            ? types.stream().mapToInt(DataType::size).max().orElseThrow()
                            : DataType.UNBOUNDED);
        }
        if (types.size() == 1 || !types.stream().allMatch(type -> type.kind().isNumber())) {
            return types.get(0);
        }
        if (types.stream().allMatch(type -> NewTable.canCount(type.kind()))) {
            return Collections.max(types, Comparator.comparing(DataType::kind));
        }
        boolean counted = group.stream()
                .anyMatch(member -> member.table.source().counters().containsKey(member.column)
                        && NewTable.canCount(member.type().kind()));
        return DataType.of(counted ? FieldType.LONG : FieldType.BIG_DECIMAL);
    }
}
