package dev.tableload.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.database.Database;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.source.Dataset;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Fingerprint;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.text.Digest;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.spec.Source;
import dev.tableload.spi.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of one query. It starts when they are first asked for, and runs on a thread of its own. */
public final class QueryDataset implements Dataset, Fingerprint {
    /** Runs the query. */
    private interface Reading {
        void read(Consumer<List<Exporter.Field>> fields, PackedRows out);
    }

    private final String name;
    private final Reading reading;
    private final @Nullable Shape known;
    private final @Nullable String tableFingerprint;
    private final RowFile rows = new RowFile();
    private final Thread reader = new Thread(this::fill, "tableload-read");

    private volatile @Nullable Snapshot own;

    /** For a table that is read from the caller's snapshot. It is known again by this fingerprint, whatever its rows are. */
    public QueryDataset(String table, String fingerprint, Snapshot snapshot, String sql, Shape shape) {
        this.tableFingerprint = fingerprint;
        this.name = table;
        this.known = shape;
        List<DataType> types = shape.headers().stream()
                .map(header -> requireNonNull(shape.types().get(header)))
                .toList();
        this.reading = (fields, out) -> read(snapshot, sql, types, fields, out);
    }

    /** For a user's query, on a connection of its own. */
    public QueryDataset(Source.FromQuery source) {
        this.name = source.name();
        this.known = null;
        this.tableFingerprint = null;
        this.reading = (fields, out) -> {
            try (Database database = Database.connectToSource(source.url(), System.getenv());
                    Snapshot snapshot = new Snapshot(database, 1, false)) {
                own = snapshot;
                // Where a reader locks writers out, the load must not begin before the query has ended: both may be of
                // one database.
                List<List<Exporter.Field>> late = new ArrayList<>();
                read(
                        snapshot,
                        source.sql().replaceFirst("[\\s;]+$", ""),
                        null,
                        database.dialect().transactions().blocksOthers() ? late::add : fields,
                        out);
                late.forEach(fields);
            } catch (LoadException e) {
                // Without its cause, which would be taken for a fault of the target.
                throw new LoadException("the query failed: " + e.finding());
            }
        };
    }

    private static void read(
            Snapshot snapshot,
            String sql,
            @Nullable List<DataType> types,
            Consumer<List<Exporter.Field>> fields,
            PackedRows out) {
        snapshot.read(session -> {
            snapshot.dialect().exporter().read(session, sql, types, fields, out);
            return true;
        });
    }

    private void fill() {
        rows.fill(reading::read);
    }

    private RowFile started() {
        if (reader.getState() == Thread.State.NEW) {
            reader.setDaemon(true);
            reader.start();
        }
        return rows;
    }

    /** Waits until that is known. */
    public boolean hasMoreThan(long bytes) {
        return started().await(bytes + 1) > bytes;
    }

    @Override
    public List<String> tableNames() {
        return List.of(known == null ? "-" : name);
    }

    @Override
    public List<RecordSource> open(ExpectedHeaders headers, Supplier<List<Format>> formats) {
        List<Exporter.Field> fields = started().fields();
        return List.of(new QuerySource(name, known != null ? known : QuerySource.shape(fields, false, Map.of()), rows));
    }

    @Override
    public Optional<Fingerprint> fingerprint(RecordSource source) {
        return Optional.of(this);
    }

    @Override
    public String beginning() {
        return tableFingerprint != null
                ? tableFingerprint
                : "query " + Digest.of(rows.fields().toString()) + " ";
    }

    @Override
    public String whole() {
        return known != null ? beginning() : beginning() + rows.digest();
    }

    @Override
    public void prefetch() {}

    @Override
    public void close() {
        rows.close();
        Optional.ofNullable(own).filter(snapshot -> reader.isAlive()).ifPresent(Snapshot::abort);
    }
}
