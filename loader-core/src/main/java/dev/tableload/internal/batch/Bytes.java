package dev.tableload.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.row.LoadException;
import java.util.Arrays;

/** A growing array of bytes. It is replaced as it grows, but what was written keeps its offset. */
public final class Bytes {
    /** Spare room at the end, so that a block of bytes can be read or written at any offset. */
    public static final int SLACK = 64;

    /** Less than a {@link Cell} can point to. */
    private static final int MOST = 255 << 20;

    public byte[] array = new byte[256];
    public int size;

    /** Makes room for so many more bytes. */
    public byte[] reserve(int more) {
        if (array.length - SLACK - size < more) {
            grow(more);
        }
        return array;
    }

    private void grow(int more) {
        if (more > MOST - size) {
            throw new LoadException("the values of one batch of rows take more than " + (MOST >> 20)
                    + " MiB; give a smaller --batch-rows");
        }
        array = Arrays.copyOf(array, SLACK + Math.min(MOST, size + (size >> 1) + more + Math.min(more >> 2, 1 << 16)));
    }

    public void append(byte[] source, int from, int to) {
        System.arraycopy(source, from, reserve(to - from), size, to - from);
        size += to - from;
    }

    public void append(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        append(utf8, 0, utf8.length);
    }

    public void append(int oneByte) {
        reserve(1)[size++] = (byte) oneByte;
    }

    public String text(int from, int to) {
        return new String(array, from, to - from, UTF_8);
    }
}
