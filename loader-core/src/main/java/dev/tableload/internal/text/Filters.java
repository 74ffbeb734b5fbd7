package dev.tableload.internal.text;

import dev.tableload.spi.Filter;

/** The words for a filter written in Java. */
public final class Filters {
    private Filters() {}

    /** Its {@code toString()}, without the addresses in the default one, which differ from run to run. */
    public static String reason(Filter filter) {
        return filter.toString().replaceFirst("\\$\\$Lambda.*|@" + Integer.toHexString(filter.hashCode()) + "$", "");
    }
}
