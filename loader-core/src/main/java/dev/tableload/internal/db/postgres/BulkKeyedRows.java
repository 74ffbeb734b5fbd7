package dev.tableload.internal.db.postgres;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Vector;
import dev.tableload.internal.db.Column;
import dev.tableload.internal.db.Dialect;
import dev.tableload.internal.db.KeyedRows;
import dev.tableload.internal.db.Session;
import dev.tableload.internal.db.Sql;
import dev.tableload.internal.db.Target;
import dev.tableload.internal.db.Written;
import dev.tableload.internal.read.Bytes;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Finds a batch's keys with one query, and updates through a temporary table. {@code ON CONFLICT} will not do: it fails on
 * a key that comes twice, and tests NOT NULL on columns that an update leaves alone.
 */
final class BulkKeyedRows extends KeyedRows {
    private static final String STAGE = "pg_temp.tableload_stage";
    private static final int WORTH_STAGING = 100;

    private final Probe probe;
    private final CopyEncoder encoder;
    private final String table;
    private @Nullable Boolean mayStage;

    BulkKeyedRows(Session session, Dialect dialect, Target target) {
        super(session, dialect, target);
        this.probe = new Probe(session, target, Map.of());
        this.encoder = new CopyEncoder(target);
        this.table = target.table().name().sql(dialect);
    }

    private List<String> keyColumns() {
        return target.keyPlaces().stream()
                .map(place -> target.columns().get(place).sql())
                .toList();
    }

    @Override
    public BitSet existing(Batch batch, int[] rows) {
        return probe.present(batch, rows, target.keyPlaces(), table, keyColumns());
    }

    @Override
    public void updateAll(Batch batch, int[] rows, Written written) {
        if (mayStage == null) {
            mayStage = Sql.exists(session, "SELECT 1 WHERE has_database_privilege(current_database(), 'TEMP')");
        }
        if (rows.length < WORTH_STAGING || !mayStage || target.updatable().isEmpty()) {
            update(batch, rows, written);
            return;
        }
        Sql.execute(
                session,
                "CREATE TEMP TABLE " + STAGE + " (\"#\" text, "
                        + target.columns().stream()
                                .map(column -> column.sql() + " " + column.baseType())
                                .collect(joining(", "))
                        + ") ON COMMIT DROP");
        Set<String> patterns = stage(batch, rows);
        StringJoiner set = new StringJoiner(", ");
        StringJoiner differs = new StringJoiner(" OR ");
        for (int i = 0; i < target.updatable().size(); i++) {
            int place = i;
            Column column = target.columns().get(target.updatable().get(i));
            String value = patterns.stream().allMatch(actions -> actions.charAt(place) == TAKE)
                    ? "s." + column.sql()
                    : "CASE substr(s.\"#\", " + (i + 1) + ", 1) WHEN '" + TAKE + "' THEN s." + column.sql() + " WHEN '"
                            + KEEP + "' THEN t." + column.sql() + " END";
            set.add(column.sql() + " = " + value);
            differs.add(dialect.differs(column, "t." + column.sql(), value));
        }
        // Any other join reads the whole table for each batch.
        Sql.execute(session, "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off");
        written.updated += Sql.execute(
                session,
                "UPDATE " + table + " t SET " + set + " FROM " + STAGE + " s WHERE "
                        + keyColumns().stream()
                                .map(key -> "t." + key + " = s." + key)
                                .collect(joining(" AND ")) + " AND (" + differs + ")");
        Sql.execute(
                session,
                "DROP TABLE " + STAGE + "; SET LOCAL enable_hashjoin = DEFAULT; SET LOCAL enable_mergejoin = DEFAULT");
    }

    /** Copies the rows, each with what to do to its columns, and gives the patterns of those actions. */
    private Set<String> stage(Batch batch, int[] rows) {
        CopyFormat format = encoder.format(encoder.encoded(batch));
        Vector[] vectors = target.vectors(batch);
        Set<String> patterns = new HashSet<>();
        CopyStream stream = new CopyStream(session, STAGE, format);
        try {
            Bytes line = new Bytes();
            String last = "";
            for (int row : rows) {
                String actions = actions(vectors, row);
                if (!actions.equals(last)) {
                    patterns.add(actions);
                }
                last = actions;
                line.size = 0;
                format.prefix(actions, batch.encoded.array, batch.offsets[row], batch.offsets[row + 1], line);
                stream.write(line.array, 0, line.size);
            }
            stream.end();
            return patterns;
        } finally {
            stream.cancel();
        }
    }
}
