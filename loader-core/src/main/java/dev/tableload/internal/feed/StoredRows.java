package dev.tableload.internal.feed;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Batch;
import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.batch.Vector;
import dev.tableload.internal.convert.KeptOffset;
import dev.tableload.internal.database.GivenRows;
import dev.tableload.internal.dialect.Dialect;
import dev.tableload.internal.jdbc.Session;
import dev.tableload.internal.pipeline.Spool;
import dev.tableload.internal.rows.Unchanged;
import dev.tableload.internal.table.Column;
import dev.tableload.internal.table.Table;
import dev.tableload.internal.table.Target;
import dev.tableload.internal.text.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows as they were at one moment of a load. By them an upsert knows which rows it need not send, and a sync which
 * rows its source lacks. Whatever is not plainly equal here is left to the database.
 */
final class StoredRows implements AutoCloseable {
    private static final Vector[] NO_VALUES = {};

    private final GivenRows given;
    /** The columns whose values are compared; null where only the database can tell. */
    private final @Nullable List<Column> compared;

    private final StoredHashes hashes = new StoredHashes();
    /** The text of the rows' keys, in the order of their numbers. Only a sync keeps them. */
    private final Spool keys = new Spool();

    private long unkeyed;

    /** Reads the rows that follow FROM in {@code rows}. */
    StoredRows(Session session, Dialect dialect, Target target, String rows, boolean keepsKeys) {
        List<Column> key = target.keyColumns();
        this.given = new GivenRows(session, dialect, target.table(), key);
        this.compared = canCompare(target) ? comparedOf(target) : null;
        List<Column> columns = Stream.concat(
                        key.stream(), Stream.ofNullable(compared).flatMap(List::stream))
                .toList();
        try {
            dialect.exporter().scan(session, columns, rows, stored -> add(stored, keepsKeys));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A trigger or a cascade may change any row meanwhile, and a kept offset is no part of a hash. */
    static boolean canCompare(Target target) {
        return !target.table().is(Table.Trait.REWRITES_ROWS)
                && target.table().selfReferences().isEmpty()
                && target.columns().stream().noneMatch(column -> column.form() == KeptOffset.FORM);
    }

    private static List<Column> comparedOf(Target target) {
        return target.compared().stream().map(target.columns()::get).toList();
    }

    private void add(Batch stored, boolean keepsKeys) {
        Vector[] key = Arrays.copyOf(stored.vectors, given.keyParts());
        Prints prints = Prints.of(stored, key, Arrays.copyOfRange(stored.vectors, key.length, stored.vectors.length));
        PackedRows texts = new PackedRows(block -> keys.add(out -> out.bytes(Arrays.copyOf(block.array, block.size))));
        for (int row = 0; row < stored.size(); row++) {
            if (prints.keys[row] == Prints.NONE) {
                unkeyed++;
                continue;
            }
            hashes.add(prints.keys[row], prints.values[row]);
            if (keepsKeys) {
                for (Vector part : key) {
                    Object value = part.get(row);
                    texts.add(Cell.QUOTED, value instanceof List ? Values.text(value) : value);
                }
                texts.endRow();
            }
        }
        texts.flush();
    }

    /** Hashes a batch's rows. Any thread may do that ahead of {@link #see}. */
    Prints hash(Target target, Batch batch) {
        return Prints.of(
                batch,
                target.vectors(batch, target.keyPlaces()),
                compares(target) ? target.vectors(batch, target.compared()) : NO_VALUES);
    }

    private boolean compares(Target target) {
        return comparedOf(target).equals(compared);
    }

    /** Notes the keys of a batch's rows, also of those that are set aside, and marks the rows that need not be sent. */
    void see(Target target, Batch batch) {
        if (hashes.size() == 0) {
            return;
        }
        Prints prints = hash(target, batch);
        long[] found = new long[batch.size()];
        IntStream.Builder unknown = IntStream.builder();
        for (int row = 0; row < found.length; row++) {
            found[row] = prints.keys[row] == Prints.NONE ? -1 : hashes.find(prints.keys[row]);
            if (found[row] < 0 && prints.keys[row] != Prints.NONE) {
                unknown.add(row);
            }
        }
        // A key may be stored in another spelling, such as another letter case.
        given.find(
                target.vectors(batch, target.keyPlaces()),
                unknown.build().toArray(),
                given.key(),
                false,
                (row, stored, at) -> {
                    long number = hashes.find(
                            Prints.of(stored, Arrays.copyOf(stored.vectors, given.keyParts()), NO_VALUES).keys[at]);
                    if (number >= 0) {
                        hashes.meet(number, Prints.NONE);
                    }
                });
        BitSet unchanged = Unchanged.of(batch);
        boolean compares = compares(target);
        for (int row = 0; row < found.length; row++) {
            if (found[row] >= 0 && hashes.meet(found[row], compares ? prints.values[row] : Prints.NONE)) {
                unchanged.set(row);
            }
        }
    }

    long size() {
        return hashes.size();
    }

    /** How many rows could not be told apart, because their key has a NULL or a value that no converter takes. */
    long unkeyed() {
        return unkeyed;
    }

    /** How many rows no record has had the key of. */
    long absent() {
        return hashes.unseen();
    }

    /** Gives the key of each such row, as cells of a block. */
    void forEachAbsent(BiConsumer<Bytes, long[]> action) {
        Spool.Cursor cursor = keys.cursor();
        Bytes block = new Bytes();
        long[] row = {0};
        for (long at = 0; at < keys.end(); at = cursor.next()) {
            byte[] texts = requireNonNull(cursor.at(at).bytes());
            block.size = 0;
            block.append(texts, 0, texts.length);
            PackedRows.forEachRow(block, given.keyParts(), cells -> {
                if (!hashes.isSeen(row[0]++)) {
                    action.accept(block, cells);
                }
            });
        }
    }

    @Override
    public void close() {
        hashes.close();
        keys.close();
    }
}
