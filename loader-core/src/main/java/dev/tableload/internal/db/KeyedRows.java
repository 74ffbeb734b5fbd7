package dev.tableload.internal.db;

import static java.util.Objects.requireNonNull;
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

    private final int[] updatable;

    public KeyedRows(Session session, Dialect dialect, Target target) {
        this.session = session;
        this.dialect = dialect;
        this.target = target;
        this.key = target.keyPlaces();
        this.updatable = target.updatable().stream().mapToInt(Integer::intValue).toArray();
    }

    /** The condition that finds a row. Only a key whose NULLs are equal has rows that lack a part. */
    private String whereKey(Vector[] vectors, int row) {
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "");
        for (int place : key) {
            Column column = target.columns().get(place);
            where.add(column.sql() + (vectors[place].has(row) ? " = " + dialect.placeholder(column) : " IS NULL"));
        }
        return where.toString();
    }

    private List<Integer> givenKey(Vector[] vectors, int row) {
        return requireNonNull(target.key()).nullsEqual()
                ? key.stream().filter(place -> vectors[place].has(row)).toList()
                : key;
    }

    /** Whether the rows that {@link #existing} finds stay until the commit. */
    public boolean locksRows() {
        return true;
    }

    /** Which of these rows the table has. It waits for a session that is deleting one. */
    public BitSet existing(Batch batch, int[] rows) {
        Vector[] vectors = target.vectors(batch);
        BitSet existing = new BitSet();
        for (int from = 0; from < rows.length; from += 50) {
            int[] some = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + 50));
            // The database compares, because only it knows its collations; a union saves the round trips.
            String sql = IntStream.range(0, some.length)
                    .mapToObj(i ->
                            "(SELECT " + i + " FROM " + target.table().name().sql(dialect) + whereKey(vectors, some[i])
                                    + (locksRows() ? dialect.rowLock(target.mode()) : "") + ")")
                    .collect(joining(" UNION ALL "));
            Sql.list(session, sql, found -> some[found.getInt(1)], statement -> {
                        int position = 1;
                        for (int row : some) {
                            position = bind(statement, position, givenKey(vectors, row), vectors, row);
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
        for (int[] run : Rows.runs(rows, row -> List.of(actions(vectors, row), givenKey(vectors, row)))) {
            String whereKey = whereKey(vectors, run[0]);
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
                List<Integer> parameters = Stream.of(taken, givenKey(vectors, run[0]), taken)
                        .flatMap(List::stream)
                        .toList();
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
            dialect.bind(statement, position++, target.columns().get(place), vectors[place].stored(row));
        }
        return position;
    }
}
