package dev.tableload.internal.expr;

import dev.tableload.schema.FieldType;

/** The types of expressions. Among numbers, and among dates and timestamps, a later one can hold an earlier one. */
public enum Type {
    NULL(FieldType.STRING, "null"),
    BOOLEAN(FieldType.BOOLEAN, "true or false"),
    TEXT(FieldType.STRING, "text"),
    WHOLE(FieldType.LONG, "a whole number"),
    DECIMAL(FieldType.BIG_DECIMAL, "a number"),
    DOUBLE(FieldType.DOUBLE, "a double"),
    TIME(FieldType.TIME, "a time"),
    DATE(FieldType.DATE, "a date"),
    DATETIME(FieldType.DATETIME, "a timestamp"),
    INSTANT(FieldType.INSTANT, "an instant");

    final FieldType kind;
    private final String words;

    Type(FieldType kind, String words) {
        this.kind = kind;
        this.words = words;
    }

    /** Types that expressions have no operations for are their text. */
    public static Type of(FieldType kind) {
        return switch (kind) {
            case BOOLEAN -> BOOLEAN;
            case BYTE, SHORT, INT, LONG -> WHOLE;
            case BIG_DECIMAL, BIG_INTEGER -> DECIMAL;
            case FLOAT, DOUBLE -> DOUBLE;
            case DATE -> DATE;
            case TIME -> TIME;
            case DATETIME -> DATETIME;
            case INSTANT -> INSTANT;
            default -> TEXT;
        };
    }

    boolean widensTo(Type other) {
        return this == other
                || this == NULL
                || (compareTo(other) < 0
                        && ((kind.isNumber() && other.kind.isNumber()) || (kind.hasDate() && other.kind.hasDate())));
    }

    /** Whether a column of this kind could take some value of this type. */
    public boolean mayFit(FieldType column) {
        Type target = of(column);
        return this == TEXT
                || target == TEXT
                || widensTo(target)
                || target.widensTo(this)
                || (target == TIME && kind.hasTime());
    }

    @Override
    public String toString() {
        return words;
    }
}
