package dev.tableload.spark;

import dev.tableload.row.LoadException;
import dev.tableload.spark.internal.SinkTable;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** What Spark finds for {@code format("tableload")}. */
public final class TableloadSink implements TableProvider, DataSourceRegister {
    @Override
    public String shortName() {
        return "tableload";
    }

    /** So that Spark gives the columns of the rows that are to be written. */
    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        throw new LoadException("tableload only writes; read a table with the format jdbc");
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
        return SinkTable.checked(schema, options);
    }
}
