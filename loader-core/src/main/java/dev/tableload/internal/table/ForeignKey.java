package dev.tableload.internal.table;

import dev.tableload.row.Code;
import dev.tableload.schema.Deferral;
import dev.tableload.schema.ForeignKeyDef;
import java.util.List;

/**
 * A foreign key of the table {@code child}.
 *
 * @param parentColumns by the names that users see
 */
public record ForeignKey(
        String name,
        TableName child,
        List<String> columns,
        TableName parent,
        List<String> parentColumns,
        List<String> storedParentColumns,
        ForeignKeyDef.Action onDelete,
        ForeignKeyDef.Action onUpdate,
        boolean matchFull,
        Deferral deferral,
        String nameInErrors)
        implements Constraint {
    @Override
    public Code code() {
        return Code.FOREIGN_KEY;
    }
}
