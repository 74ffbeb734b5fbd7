package dev.tableload.schema;

/** When a database checks a key. */
public enum Deferral {
    /** After each statement. */
    NONE,
    /** After each statement, unless a transaction asks to defer it. */
    DEFERRABLE,
    /** At the commit. */
    DEFERRED
}
