package dev.tableload.schema;

/** The kinds of value that have a converter. {@link DataType} adds lengths, precision and labels. */
public enum FieldType {
    STRING,
    CHAR,
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    BIG_DECIMAL,
    BIG_INTEGER,
    DATE,
    TIME,
    /** A timestamp without a zone. */
    DATETIME,
    /** A timestamp with a zone. */
    INSTANT,
    UUID,
    BYTES,
    JSON,
    ENUM,
    ARRAY,
    /** Sent as text, for the database to judge. */
    OTHER;

    public boolean isNumber() {
        return isWhole() || this == FLOAT || this == DOUBLE || this == BIG_DECIMAL;
    }

    public boolean isWhole() {
        return this == BYTE || this == SHORT || this == INT || this == LONG || this == BIG_INTEGER;
    }

    public boolean isText() {
        return this == STRING || this == CHAR;
    }

    /** Whether values have a calendar day. */
    public boolean hasDate() {
        return this == DATE || this == DATETIME || this == INSTANT;
    }

    /** Whether values have a time of day. */
    public boolean hasTime() {
        return this == TIME || this == DATETIME || this == INSTANT;
    }
}
