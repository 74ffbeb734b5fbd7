package dev.tableload.report;

import dev.tableload.row.Code;
import dev.tableload.row.Reject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which rejects. Start with {@link #all()} or {@link #open()}, and narrow; null means any. */
public record RejectQuery(
        @Nullable List<Long> ids,
        @Nullable String table,
        @Nullable Long load,
        Reject.@Nullable Kind kind,
        @Nullable Code code,
        @Nullable String column,
        Reject.@Nullable Status status,
        @Nullable String value) {
    public RejectQuery {
        ids = ids == null ? null : List.copyOf(ids);
    }

    public static RejectQuery all() {
        return new RejectQuery(null, null, null, null, null, null, null, null);
    }

    public static RejectQuery open() {
        return all().withStatus(Reject.Status.OPEN);
    }

    /** An empty list matches no reject. */
    public RejectQuery withIds(@Nullable List<Long> ids) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }

    public RejectQuery withTable(@Nullable String table) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }

    public RejectQuery withLoad(@Nullable Long load) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }

    public RejectQuery withKind(Reject.@Nullable Kind kind) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }

    /** The code of any of its problems. Code, column and value must all be of the same problem. */
    public RejectQuery withCode(@Nullable Code code) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }

    /** The column of any of its problems. */
    public RejectQuery withColumn(@Nullable String column) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }

    public RejectQuery withStatus(Reject.@Nullable Status status) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }

    /** The bad value of any of its problems. */
    public RejectQuery withValue(@Nullable String value) {
        return new RejectQuery(ids, table, load, kind, code, column, status, value);
    }
}
