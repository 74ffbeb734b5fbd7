package dev.tableload.row;

import java.util.Locale;

/** Why a record was set aside. The ledger stores the lower-case name. */
public enum Code {
    MALFORMED,
    FIELD_COUNT,
    ENCODING,
    MISSING,
    INVALID,
    OUT_OF_RANGE,
    TOO_LONG,
    INEXACT,
    RULE,
    FILTER,
    DUPLICATE,
    FOREIGN_KEY,
    CHECK,
    DATABASE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
