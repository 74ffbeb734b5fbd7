package dev.tableload.internal.migrate;

import dev.tableload.internal.ddl.CreateTable;
import dev.tableload.internal.ddl.TableDetails;
import dev.tableload.internal.dialect.Ddl;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.table.TableName;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import dev.tableload.schema.ForeignKeyDef;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A table that a migration creates. Its entity's fields have the source's names. */
record NewTable(Dialect dialect, TableName name, EntityDef entity, TableDetails details, List<Link> links) {
    /**
     * A foreign key.
     *
     * @param columns as the new table stores their names
     * @param parentColumns in SQL
     */
    record Link(ForeignKeyDef key, List<String> columns, TableName parent, List<String> parentColumns) {}

    /** Whether a database can number a column of this kind. */
    static boolean canCount(FieldType kind) {
        return kind.isWhole() && kind != FieldType.BIG_INTEGER;
    }

    /** Whether foreign keys are added after the rows. Else they must be declared with the table. */
    static boolean addsKeysLater(Dialect dialect) {
        return !dialect.ddl().has(Ddl.Feature.FORWARD_REFERENCES);
    }

    private CreateTable writer(TableName place, TableDetails named) {
        return new CreateTable(dialect, dialect.syntax().name(place), entity, named);
    }

    CreateTable.Script create(TableName place) {
        return writer(place, details).script(addsKeysLater(dialect) ? entity.foreignKeys() : List.of());
    }

    /** The statements for its foreign keys, with each table where {@code places} says that it is. */
    List<CreateTable.Script> addForeignKeys(UnaryOperator<TableName> places) {
        return links.stream()
                .filter(link -> addsKeysLater(dialect))
                .map(link -> {
                    ForeignKeyDef key = link.key;
                    ForeignKeyDef placed = new ForeignKeyDef(
                            key.fields(),
                            places.apply(link.parent).exact(),
                            key.parentFields(),
                            key.onDelete(),
                            key.onUpdate(),
                            key.matchFull(),
                            key.deferral());
                    String own = details.names().get(key);
                    return writer(
                                    places.apply(name),
                                    new TableDetails(
                                            own == null ? Map.of() : Map.of(placed, own), Map.of(), Map.of(), false))
                            .addForeignKey(placed);
                })
                .toList();
    }

    /** The source's columns whose values it computes itself. */
    List<String> computed() {
        return entity.fields().stream()
                .filter(writer(name, details)::computes)
                .map(FieldDef::name)
                .toList();
    }
}
