package dev.tableload.internal.ledger;

import dev.tableload.internal.config.Entries;
import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.RowWriter;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Table;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.db.Written;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.text.Json;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stores rejects in bulk, through the same writer as a load's own rows. */
public final class RejectWriter {
    private static final List<String> COLUMNS = List.of(
            "load_id",
            "line",
            "target_table",
            "source",
            "kind",
            "code",
            "column_name",
            "bad_value",
            "reason",
            "message",
            "problems",
            "raw",
            "fields",
            "raw_bytes",
            "carried");
    private static final Set<String> JSON = Set.of("problems", "fields", "carried");

    private RejectWriter() {}

    public static void write(
            LedgerSchema schema, Session session, long loadId, String table, Iterable<StoredReject> rejects) {
        if (!rejects.iterator().hasNext()) {
            return;
        }
        Dialect dialect = schema.database().dialect();
        Target target = target(schema, dialect);
        RowWriter writer = dialect.inserter(
                session,
                target,
                null,
                Spelling.plain(LoadSpec.from(List.of()).build().conversion(), false));
        Batch batch = new Batch(0, target.columns().stream().map(Column::type).toList());
        Written written = new Written();
        try {
            Spool.inChunks(rejects, some -> {
                batch.records.clear();
                some.forEach(reject -> batch.records.add(0, 0, 0, null));
                batch.reset();
                for (int row = 0; row < some.size(); row++) {
                    fill(batch.vectors, row, loadId, table, some.get(row));
                }
                writer.send(batch, batch.liveRows(), written);
            });
            writer.finish(written);
        } finally {
            writer.abort();
        }
        if (!written.unstored.isEmpty() || written.inserted != written.sent) {
            throw new LoadException("the ledger did not take all the rejects; check for triggers and constraints on "
                    + schema.table("rejects"));
        }
    }

    private static Target target(LedgerSchema schema, Dialect dialect) {
        List<Column> columns = COLUMNS.stream()
                .map(name -> {
                    DataType type = DataType.of(
                            COLUMNS.indexOf(name) < 2
                                    ? FieldType.LONG
                                    : name.equals("raw_bytes") ? FieldType.BYTES : FieldType.STRING);
                    return Column.plain(
                            name,
                            dialect.quote(dialect.fold(name)),
                            type,
                            dialect.sqlType(JSON.contains(name) ? DataType.of(FieldType.JSON) : type, false),
                            JSON.contains(name) ? Set.of(Column.Trait.BINARY_JSON) : Set.of());
                })
                .toList();
        return new Target(
                new Table(schema.tableName("rejects"), "rejects", columns, List.of(), Set.of()),
                columns,
                IntStream.range(0, columns.size()).boxed().toList(),
                Mode.APPEND,
                null,
                List.of());
    }

    private static void fill(Vector[] vectors, int row, long loadId, String table, StoredReject reject) {
        List<@Nullable Object> values = new ArrayList<>(List.of(loadId, reject.line(), table, reject.source()));
        values.addAll(verdict(reject));
        values.addAll(Arrays.asList(reject.raw(), reject.fields(), reject.rawBytes(), reject.carried()));
        for (int i = 0; i < vectors.length; i++) {
            vectors[i].setTrusted(row, values.get(i));
        }
    }

    /** Kind, code, column, value, reason, message and all problems: the columns that a replay writes anew. */
    static List<@Nullable String> verdict(StoredReject reject) {
        List<Map<String, Object>> all = new ArrayList<>();
        for (Problem p : reject.problems()) {
            all.add(new Entries()
                    .put("code", p.code())
                    .put("column", storable(p.column()))
                    .put("value", storable(p.value()))
                    .put("reason", storable(p.reason()))
                    .put("message", storable(p.message()))
                    .map());
        }
        Problem first = reject.problems().get(0);
        String column = first.column() == null || first.column().length() <= 250
                ? first.column()
                : first.column().substring(0, 250);
        return Arrays.asList(
                reject.kind().toString(),
                first.code().toString(),
                storable(column),
                storable(first.value()),
                storable(first.reason()),
                storable(first.message()),
                Json.write(all));
    }

    private static @Nullable String storable(@Nullable String text) {
        return text == null ? null : StoredReject.storable(text);
    }
}
