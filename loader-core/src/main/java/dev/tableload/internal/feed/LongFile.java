package dev.tableload.internal.feed;

import dev.tableload.internal.text.TemporaryFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** An array of longs that may outgrow the heap: its first part is in memory, and the rest in a mapped temporary file. */
final class LongFile implements AutoCloseable {
    private static final int CHUNK_BITS = 16;
    private static final int CHUNK = 1 << CHUNK_BITS;

    private final long heapChunks;
    private LongBuffer[] chunks = new LongBuffer[0];
    private int count;
    private @Nullable FileChannel file;

    LongFile(long heapBytes) {
        this.heapChunks = heapBytes / Long.BYTES / CHUNK;
    }

    /** Makes room for so many. New ones are 0. */
    void ensure(long size) {
        while ((long) count * CHUNK < size) {
            chunks = count < chunks.length ? chunks : Arrays.copyOf(chunks, 2 * count + 1);
            chunks[count] =
                    count < heapChunks ? LongBuffer.allocate(CHUNK) : mapped((count - heapChunks) * CHUNK * Long.BYTES);
            count++;
        }
    }

    private LongBuffer mapped(long offset) {
        try {
            file = file != null ? file : TemporaryFiles.open(".hashes");
            // Written first, so that a full disk is an error here and not a crash later.
            for (ByteBuffer zeros = ByteBuffer.allocate(CHUNK * Long.BYTES); zeros.hasRemaining(); ) {
                file.write(zeros, offset + zeros.position());
            }
            return file.map(FileChannel.MapMode.READ_WRITE, offset, (long) CHUNK * Long.BYTES)
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer();
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
    }

    long get(long index) {
        return chunks[(int) (index >>> CHUNK_BITS)].get((int) index & (CHUNK - 1));
    }

    void set(long index, long value) {
        chunks[(int) (index >>> CHUNK_BITS)].put((int) index & (CHUNK - 1), value);
    }

    @Override
    public void close() {
        chunks = new LongBuffer[0];
        IOUtils.closeQuietly(file);
    }
}
