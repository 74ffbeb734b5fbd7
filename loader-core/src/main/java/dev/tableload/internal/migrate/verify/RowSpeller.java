package dev.tableload.internal.migrate.verify;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.text.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.MurmurHash3;

/** Turns one side's rows into hashes of their common spelling. It holds one row at a time. */
final class RowSpeller {
    /**
     * A column that is compared.
     *
     * @param field its place in this side's rows
     * @param missing texts that the load took for NULL
     */
    record Part(int field, Spellings.Respelling spelling, List<String> missing) {}

    private final Part[] parts;
    private final int keyParts;
    private final Bytes spelled = new Bytes();
    private final int[] ends;

    /** The first {@code keyParts} of the parts are the key. With none, all of them are. */
    RowSpeller(List<Part> parts, int keyParts) {
        this.parts = parts.toArray(Part[]::new);
        this.keyParts = keyParts;
        this.ends = new int[parts.size()];
    }

    /** Takes a row, and gives its hash. */
    long take(Bytes block, long[] cells) {
        spelled.size = 0;
        for (int i = 0; i < parts.length; i++) {
            long cell = cells[parts[i].field];
            int start = spelled.size;
            boolean missing = PackedRows.isMissing(cell)
                    || (!parts[i].missing.isEmpty() && parts[i].missing.contains(PackedRows.text(block, cell)));
            if (!missing) {
                parts[i].spelling.append(block.array, Cell.from(cell), Cell.to(cell), spelled);
            }
            // The length tells "1","23" from "12","3".
            int mark = missing ? -1 : spelled.size - start;
            byte[] array = spelled.reserve(Integer.BYTES);
            for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
                array[spelled.size++] = (byte) (mark >> shift);
            }
            ends[i] = spelled.size;
        }
        return hash(0, spelled.size);
    }

    private long hash(int from, int to) {
        return MurmurHash3.hash128x64(spelled.array, from, to - from, 0)[0];
    }

    long keyHash(long rowHash) {
        return keyParts == 0 ? rowHash : hash(0, ends[keyParts - 1]);
    }

    long[] partHashes() {
        return IntStream.range(0, parts.length)
                .mapToLong(i -> hash(i == 0 ? 0 : ends[i - 1], ends[i]))
                .toArray();
    }

    /** The parts' values, for a message. */
    List<String> shown(Bytes block, long[] cells) {
        return Arrays.stream(parts)
                .map(part -> PackedRows.text(block, cells[part.field]))
                .map(text -> text == null ? "NULL" : '"' + Values.cut(text, 60) + '"')
                .toList();
    }
}
