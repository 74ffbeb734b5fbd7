package dev.tableload.internal.table;

/** A table's name as the catalog has it. The schema is empty in a database that has none. */
public record TableName(String schema, String name) {

    /** A spelling that {@code --table} reads back as exactly this table. */
    public String exact() {
        return (schema.isEmpty() ? "" : '"' + schema.replace("\"", "\"\"") + "\".")
                + '"'
                + name.replace("\"", "\"\"")
                + '"';
    }
}
