package dev.tableload.internal.migrate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.config.Entries;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.dialect.SourceColumn;
import dev.tableload.internal.engine.Task;
import dev.tableload.internal.ledger.repair.NewRejects;
import dev.tableload.internal.ledger.store.Copies;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.query.QueryDataset;
import dev.tableload.internal.query.QuerySource;
import dev.tableload.internal.query.Snapshot;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.TableName;
import dev.tableload.internal.text.Digest;
import dev.tableload.row.LoadException;
import dev.tableload.schema.DataType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Migration;
import dev.tableload.spec.Mode;
import dev.tableload.spec.RejectLimit;
import dev.tableload.spec.Writing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The load that copies one table.
 *
 * @param created null if the target's table exists
 * @param database the source's name
 */
record TableCopy(Pairing pairing, @Nullable NewTable created, Dialect target, String database, Migration migration) {

    String label() {
        return target.label(pairing.target());
    }

    /** Where its rows are written. */
    TableName place() {
        return created == null ? pairing.target() : target.staging().place(pairing.target());
    }

    /** It is the same for each copy of a table, so that a later one supersedes an earlier one's rejects. */
    String fingerprint() {
        return Copies.UNFINISHED + Digest.of(pairing.source().name());
    }

    /** The name by which a load knows a column of the target. */
    String columnFor(String header) {
        return created == null ? pairing.targetOf(header) : target.syntax().shown(pairing.targetOf(header));
    }

    private LoadSpec spec(boolean large) {
        LoadSpec.Builder spec = LoadSpec.from(List.of())
                .mode(created == null ? requireNonNullElse(migration.mode(), Mode.APPEND) : Mode.APPEND);
        Optional.ofNullable(migration.maxRejects()).ifPresent(spec::maxRejects);
        pairing.source().settings().load().accept(spec);
        Table existing = pairing.existing();
        List<String> computed = created != null
                ? created.computed()
                : pairing.columns().keySet().stream()
                        .filter(header -> requireNonNull(existing)
                                        .column(columnFor(header))
                                        .generated()
                                != null)
                        .toList();
        pairing.columns().keySet().stream()
                .filter(header -> !computed.contains(header))
                .forEach(header -> spec.map(columnFor(header), header));
        computed.forEach(spec::ignore);
        LoadSpec built = spec.into(place().exact()).again(true).exclusive(large).build();
        Writing writing = built.writing();
        if (writing.create() || writing.resumable() || writing.dryRun() || !writing.ledger()) {
            throw new LoadException(
                    pairing.source().name()
                            + ": create, resumable, dryRun and ledger are not settings for a table of a migration; leave them out");
        }
        return built;
    }

    @Nullable
    RejectLimit maxRejects() {
        return spec(false).writing().maxRejects();
    }

    /** What an earlier run's copy must have been made with, to be taken for this one's. */
    String digest() {
        return Digest.of(List.of(
                        pairing.source().rows(),
                        pairing.rules(),
                        StoredSpec.settingsHash(spec(false)),
                        created == null
                                ? ""
                                : created.entity().toString()
                                        + new TreeMap<>(created.details().sqlTypes()))
                .toString());
    }

    boolean isBegunBy(Copies.Copy copy) {
        return copy.isUnfinished()
                && copy.load().source().equals(pairing.source().name())
                && database.equals(copy.source().get(Copies.RECORD).text("database"))
                && (created == null
                        || digest().equals(copy.source().get(Copies.RECORD).text("plan")));
    }

    QueryDataset read(Snapshot snapshot) {
        SourceTable source = pairing.source();
        TableQuery query = TableQuery.of(
                snapshot.dialect(),
                source.columns().stream().map(SourceColumn::column).toList(),
                pairing.rules(),
                source.rows());
        Map<String, Object> record = new Entries()
                .put("database", database)
                .put("plan", digest())
                .put("where", source.settings().where())
                .put("rules", pairing.rules())
                .map();
        return new QueryDataset(
                source.name(),
                fingerprint(),
                snapshot,
                query.sql(),
                QuerySource.shape(query.fields(), true, Map.of(Shape.KEY, source.key(), Copies.RECORD, record)));
    }

    /** A {@code large} new table gets its indexes after its rows. */
    Task task(QueryDataset rows, boolean large) {
        return new Task(spec(large), rows, new NewRejects(), this::view);
    }

    /** No default takes the place of a NULL. A new table's foreign keys and sequences are dealt with once all tables are filled. */
    private Table view(Table table) {
        Map<String, SourceColumn> sources = new HashMap<>();
        pairing.carried().forEach(column -> sources.put(columnFor(column.name()), column));
        List<Column> columns = table.columns().stream()
                .map(column -> {
                    SourceColumn from = sources.get(column.name());
                    if (from == null) {
                        return column;
                    }
                    Column plain = created == null
                            ? column.withoutDefault()
                            : column.withoutDefault().withoutSequence();
                    return from.sentAs() != null && from.column().sqlType().equalsIgnoreCase(column.sqlType())
                            ? plain.withType(DataType.of(from.sentAs()))
                            : plain;
                })
                .toList();
        return new Table(
                table.name(),
                label(),
                table.sql(),
                columns,
                created == null
                        ? table.constraints()
                        : table.without(table.foreignKeys()).constraints(),
                table.indexes(),
                table.traits());
    }
}
