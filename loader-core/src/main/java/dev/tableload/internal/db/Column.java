package dev.tableload.internal.db;

import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column as the catalog describes it.
 *
 * @param name as users see it
 * @param sql its quoted name
 * @param sqlType the type as it was declared
 * @param baseType that type without any domain around it
 * @param sequence what numbers its rows
 * @param elementId the database's number for an array's element type
 */
public record Column(
        String name,
        String sql,
        DataType type,
        String sqlType,
        String baseType,
        boolean notNull,
        @Nullable String defaultSql,
        FieldDef.Identity identity,
        @Nullable String generated,
        @Nullable String sequence,
        int elementId,
        Set<Trait> traits) {

    /** What a writer or a screen may rely on. */
    public enum Trait {
        /** Two values are equal only if their bytes are. */
        BYTEWISE,
        /** The default can be evaluated in a query, with the result that an insert would give. */
        CALLABLE_DEFAULT,
        NO_INSERT_PRIVILEGE,
        /** Its type was defined by a user, so no portable name stands for it. */
        NAMED_TYPE
    }

    private static final Pattern CONSTANT = Pattern.compile(
            "\\(*+(?:(?:U&|[EX]|[A-Z ]+ )?'(?:[^']++|'')*+'|-?[\\d.]++|(?i:true|false))\\)*+(?:::[\\w .\"\\[\\]]++(?:\\([\\d,]++\\))?+[a-z \\[\\]]*+\\)*+)*+");

    /** A column that needs no more than a name and a type. */
    public static Column plain(String name, String sql, DataType type, String sqlType, boolean notNull) {
        return new Column(
                name, sql, type, sqlType, sqlType, notNull, null, FieldDef.Identity.NONE, null, null, 0, Set.of());
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    public boolean hasDefault() {
        return defaultSql != null || identity != FieldDef.Identity.NONE;
    }

    public boolean drawsFromSequence() {
        return sequence != null || String.valueOf(defaultSql).contains("nextval(");
    }

    /** Whether the default is a literal; {@code 'now'} as text is one only in looks. */
    public boolean hasConstantDefault() {
        return defaultSql != null && CONSTANT.matcher(defaultSql).matches() && !defaultSql.contains("::text)::");
    }
}
