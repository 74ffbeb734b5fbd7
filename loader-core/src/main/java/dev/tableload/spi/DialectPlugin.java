package dev.tableload.spi;

import dev.tableload.row.Code;
import dev.tableload.schema.DataType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What the standard dialect cannot learn from a database's driver. It is found by {@link java.util.ServiceLoader}, and serves
 * only a database that has no dialect built in. Each method may leave its answer to the standard dialect, with an empty one.
 */
public interface DialectPlugin {
    /** Whether it is for this database, by {@link java.sql.DatabaseMetaData#getDatabaseProductName()}. */
    boolean handles(String product);

    /** Why the database refused a row, if the error is the row's own fault. */
    default Optional<Code> refusal(SQLException error) {
        return Optional.empty();
    }

    /** What a column holds, by the type's name, size and digits as JDBC's metadata has them. */
    default Optional<DataType> typeOf(String sqlType, int size, int digits) {
        return Optional.empty();
    }

    /** The type that a new column gets. */
    default Optional<String> sqlType(DataType type) {
        return Optional.empty();
    }

    /** The statement that has a column's next generated id be at least {@code next}. The names are quoted. */
    default Optional<String> restartIdentity(String table, String column, long next) {
        return Optional.empty();
    }

    /** Statements to run at the start of each load's transaction, such as those that turn a strict mode on. */
    default List<String> beforeLoading() {
        return List.of();
    }
}
