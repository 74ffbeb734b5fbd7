package dev.tableload.internal.dialect;

import dev.tableload.internal.table.Column;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import org.jspecify.annotations.Nullable;

/**
 * A column as it goes to another database.
 *
 * @param column with the type that all its values fit
 * @param targetType in the target's SQL, where the portable type does not say all
 * @param sentAs the kind that its values are handed over as, where the usual converter would refuse some that both sides hold
 */
public record SourceColumn(
        Column column,
        Exporter.Rule rule,
        long zeroDates,
        @Nullable String targetType,
        @Nullable FieldType sentAs) {
    /** Between databases of one kind it keeps its own type. */
    public static SourceColumn of(Column column, boolean sameKind) {
        return new SourceColumn(column, Exporter.Rule.AS_IS, 0, sameKind ? column.sqlType() : null, null);
    }

    public String name() {
        return column.name();
    }

    public DataType type() {
        return column.type();
    }

    public SourceColumn as(DataType type) {
        return as(type, null);
    }

    public SourceColumn as(DataType type, @Nullable String sql) {
        return new SourceColumn(column.withType(type), rule, zeroDates, sql, null);
    }

    public SourceColumn by(Exporter.Rule other) {
        return new SourceColumn(column, other, zeroDates, targetType, sentAs);
    }

    public SourceColumn withZeroDates(long count) {
        return new SourceColumn(column, Exporter.Rule.ZERO_DATE_AS_NULL, count, targetType, sentAs);
    }

    public SourceColumn sentAs(FieldType kind) {
        return new SourceColumn(column, rule, zeroDates, targetType, kind);
    }
}
