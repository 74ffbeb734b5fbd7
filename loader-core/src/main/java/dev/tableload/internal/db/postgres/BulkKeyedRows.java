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
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/**
 * Finds a batch's keys with one query, and updates through a temporary table. {@code ON CONFLICT} will not do: it fails on
 * a key that comes twice, and tests NOT NULL on columns that an update leaves alone.
 */
final class BulkKeyedRows extends KeyedRows {
    private final Probe probe;
    private final Staging staging;
    private final String table;

    BulkKeyedRows(Session session, Dialect dialect, Target target) {
        super(session, dialect, target);
        this.probe = new Probe(session, target, Map.of());
        this.staging = new Staging(session, target, new CopyEncoder(target));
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
        if (target.updatable().isEmpty() || !staging.suits(rows)) {
            update(batch, rows, written);
            return;
        }
        Vector[] vectors = target.vectors(batch);
        Set<String> patterns = new HashSet<>();
        IntFunction<String> labels = row -> {
            String actions = actions(vectors, row);
            patterns.add(actions);
            return actions;
        };
        staging.with(batch, rows, labels, () -> written.updated += updateFromStage(patterns));
    }

    /** {@code patterns} has the actions of the staged rows. */
    private long updateFromStage(Set<String> patterns) {
        StringJoiner set = new StringJoiner(", ");
        StringJoiner differs = new StringJoiner(" OR ");
        for (int i = 0; i < target.updatable().size(); i++) {
            int place = i;
            Column column = target.columns().get(target.updatable().get(i));
            String staged = "s." + Staging.column(target.updatable().get(i));
            String value = patterns.stream().allMatch(actions -> actions.charAt(place) == TAKE)
                    ? staged
                    : "CASE substr(s.label, " + (i + 1) + ", 1) WHEN '" + TAKE + "' THEN " + staged + " WHEN '" + KEEP
                            + "' THEN t." + column.sql() + " END";
            set.add(column.sql() + " = " + value);
            differs.add(dialect.differs(column, "t." + column.sql(), value));
        }
        // Any other join reads the whole table for each batch.
        Sql.execute(session, "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off");
        long updated = Sql.execute(
                session,
                "UPDATE " + table + " t SET " + set + " FROM " + staging.name + " s WHERE "
                        + target.keyPlaces().stream()
                                .map(key -> "t." + target.columns().get(key).sql() + " = s." + Staging.column(key))
                                .collect(joining(" AND "))
                        + " AND (" + differs + ")");
        Sql.execute(session, "SET LOCAL enable_hashjoin = DEFAULT; SET LOCAL enable_mergejoin = DEFAULT");
        return updated;
    }
}
