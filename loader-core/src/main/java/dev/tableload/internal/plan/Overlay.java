package dev.tableload.internal.plan;

import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.VirtualTables;
import dev.tableload.internal.text.Names;
import dev.tableload.schema.DataType;
import dev.tableload.schema.EntityDef;
import dev.tableload.schema.FieldDef;
import dev.tableload.schema.FieldType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A schema laid over a table.
 *
 * @param fields by the name of the column that each describes
 * @param conflicts why the two cannot be used together
 */
public record Overlay(Map<String, FieldDef> fields, List<String> conflicts) {
    public static Overlay of(Table table, @Nullable EntityDef entity) {
        Overlay overlay = new Overlay(new LinkedHashMap<>(), new ArrayList<>());
        for (FieldDef field : entity == null ? List.<FieldDef>of() : entity.fields()) {
            int place = Names.find(field.name(), table.columnNames());
            if (place < 0) {
                overlay.conflicts.add("the schema's field \"" + field.name() + "\" is no column of " + table.label()
                        + Names.hint(field.name(), table.columnNames()));
                continue;
            }
            Column column = table.columns().get(place);
            if (overlay.fields.put(column.name(), field) != null) {
                overlay.conflicts.add("two of the schema's fields describe the column " + column.name() + "; keep one");
            }
            if (field.type() != null
                    && !fits(field.type().kind(), column.type().kind())
                    && !(field.type().kind().isWhole() && column.is(Column.Trait.HOLDS_NUMBERS))) {
                overlay.conflicts.add("the schema makes " + field.name() + " " + field.type() + ", but the column is "
                        + column.type() + "; change one of them");
            }
        }
        return overlay;
    }

    /** The table's type converts, and the schema's must hold as well; so they need only have values in common. */
    private static boolean fits(FieldType declared, FieldType column) {
        boolean columnIsText = column.isText() || column == FieldType.OTHER;
        boolean readsAsText = column == FieldType.ENUM || column == FieldType.JSON || column == FieldType.UUID;
        return declared == column
                || columnIsText
                || declared == FieldType.OTHER
                || (declared.isText() && readsAsText)
                || (declared.isNumber() && column.isNumber())
                || (declared.hasDate() && column.hasDate())
                || (declared == FieldType.ARRAY && column == FieldType.JSON);
    }

    /** What does not stop a load, but may surprise: the table is the stricter of the two, or has more. */
    public List<String> differences(Table table, Function<DataType, String> sqlType) {
        List<String> found = new ArrayList<>();
        for (Column column : table.columns()) {
            FieldDef field = fields.get(column.name());
            boolean needsValue = column.notNull() && !column.hasDefault() && column.generated() == null;
            if (field == null) {
                found.add("the column " + column.name() + " is not in the schema"
                        + (needsValue ? ", and is required" : ""));
                continue;
            }
            if (field.type() != null
                    && fits(field.type().kind(), column.type().kind())
                    && !sqlType.apply(VirtualTables.columnType(field)).equals(sqlType.apply(column.type()))) {
                found.add(column.name() + " is " + VirtualTables.columnType(field) + " in the schema and "
                        + column.type() + " in the table; a value must fit both");
            }
            boolean inKey = table.primaryKey()
                    .filter(key -> key.columns().contains(column.name()))
                    .isPresent();
            if (needsValue
                    && !inKey
                    && !field.required()
                    && field.defaultValue() == null
                    && field.defaultExpression() == null) {
                found.add(column.name() + " is optional in the schema, but required in the table");
            }
        }
        return found;
    }
}
