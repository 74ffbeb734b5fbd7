package dev.tableload.internal.ledger.repair;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.ledger.store.LedgerSession;
import dev.tableload.internal.ledger.store.Rejects;
import dev.tableload.internal.ledger.store.StoredSpec;
import dev.tableload.internal.text.Json;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Edits to open rejects, inside the caller's transaction. */
public record Fixes(Rejects rejects) {
    /** A reject's new values, or its new text if they are null. A null text stays as it is. */
    public record Edit(
            long id,
            @Nullable Map<String, @Nullable Object> fields,
            @Nullable String raw) {}

    /** Sets values in all that match. */
    public long set(
            RejectQuery query,
            Map<String, @Nullable String> values,
            Function<Rejects.Entry, StoredSpec.SourceSpec> sources) {
        long[] changed = {0};
        rejects.forEachPage(
                rejects.matching(query.withStatus(Reject.Status.OPEN)),
                page -> changed[0] += apply(page.stream()
                        .map(entry -> {
                            StoredReject reject = entry.stored();
                            if (reject.fields() == null) {
                                throw new LoadException(
                                        "reject " + reject.id()
                                                + " could not be split into fields; mend its text with --raw, or narrow the choice with --code or --column");
                            }
                            Map<String, @Nullable Object> fields = Json.members(reject.fields());
                            values.forEach((name, value) ->
                                    put(fields, sources.apply(entry).header(name, "reject " + reject.id()), value));
                            return new Edit(reject.id(), fields, null);
                        })
                        .toList()));
        return changed[0];
    }

    /** A value that was a number or nested JSON stays one, if the new text is one. */
    static void put(Map<String, @Nullable Object> fields, String header, @Nullable String value) {
        byte[] bytes = requireNonNullElse(value, "").getBytes(UTF_8);
        boolean typed = fields.get(header) instanceof Json.Literal && Json.fault(bytes, 0, bytes.length) == null;
        fields.put(header, value != null && typed ? new Json.Literal(value) : value);
    }

    public int apply(List<Edit> edits) {
        if (edits.isEmpty()) {
            return 0;
        }
        LedgerSession ledger = rejects.ledger();
        PreparedBatch batch = ledger.batch(
                "UPDATE {rejects} SET fields = {json :fields}, raw = COALESCE(:raw, raw) WHERE id = :id AND status = 'open'");
        edits.forEach(edit -> batch.bind("fields", ledger.stored(edit.fields == null ? null : Json.write(edit.fields)))
                .bind("raw", ledger.stored(edit.raw))
                .bind("id", edit.id)
                .add());
        return (int) Arrays.stream(batch.execute()).filter(count -> count != 0).count();
    }
}
