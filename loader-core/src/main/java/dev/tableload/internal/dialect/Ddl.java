package dev.tableload.internal.dialect;

import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldDef;
import java.util.Optional;

/** The words of {@code CREATE TABLE}. */
public interface Ddl {
    /** What not every database has. */
    enum Feature {
        /** DDL is part of the transaction, and does not commit it. */
        ROLLS_BACK,
        DEFERRABLE_KEYS,
        EQUAL_NULLS,
        MATCH_FULL,
        SET_DEFAULT,
        REQUIRED_GENERATED_COLUMNS,
        /** Indexes are declared inside {@code CREATE TABLE}. */
        INLINE_INDEXES
    }

    boolean has(Feature feature);

    /** {@code inKey} says that the column is to be part of a key. */
    String sqlType(DataType type, boolean inKey);

    String identityClause(FieldDef.Identity identity);

    String generatedClause(String expression);

    String tableOptions();

    /** A column as a part of an index. */
    String indexPart(String column, String sqlType);

    /** The statement, or the clause of {@code CREATE TABLE}, for an index. {@code definition} is in this database's SQL. */
    String index(String table, boolean unique, String definition);

    /** The text of a string literal as the catalog spells it, between its quotes; empty if that is not sure. */
    Optional<String> literalText(String prefix, String content);

    /**
     * An expression from the catalog in standard SQL, as far as that only takes dropping casts and renaming functions. Its
     * literals and quoted names have been replaced by {@code '0'} and {@code "0"}, with rising numbers.
     */
    String toStandard(String expression);

    /** The call that makes a new UUID, for which standard SQL has no name. */
    String randomUuid();
}
