package dev.tableload.internal.db.postgres;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.InsertWriter;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.db.Written;
import org.jspecify.annotations.Nullable;

/**
 * Inserts rows one statement at a time from a loop in the server, for tables where COPY would give another result. That
 * takes a quarter of the time of a batch, in which the server plans each row's statement anew.
 */
final class StagedInserts {
    private final Session session;
    private final Dialect dialect;
    private final Target target;
    private final Staging staging;
    private @Nullable Boolean mayLoop;

    StagedInserts(Session session, Dialect dialect, Target target, CopyEncoder encoder) {
        this.session = session;
        this.dialect = dialect;
        this.target = target;
        this.staging = new Staging(session, encoder);
    }

    boolean suits(Batch batch, int[] rows) {
        if (batch.needsDefaults || !staging.suits(rows)) {
            return false;
        }
        if (mayLoop == null) {
            mayLoop = Sql.exists(
                    session,
                    "SELECT 1 FROM pg_language WHERE lanname = 'plpgsql' AND has_language_privilege(oid, 'USAGE')");
        }
        return mayLoop;
    }

    void send(Batch batch, int[] rows, Written written) {
        staging.fill(batch, rows, String::valueOf);
        String loop = """
                DECLARE tableload_row record; tableload_one bigint; tableload_all bigint := 0;
                BEGIN
                  FOR tableload_row IN SELECT * FROM %s ORDER BY "#"::int LOOP
                    %s%s;
                    GET DIAGNOSTICS tableload_one = ROW_COUNT;
                    tableload_all := tableload_all + least(tableload_one, 1);
                  END LOOP;
                  PERFORM set_config('tableload.inserted', tableload_all::text, true);
                END""".formatted(
                        Staging.NAME,
                        InsertWriter.head(dialect, target),
                        target.columns().stream()
                                .map(column -> "tableload_row." + column.sql())
                                .collect(joining(", ", "(", ")")));
        Sql.execute(session, "DO " + dialect.literal(loop) + "; DROP TABLE " + Staging.NAME);
        written.inserted += Sql.list(session, "SELECT current_setting('tableload.inserted')", row -> row.getLong(1))
                .get(0);
        written.sent += rows.length;
    }
}
