package dev.tableload.internal.ledger.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.config.Entries;
import dev.tableload.internal.convert.Spelling;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.rows.RowWriter;
import dev.tableload.internal.rows.Written;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Json;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import dev.tableload.schema.DataType;
import dev.tableload.schema.FieldType;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Mode;
import dev.tableload.spec.WriteMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Stores a load's rejects in bulk, through the same writer as its own rows. */
public record RejectWriter(LedgerSession ledger, long loadId, String table) {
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
            "more_problems",
            "raw",
            "fields",
            "raw_bytes",
            "carried");
    private static final Set<String> JSON = Set.of("problems", "fields", "carried");

    /** A record with more characters than this may not fit into one statement. */
    private static final int LARGE = 1 << 17;

    public void write(Iterable<StoredReject> rejects) {
        if (!rejects.iterator().hasNext()) {
            return;
        }
        Target target = target();
        RowWriter writer = ledger.dialect()
                .writers()
                .inserter(
                        ledger.session(),
                        target,
                        ledger.dialect()
                                        .catalog()
                                        .hidesRows(
                                                ledger.session(), target.table().name())
                                ? WriteMethod.INSERT
                                : null,
                        Spelling.plain(LoadSpec.from(List.of()).build().conversion(), false));
        Batch batch = new Batch(0, target.columns().stream().map(Column::type).toList());
        Written written = new Written();
        try {
            Spool.inChunks(rejects, some -> {
                batch.records.clear();
                some.forEach(reject -> batch.records.add(0, 0, 0, null));
                batch.reset();
                // A large record always ends its chunk.
                StoredReject last = some.get(some.size() - 1);
                long room = last.raw().length() < LARGE ? Long.MAX_VALUE : room(writer, written);
                boolean inPieces = last.raw().length() > room / 24;
                for (int row = 0; row < some.size(); row++) {
                    fill(batch.vectors, row, some.get(row), inPieces && row == some.size() - 1);
                }
                writer.send(batch, batch.liveRows(), written);
                if (inPieces) {
                    writer.finish(written);
                    complete(last, room);
                }
            });
            writer.finish(written);
        } finally {
            writer.abort();
        }
        if (!written.unstored.isEmpty() || written.inserted != written.sent) {
            throw new LoadException("the ledger did not take all the rejects; check for triggers and constraints on "
                    + ledger.schema().table("rejects"));
        }
    }

    private long room(RowWriter writer, Written written) {
        writer.finish(written);
        return ledger.dialect().ledger().largestStatement(ledger.session()) - 1024;
    }

    private Target target() {
        Dialect dialect = ledger.dialect();
        List<Column> columns = COLUMNS.stream()
                .map(name -> {
                    DataType type = DataType.of(
                            COLUMNS.indexOf(name) < 2
                                    ? FieldType.LONG
                                    : name.equals("more_problems")
                                            ? FieldType.INT
                                            : name.equals("raw_bytes") ? FieldType.BYTES : FieldType.STRING);
                    return Column.plain(
                            name,
                            dialect.syntax().quote(dialect.syntax().fold(name)),
                            type,
                            dialect.ddl().sqlType(JSON.contains(name) ? DataType.of(FieldType.JSON) : type, false),
                            JSON.contains(name) ? Set.of(Column.Trait.BINARY_JSON) : Set.of());
                })
                .toList();
        return new Target(
                new Table(
                        ledger.schema().tableName("rejects"),
                        "rejects",
                        ledger.schema().table("rejects"),
                        columns,
                        List.of(),
                        List.of(),
                        Set.of()),
                columns,
                IntStream.range(0, columns.size()).boxed().toList(),
                Mode.APPEND,
                null,
                List.of(),
                List.of());
    }

    private void fill(Vector[] vectors, int row, StoredReject reject, boolean stub) {
        List<@Nullable Object> values = new ArrayList<>(List.of(loadId, reject.line(), table, reject.source()));
        values.addAll(verdict(reject).values());
        values.addAll(
                stub
                        ? Arrays.asList("", null, reject.rawBytes() == null ? null : new byte[0])
                        : Arrays.asList(reject.raw(), reject.fields(), reject.rawBytes()));
        values.add(reject.carried());
        for (int i = 0; i < vectors.length; i++) {
            vectors[i].setTrusted(row, values.get(i) instanceof String text ? ledger.stored(text) : values.get(i));
        }
    }

    /** Adds a huge record to its stub in pieces. JSON cannot be added so: fields that are too large are left to the text. */
    private void complete(StoredReject reject, long room) {
        long id = ledger.rejects()
                .select("MAX(id)", Selection.ALL.equal("load_id", loadId), "")
                .map((row, context) -> row.getLong(1))
                .one();
        int piece = (int) Math.min(room / 8, 1 << 22);
        String raw = reject.raw();
        for (int from = 0, to; from < raw.length(); from = to) {
            to = Math.min(raw.length(), from + piece);
            to += Character.isHighSurrogate(raw.charAt(to - 1)) && to < raw.length() ? 1 : 0;
            ledger.update("UPDATE {rejects} SET raw = CONCAT(raw, :piece) WHERE id = :id")
                    .bind("piece", ledger.stored(raw.substring(from, to)))
                    .bind("id", id)
                    .execute();
        }
        byte[] bytes = requireNonNullElse(reject.rawBytes(), new byte[0]);
        for (int from = 0; from < bytes.length; from += piece) {
            ledger.update("UPDATE {rejects} SET raw_bytes = CONCAT(raw_bytes, :piece) WHERE id = :id")
                    .bind("piece", Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + piece)))
                    .bind("id", id)
                    .execute();
        }
        String fields = ledger.stored(reject.fields());
        if (fields != null
                && fields.getBytes(UTF_8).length
                                + fields.chars()
                                        .filter(c -> c == '"' || c == '\'' || c == '\\')
                                        .count()
                        < room) {
            ledger.update("UPDATE {rejects} SET fields = {json :fields} WHERE id = :id")
                    .bind("fields", fields)
                    .bind("id", id)
                    .execute();
        }
    }

    /** The columns that say why a record was set aside, which a replay writes anew; in the order of {@link #COLUMNS}. */
    static Map<String, @Nullable Object> verdict(StoredReject reject) {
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
        Map<String, @Nullable Object> verdict = new LinkedHashMap<>();
        verdict.put("kind", reject.kind().toString());
        verdict.put("code", first.code().toString());
        verdict.put(
                "column_name",
                storable(
                        first.column() == null || first.column().length() <= 250
                                ? first.column()
                                : first.column().substring(0, 250)));
        verdict.put("bad_value", storable(first.value()));
        verdict.put("reason", storable(first.reason()));
        verdict.put("message", storable(first.message()));
        verdict.put("problems", Json.write(all));
        verdict.put("more_problems", all.size() > 1 ? 1L : null);
        return verdict;
    }

    private static @Nullable String storable(@Nullable String text) {
        return text == null ? null : StoredReject.storable(text);
    }
}
