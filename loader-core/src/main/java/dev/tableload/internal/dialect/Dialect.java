package dev.tableload.internal.dialect;

import dev.tableload.internal.table.TableName;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.function.UnaryOperator;

/**
 * Everything that differs between databases, as small parts. It is found by {@link ServiceLoader}. The package {@code
 * vendor.standard} has standard SQL's version of several parts, for a vendor to extend.
 */
public interface Dialect {
    /** The name of the dialect for any database that has none of its own. */
    String STANDARD = "standard";

    /** As in its JDBC URLs. */
    String name();

    /** What it has in common with databases that treat names just as it does. */
    default String family() {
        return name();
    }

    /** Whether a product's name, as JDBC or a user gives it, is this database's. */
    default boolean handles(String product) {
        return product.equalsIgnoreCase(name());
    }

    /** This dialect for one database, whose settings may change how it treats names. */
    Dialect on(DatabaseMetaData about) throws SQLException;

    Connector connector();

    SqlSyntax syntax();

    Ddl ddl();

    CatalogReader catalog();

    Errors errors();

    Transactions transactions();

    Writers writers();

    Deletes deletes();

    Sequences sequences();

    LedgerStorage ledger();

    Exporter exporter();

    Staging staging();

    /** A table's name in the ledger and in messages. */
    default String label(TableName name) {
        UnaryOperator<String> show =
                part -> syntax().shown(part).contains(".") ? '"' + syntax().shown(part) + '"' : syntax().shown(part);
        return (name.schema().isEmpty() || name.schema().equals(catalog().defaultSchema())
                        ? ""
                        : show.apply(name.schema()) + ".")
                + show.apply(name.name());
    }
}
