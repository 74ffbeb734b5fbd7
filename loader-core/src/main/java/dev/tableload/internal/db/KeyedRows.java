package dev.tableload.internal.db;

import static java.util.stream.Collectors.joining;

import dev.tableload.internal.convert.Batch;
import dev.tableload.internal.convert.Vector;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds and updates a table's rows by their key, one at a time. A dialect may do it in bulk. */
public class KeyedRows {
    /** What an update does to one column of one row. */
    protected static final char TAKE = 't';

    protected static final char KEEP = 'k';
    protected static final char CLEAR = 'c';

    protected final Session session;
    protected final Dialect dialect;
    protected final Target target;
    private final List<Integer> key;
    private final String whereKey;
    private final int[] updatable;

    public KeyedRows(Session session, Dialect dialect, Target target) {
        this.session = session;
        this.dialect = dialect;
        this.target = target;
        this.key = target.keyPlaces();
        this.updatable = target.updatable().stream().mapToInt(Integer::intValue).toArray();
        this.whereKey = key.stream()
                .map(target.columns()::get)
                .map(column -> column.sql() + " = " + dialect.placeholder(column))
                .collect(joining(" AND ", " WHERE ", ""));
    }

    /** Which of these rows, all with a whole key, the table has. */
    public BitSet existing(Batch batch, int[] rows) {
        Vector[] vectors = target.vectors(batch);
        BitSet existing = new BitSet();
        for (int from = 0; from < rows.length; from += 50) {
            int[] some = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + 50));
            // The database compares, because only it knows its collations; a union saves the round trips.
            String sql = IntStream.range(0, some.length)
                    .mapToObj(i ->
                            "SELECT " + i + " FROM " + target.table().name().sql(dialect) + whereKey)
                    .collect(joining(" UNION ALL "));
            Sql.list(session, sql, found -> some[found.getInt(1)], statement -> {
                        int position = 1;
                        for (int row : some) {
                            position = bind(statement, position, key, vectors, row);
                        }
                    })
                    .forEach(existing::set);
        }
        return existing;
    }

    /** Updates rows in any order; their keys differ. */
    public void updateAll(Batch batch, int[] rows, Written written) {
        update(batch, rows, written);
    }

    /** Updates rows in order, leaving alone those that would stay as they are. One whose update a trigger drops is skipped. */
    public final void update(Batch batch, int[] rows, Written written) {
        Vector[] vectors = target.vectors(batch);

        boolean mayDrop = target.table().is(Table.Trait.REWRITES_ROWS);
        for (int[] run : Rows.runs(rows, row -> actions(vectors, row))) {
            String actions = actions(vectors, run[0]);
            List<Integer> taken = new ArrayList<>();
            StringJoiner set = new StringJoiner(", ");
            StringJoiner differs = new StringJoiner(" OR ", " AND (", ")");
            for (int i = 0; i < actions.length(); i++) {
                Column column = target.columns().get(target.updatable().get(i));
                if (actions.charAt(i) == TAKE) {
                    taken.add(target.updatable().get(i));
                    set.add(column.sql() + " = " + dialect.placeholder(column));
                    differs.add(dialect.differs(column, column.sql(), dialect.placeholder(column)));
                } else if (actions.charAt(i) == CLEAR) {
                    set.add(column.sql() + " = NULL");
                    differs.add(column.sql() + " IS NOT NULL");
                }
            }
            if (set.length() > 0) {
                List<Integer> parameters =
                        Stream.of(taken, key, taken).flatMap(List::stream).toList();
                int[] counts = session.batch(
                        "UPDATE " + target.table().name().sql(dialect) + " SET " + set + whereKey + differs,
                        Rows.boxed(run),
                        row -> statement -> bind(statement, 1, parameters, vectors, row));
                String stillDiffers = "SELECT 1 FROM " + target.table().name().sql(dialect) + whereKey + differs;
                for (int i = 0; i < run.length; i++) {
                    int row = run[i];
                    if (counts[i] != 0) {
                        written.updated++;
                    } else if (mayDrop
                            && !Sql.list(
                                            session,
                                            stillDiffers,
                                            found -> true,
                                            statement -> bind(
                                                    statement,
                                                    1,
                                                    parameters.subList(taken.size(), parameters.size()),
                                                    vectors,
                                                    row))
                                    .isEmpty()) {
                        written.unstored.add(new Written.Entry(batch, row, null));
                    }
                }
            }
        }
    }

    /** One action for each updatable column. Defaults are for new rows: here a missing value clears or keeps. */
    protected final String actions(Vector[] vectors, int row) {
        char[] actions = new char[updatable.length];
        for (int i = 0; i < actions.length; i++) {
            Vector vector = vectors[updatable[i]];
            actions[i] = vector.state(row) == Vector.ABSENT || vector.keepsStored(row)
                    ? KEEP
                    : vector.isNewOnly(row) ? CLEAR : TAKE;
        }
        return new String(actions);
    }

    private int bind(PreparedStatement statement, int first, List<Integer> places, Vector[] vectors, int row)
            throws SQLException {
        int position = first;
        for (int place : places) {
            dialect.bind(statement, position++, target.columns().get(place), vectors[place].get(row));
        }
        return position;
    }
}
