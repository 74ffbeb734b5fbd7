package dev.tableload.schema;

import java.util.List;

/**
 * A foreign key of a created table. The parent's names are put into snake case like any other, unless they are in double quotes.
 *
 * @param parent {@code table} or {@code schema.table}
 * @param matchFull whether a row must have all of the fields or none
 */
public record ForeignKeyDef(
        List<String> fields,
        String parent,
        List<String> parentFields,
        Action onDelete,
        Action onUpdate,
        boolean matchFull,
        Deferral deferral) {
    /** What becomes of a row when its parent is deleted, or gets another key. */
    public enum Action {
        NO_ACTION,
        RESTRICT,
        CASCADE,
        SET_NULL,
        SET_DEFAULT
    }

    public ForeignKeyDef {
        fields = List.copyOf(fields);
        parentFields = List.copyOf(parentFields);
        if (fields.isEmpty() || fields.size() != parentFields.size()) {
            throw new IllegalArgumentException("a foreign key needs fields, and as many parentFields");
        }
    }

    public static ForeignKeyDef of(String field, String parent, String parentField) {
        return new ForeignKeyDef(
                List.of(field), parent, List.of(parentField), Action.NO_ACTION, Action.NO_ACTION, false, Deferral.NONE);
    }

    public ForeignKeyDef withActions(Action delete, Action update) {
        return new ForeignKeyDef(fields, parent, parentFields, delete, update, matchFull, deferral);
    }
}
