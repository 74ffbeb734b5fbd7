package dev.tableload.internal.db.postgres;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.read.Bytes;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A temporary table for some of a batch's rows, each with a text of the caller's in the column {@code "#"}. */
final class Staging {
    static final String NAME = "pg_temp.tableload_stage";
    private static final int WORTH_STAGING = 100;

    private final Session session;
    private final CopyEncoder encoder;
    private @Nullable Boolean allowed;

    Staging(Session session, CopyEncoder encoder) {
        this.session = session;
        this.encoder = encoder;
    }

    /** Whether there are enough rows for it to pay, and the user may have one. */
    boolean suits(int[] rows) {
        if (rows.length >= WORTH_STAGING && allowed == null) {
            allowed = Sql.exists(session, "SELECT 1 WHERE has_database_privilege(current_database(), 'TEMP')");
        }
        return rows.length >= WORTH_STAGING && Boolean.TRUE.equals(allowed);
    }

    /** Creates and fills it. A rollback drops it; so must the caller, before the next. */
    void fill(Batch batch, int[] rows, IntFunction<String> labels) {
        Batch.Encoding encoding = encoder.encoded(batch);
        Sql.execute(
                session,
                "CREATE TEMP TABLE " + NAME
                        + encoder.columns(encoding).stream()
                                .map(column -> column.sql() + " " + column.baseType())
                                .collect(joining(", ", " (\"#\" text, ", ") ON COMMIT DROP")));
        CopyFormat format = encoder.format(encoding);
        CopyStream stream = new CopyStream(session, NAME, format);
        try {
            Bytes line = new Bytes();
            for (int row : rows) {
                line.size = 0;
                format.prefix(labels.apply(row), batch.encoded.array, batch.offsets[row], batch.offsets[row + 1], line);
                stream.write(line.array, 0, line.size);
            }
            stream.end();
        } finally {
            stream.cancel();
        }
    }
}
