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
 * @param sentAs the kind that its values are handed over as, where the usual converter would refuse or respell some that both sides hold
 * @param ignoresCase whether the source compares it without regard to letter case
 * @param note what to tell the user about its new type
 */
public record SourceColumn(
        Column column,
        Exporter.Rule rule,
        long zeroDates,
        @Nullable String targetType,
        @Nullable FieldType sentAs,
        boolean ignoresCase,
        @Nullable String note) {
    /** Between databases of one kind it keeps its own type. */
    public static SourceColumn of(Column column, boolean sameKind) {
        return new SourceColumn(column, Exporter.Rule.AS_IS, 0, sameKind ? column.sqlType() : null, null, false, null);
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
        return new SourceColumn(column.withType(type), rule, zeroDates, sql, sentAs, ignoresCase, note);
    }

    public SourceColumn by(Exporter.Rule other) {
        return new SourceColumn(column, other, zeroDates, targetType, sentAs, ignoresCase, note);
    }

    public SourceColumn withZeroDates(long count) {
        return new SourceColumn(column, Exporter.Rule.ZERO_DATE_AS_NULL, count, targetType, sentAs, ignoresCase, note);
    }

    public SourceColumn sentAs(FieldType kind) {
        return new SourceColumn(column, rule, zeroDates, targetType, kind, ignoresCase, note);
    }

    /** It keeps its collation where it keeps its own type. */
    public SourceColumn collated(@Nullable String collation) {
        return collation == null
                ? this
                : new SourceColumn(
                        column,
                        rule,
                        zeroDates,
                        targetType == null ? null : targetType + " COLLATE " + collation,
                        sentAs,
                        collation.matches("(?i).*(_ci|nocase)\"?"),
                        note);
    }

    public SourceColumn noting(String words) {
        return new SourceColumn(column, rule, zeroDates, targetType, sentAs, ignoresCase, words);
    }
}
