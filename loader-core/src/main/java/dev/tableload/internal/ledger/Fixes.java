package dev.tableload.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.db.Sql;
import dev.tableload.internal.read.StoredReject;
import dev.tableload.internal.text.Json;
import dev.tableload.report.RejectQuery;
import dev.tableload.row.LoadException;
import dev.tableload.row.Reject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Edits to open rejects, inside the caller's transaction. */
record Fixes(Rejects rejects) {
    /** A reject's new values, or its new text if they are null. */
    record Edit(long id, @Nullable Map<String, @Nullable Object> fields, String raw) {}

    /** Sets values in all that match. */
    long set(
            RejectQuery query,
            Map<String, @Nullable String> values,
            Function<Rejects.Entry, StoredSpec.SourceSpec> sources) {
        long[] changed = {0};
        rejects.forEachPage(
                rejects.where(query.withStatus(Reject.Status.OPEN)),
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
                            return new Edit(reject.id(), fields, reject.raw());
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

    int apply(List<Edit> edits) {
        if (edits.isEmpty()) {
            return 0;
        }
        int[] counts = rejects.session()
                .batch(
                        "UPDATE " + rejects.table() + " SET fields = "
                                + rejects.schema().json() + ", raw = ? WHERE id = ? AND status = 'open'",
                        edits,
                        edit -> Sql.values(edit.fields == null ? null : Json.write(edit.fields), edit.raw, edit.id));
        return (int) Arrays.stream(counts).filter(count -> count != 0).count();
    }
}
