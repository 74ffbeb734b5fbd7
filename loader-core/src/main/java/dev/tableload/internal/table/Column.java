package dev.tableload.internal.table;

import dev.tableload.internal.convert.StoredForm;
import dev.tableload.internal.convert.ValueLimit;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column as the catalog describes it.
 *
 * @param name as users see it
 * @param sql its quoted name
 * @param sqlType the type as it was declared. Like the default and the generated value, it is in the database's own
 *     spelling, to be shown or handed back to that database
 * @param generated empty if the database does not say how it computes the column
 * @param baseType that type without any domain around it
 * @param sequence what numbers its rows
 * @param form how it differs from its type
 * @param typeId a number that the dialect keeps for the type, such as the database's own for an array's elements
 */
public record Column(
        String name,
        String sql,
        DataType type,
        StoredForm form,
        String sqlType,
        String baseType,
        boolean notNull,
        @Nullable String defaultSql,
        FieldDef.Identity identity,
        @Nullable String generated,
        @Nullable String sequence,
        int typeId,
        Set<Trait> traits) {

    /** What a writer or a screen may rely on. */
    public enum Trait {
        /** Two values are equal only if their bytes are. */
        BYTEWISE,
        /** The default can be evaluated in a query, with the result that an insert would give. */
        CALLABLE_DEFAULT,
        NO_INSERT_PRIVILEGE,
        /** Its values, or its arrays' elements, are JSON in a binary form. */
        BINARY_JSON,
        /** A boolean that is stored as a small number, and holds other numbers too. */
        HOLDS_NUMBERS,
        /** Its default is a literal, which the catalog has exactly. */
        CONSTANT_DEFAULT,
        /** Its default takes a number from some sequence, though it may do more than that. */
        CALLS_SEQUENCE,
        /** Its type was defined by a user, so no portable name stands for it. */
        NAMED_TYPE
    }

    /** A column that needs no more than a name and a type. */
    public static Column plain(String name, String sql, DataType type, String sqlType, Set<Trait> traits) {
        return new Column(
                name,
                sql,
                type,
                StoredForm.Plain.FORM,
                sqlType,
                sqlType,
                false,
                null,
                FieldDef.Identity.NONE,
                null,
                null,
                0,
                traits);
    }

    /** The same column, taken to hold just what another type says. */
    public Column withType(DataType other) {
        return new Column(
                name,
                sql,
                other,
                StoredForm.Plain.FORM,
                sqlType,
                baseType,
                notNull,
                defaultSql,
                identity,
                generated,
                sequence,
                typeId,
                traits);
    }

    /** The same column, as if nothing filled it where a value is missing. */
    public Column withoutDefault() {
        Set<Trait> left = new HashSet<>(traits);
        left.removeAll(Set.of(Trait.CONSTANT_DEFAULT, Trait.CALLABLE_DEFAULT, Trait.CALLS_SEQUENCE));
        return new Column(
                name, sql, type, form, sqlType, baseType, notNull, null, identity, generated, sequence, typeId, left);
    }

    /** The same column, with no sequence for a load to move. */
    public Column withoutSequence() {
        return new Column(
                name,
                sql,
                type,
                form,
                sqlType,
                baseType,
                notNull,
                defaultSql,
                identity,
                generated,
                null,
                typeId,
                traits);
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public boolean hasDefault() {
        return defaultSql != null || identity != FieldDef.Identity.NONE;
    }

    /** The largest whole number that it holds. */
    public long largestId() {
        long ofType = switch (type.kind()) {
            case BYTE -> Byte.MAX_VALUE;
            case SHORT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            default ->
                type.bounded() && type.size() - type.scale() < 19
                        ? (long) Math.pow(10, type.size() - type.scale()) - 1
                        : Long.MAX_VALUE;
        };
        return form instanceof ValueLimit.Between range
                ? range.most().min(BigDecimal.valueOf(ofType)).longValue()
                : ofType;
    }

    public boolean drawsFromSequence() {
        return sequence != null || is(Trait.CALLS_SEQUENCE);
    }
}
