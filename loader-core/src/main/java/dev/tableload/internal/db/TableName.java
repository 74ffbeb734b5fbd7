package dev.tableload.internal.db;

/** A table's name as the catalog has it. */
public record TableName(String schema, String name) {
    public String sql(Dialect dialect) {
        return dialect.quote(schema) + "." + dialect.quote(name);
    }

    /** A spelling that {@link Catalog#find} reads back as exactly this table. */
    public String exact() {
        return '"' + schema.replace("\"", "\"\"") + "\".\"" + name.replace("\"", "\"\"") + '"';
    }
}
