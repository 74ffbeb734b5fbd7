package dev.tableload.internal.batch;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.text.Json;
import dev.tableload.internal.text.Values;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record that was set aside, as the ledger stores it.
 *
 * @param id 0 unless it is in the ledger already
 * @param fields a JSON object; values that had a type in their source keep it
 * @param rawBytes the record's bytes, only where {@code raw} cannot hold them exactly
 * @param carried a JSON object of what carry steps filled in, which a replay cannot work out again
 */
public record StoredReject(
        long id,
        String source,
        long line,
        Reject.Kind kind,
        List<Problem> problems,
        String raw,
        @Nullable String fields,
        byte @Nullable [] rawBytes,
        @Nullable String carried) {
    /** What stands for NUL in the ledger, because PostgreSQL's text cannot hold it. */
    public static final char NUL_SIGN = '␀';

    public static String storable(String text) {
        return text.replace('\0', NUL_SIGN);
    }

    public StoredReject with(List<Problem> found) {
        return new StoredReject(
                id,
                source,
                line,
                !found.isEmpty() && found.get(0).code() == Code.FILTER ? Reject.Kind.FILTERED : Reject.Kind.REJECTED,
                found,
                raw,
                fields,
                rawBytes,
                carried);
    }

    /** With the values under these headers in each message, since a row's number does not find it in a table. */
    public StoredReject naming(List<?> key) {
        if (key.isEmpty() || fields == null) {
            return this;
        }
        Map<String, @Nullable String> values = texts(fields);
        String row = key.stream()
                .map(header -> header + " = " + Values.cut(String.valueOf(values.get(header.toString())), 60))
                .collect(joining(", ", " (in the row with ", ")"));
        return with(problems.stream()
                .map(p -> new Problem(p.code(), p.column(), p.value(), p.reason(), p.message() + row))
                .toList());
    }

    /** For one that has just been set aside. */
    public Reject toReject(long loadId, String table) {
        return new Reject(
                id,
                loadId,
                table,
                source,
                line,
                kind,
                Reject.Status.OPEN,
                problems,
                raw,
                fields == null ? null : texts(fields),
                Reject.History.NONE);
    }

    /** A JSON object's values as text. */
    public static Map<String, @Nullable String> texts(String object) {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        Json.members(object).forEach((name, value) -> texts.put(name, value == null ? null : value.toString()));
        return texts;
    }
}
