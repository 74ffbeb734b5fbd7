package dev.tableload.internal.dialect;

import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The words of {@code CREATE TABLE}. */
public interface Ddl {
    /** What not every database has. */
    enum Feature {
        /** DDL is part of the transaction, and does not commit it. */
        ROLLS_BACK,
        /** Foreign keys. */
        DEFERRABLE_KEYS,
        DEFERRABLE_UNIQUE_KEYS,
        /** Two tables may each have a check or a foreign key of one name. */
        LOCAL_CONSTRAINT_NAMES,
        EQUAL_NULLS,
        MATCH_FULL,
        SET_DEFAULT,
        REQUIRED_GENERATED_COLUMNS,
        DESCENDING_INDEX_PARTS,
        ARRAYS,
        /** By {@code COMMENT ON}. */
        COMMENTS,
        INLINE_COMMENTS,
        /** A foreign key may name a table that is created later, and cannot be added afterwards. */
        FORWARD_REFERENCES,
        /** Indexes are declared inside {@code CREATE TABLE}. */
        INLINE_INDEXES
    }

    boolean has(Feature feature);

    /** {@code inKey} says that the column is to be part of a key. */
    String sqlType(DataType type, boolean inKey);

    /** The type and the words that have the database number a column; empty if it cannot. {@code isKey} says that it is the whole primary key. */
    Optional<String> identity(String sqlType, FieldDef.Identity identity, boolean isKey);

    /** The primary key's clause, for these quoted names. */
    String primaryKey(String columns, boolean isIdentity);

    /** A literal or an expression as a column's default; empty if the database takes none such. */
    Optional<String> defaultValue(String sql, boolean isLiteral, String sqlType);

    /** The most digits of a decimal that its usual column keeps. */
    int decimalDigits();

    /** The most characters that the columns of a key may have together. */
    default int longestKey() {
        return Integer.MAX_VALUE;
    }

    /** Whether a check may read a column that the database numbers, or that a foreign key's action changes. */
    default boolean checksAnyColumn() {
        return true;
    }

    String generatedClause(String expression);

    String tableOptions();

    /** A column as one of so many {@code parts} of an index that is not unique. */
    String indexPart(String column, String sqlType, int parts);

    /** The statement, or the clause of {@code CREATE TABLE}, for an index. The name is quoted, and {@code definition} is in this database's SQL. */
    String index(String table, @Nullable String name, boolean unique, String definition);

    /** One of {@code interval}, {@code bit(n)} and a {@code json} that keeps its text, if the database has it. */
    default Optional<String> specialType(String standard) {
        return Optional.empty();
    }

    /** The text of a string literal as the catalog spells it, between its quotes; empty if that is not sure. */
    Optional<String> literalText(String prefix, String content);

    /**
     * An expression from the catalog in standard SQL, as far as that only takes dropping casts and renaming functions. Its
     * literals and quoted names have been replaced by {@code '0'} and {@code "0"}, with rising numbers.
     */
    String toStandard(String expression);

    /** A function or keyword of standard SQL, as this database spells it. */
    default String word(String standard) {
        return standard;
    }

    /** The call that makes a new UUID, for which standard SQL has no name; empty if there is none. */
    Optional<String> randomUuid();
}
