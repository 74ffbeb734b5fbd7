package dev.tableload.spark.internal;

import dev.tableload.row.LoadException;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.internal.connector.SupportsStreamingUpdateAsAppend;
import org.apache.spark.sql.types.StructType;

/** The target as Spark sees it: it takes rows of any shape, since matching them to its columns is the engine's work. */
public final class SinkTable implements SupportsWrite {
    private final Options options;

    private SinkTable(Options options) {
        this.options = options;
    }

    /** Checks the plan against the table, before Spark has computed anything. */
    public static SinkTable checked(StructType schema, Map<String, String> given) {
        Options options = Options.of(given, schema);
        options.terms().check();
        return new SinkTable(options);
    }

    @Override
    public String name() {
        return "tableload " + options.table();
    }

    @Override
    @SuppressWarnings("deprecation")
    public StructType schema() {
        return options.schema();
    }

    /** Truncating is claimed so that its refusal can say what to do. */
    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(
                TableCapability.BATCH_WRITE,
                TableCapability.STREAMING_WRITE,
                TableCapability.ACCEPT_ANY_SCHEMA,
                TableCapability.TRUNCATE);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return new Request(info.queryId());
    }

    /** A stream's updated rows are written like any others; the mode upsert makes updates of them. */
    private final class Request implements SupportsTruncate, SupportsStreamingUpdateAsAppend, Write {
        private final String query;

        Request(String query) {
            this.query = query;
        }

        @Override
        public WriteBuilder truncate() {
            throw new LoadException(
                    "replacing the rows of " + options.table()
                            + " needs one transaction, and each partition has its own; append, with the option mode set to upsert if rows are to be changed");
        }

        @Override
        public Write build() {
            return this;
        }

        @Override
        public String description() {
            return name();
        }

        @Override
        public BatchWrite toBatch() {
            return new DriverLoad(options, query);
        }

        @Override
        public StreamingWrite toStreaming() {
            return new DriverLoad(options, query);
        }

        @Override
        public CustomMetric[] supportedCustomMetrics() {
            return Metric.all();
        }
    }
}
