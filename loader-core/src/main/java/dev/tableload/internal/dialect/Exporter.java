package dev.tableload.internal.dialect;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.schema.DataType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a database is read as a source. Nothing here writes to it. */
public interface Exporter {
    /** How a column's values are changed on their way out. The ledger keeps these names. */
    enum Rule {
        AS_IS,
        ZERO_DATE_AS_NULL,
        /** A number as its binary digits. */
        BITS,
        /** A set or an array as a JSON array. */
        LIST
    }

    /** A field of a query's result. */
    record Field(String name, DataType type) {}

    /** What selects a column, and the type that its values are read as. */
    record Selected(String sql, DataType type) {}

    /**
     * Something in a schema.
     *
     * @param kind {@link #TABLE}, or words for what a migration leaves behind
     * @param table the one that it belongs to, if any
     */
    record Item(String kind, String name, @Nullable String table) {
        public static final String TABLE = "table";
        public static final String ROUTINE = "routine";
        /** How the kinds begin that are carried between databases of one kind. */
        public static final String COLLATION = "case-blind collation";
    }

    /** A type that a user has defined, and the statement that defines it. */
    record NamedType(String name, String statement) {}

    /** The driver's settings for a connection that only reads. */
    default Map<String, String> settings(String url) {
        return Map.of();
    }

    /**
     * Has a transaction that has read nothing yet only read, from one snapshot. Gives what undoes that.
     *
     * @param whole whether it is to fail, and not leave out rows that the user may not see
     */
    Runnable begin(Session session, boolean whole);

    /** What has another session, right after {@link #begin}, see this one's snapshot. Empty if there is no such thing. */
    default Optional<Consumer<Session>> share(Session session) {
        return Optional.empty();
    }

    /** Streams a query's rows. Its fields are given before the first row, with the {@code known} types if there are any. */
    void read(
            Session session, String sql, @Nullable List<DataType> known, Consumer<List<Field>> fields, PackedRows out);

    /** Streams a table's stored values, in a load's own transaction. {@code rows} follows FROM, and the batch is used again. */
    void scan(Session session, List<Column> columns, String rows, Consumer<Batch> action);

    /** Likewise, for the result of a query that has {@link #selected} these columns as they are. */
    void scan(ResultSet result, List<Column> columns, Consumer<Batch> action) throws SQLException;

    /** What selects some columns as they are. */
    default String selection(List<Column> columns) {
        return columns.stream()
                .map(column -> selected(column, Rule.AS_IS).sql())
                .collect(joining(", "));
    }

    /** All that is in the current schema. */
    List<Item> items(Session session);

    /** Describes a table, also one that could not be loaded. */
    Table describe(Session session, TableName name);

    /** What follows FROM to read a table's own rows. */
    default String from(Session session, Table table) {
        return table.sql();
    }

    default Selected selected(Column column, Rule rule) {
        return new Selected(column.sql(), column.type());
    }

    /** Chooses how each column goes to another database, looking at its values where its type does not say. {@code rows} follows FROM. */
    List<SourceColumn> survey(Session session, Table table, String rows, Dialect target);

    /** By table and then by column, with the table's own under the empty name. */
    Map<String, Map<String, String>> comments(Session session);

    /** The current schema's own types that these tables need, each after those that it is made of. */
    default List<NamedType> types(Session session, List<Table> tables) {
        return List.of();
    }
}
