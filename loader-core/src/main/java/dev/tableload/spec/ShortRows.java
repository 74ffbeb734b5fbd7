package dev.tableload.spec;

/** What becomes of a row with too few fields. Unless one is stated, it loads if each absent column has a default. */
public enum ShortRows {
    PAD,
    REJECT
}
