package dev.tableload.internal.table;

import dev.tableload.row.Code;
import java.util.List;

/**
 * A rule that only the database can judge.
 *
 * @param exclusion whether it compares a row with the others, and not just its own values
 * @param definition as the database spells it, to be shown or handed back
 */
public record Check(String name, List<String> columns, boolean exclusion, String definition, String nameInErrors)
        implements Constraint {
    @Override
    public Code code() {
        return exclusion ? Code.DATABASE : Code.CHECK;
    }

    /** Its expression, in brackets. */
    public String condition() {
        return definition.substring(definition.indexOf('('), definition.lastIndexOf(')') + 1);
    }
}
