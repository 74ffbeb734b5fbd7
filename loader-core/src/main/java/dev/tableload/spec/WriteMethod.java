package dev.tableload.spec;

/** How rows reach the database. Both give the same table. */
public enum WriteMethod {
    COPY,
    INSERT
}
