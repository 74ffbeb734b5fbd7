package dev.tableload.internal.batch;

/** Where a field's text is, and how it was written, packed into a long so that no value needs an object. */
public final class Cell {
    /** The record does not have the field. */
    public static final long ABSENT = 0;

    public static final int PLAIN = 1;
    /** Written as a string, so that empty means the empty string. */
    public static final int QUOTED = 2;

    public static final int TRIMMED = 4;
    /** Had a type in its source and is now in its plain spelling, which no local setting touches. */
    public static final int TYPED = 8;
    /** A string in a JSON document, which a JSON column stores as a string. */
    public static final int JSON_STRING = 16;
    /** A spreadsheet's error value. */
    public static final int ERROR = 32;

    /** Bytes, written in hexadecimal. Older programs store their text so, without saying that it is text. */
    public static final int BINARY = 64;

    /** Of another kind than its own column in the source, as SQLite allows: text among numbers, or a number among dates. */
    public static final int MISFIT = 128;

    public static final String ERROR_REASON = "is an error in the source, not a value";

    private Cell() {}

    public static long of(int from, int to, int flags) {
        return (long) from << 36 | (long) to << 8 | flags | PLAIN;
    }

    public static int from(long cell) {
        return (int) (cell >>> 36);
    }

    public static int to(long cell) {
        return (int) (cell >>> 8) & 0xFFFFFFF;
    }

    public static boolean is(long cell, int flag) {
        return (cell & flag) != 0;
    }
}
