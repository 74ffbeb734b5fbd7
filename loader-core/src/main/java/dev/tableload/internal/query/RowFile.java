package dev.tableload.internal.query;

import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.PackedRows;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.dialect.Exporter;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.text.Digest;
import dev.tableload.internal.text.TemporaryFiles;
import dev.tableload.row.LoadException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows in a temporary file, which can be read while it grows. So the query runs once and at its own pace, and a second
 * reading has the same rows in the same order, which a second query need not.
 */
final class RowFile implements AutoCloseable {
    private final FileChannel file;
    private final Digest digest = new Digest();
    private @Nullable List<Exporter.Field> fields;
    private long size;
    private boolean ended;
    private @Nullable Throwable failure;

    RowFile() {
        try {
            file = TemporaryFiles.open(".rows");
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
    }

    /** Runs a query to its end. What goes wrong is thrown to the readers. */
    void fill(BiConsumer<Consumer<List<Exporter.Field>>, PackedRows> query) {
        Throwable thrown = null;
        try {
            PackedRows rows = new PackedRows(this::append);
            query.accept(this::describe, rows);
            rows.flush();
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
        end(thrown);
    }

    synchronized void describe(List<Exporter.Field> found) {
        fields = found;
        notifyAll();
    }

    synchronized void end(@Nullable Throwable thrown) {
        failure = thrown;
        ended = true;
        notifyAll();
    }

    void append(Bytes block) {
        digest.add(ByteBuffer.wrap(block.array, 0, block.size));
        try {
            // The channel keeps a buffer for each thread as large as its largest write.
            for (int done = 0; done < block.size; ) {
                done += file.write(ByteBuffer.wrap(block.array, done, Math.min(1 << 20, block.size - done)));
            }
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
        synchronized (this) {
            size += block.size;
            notifyAll();
        }
    }

    /** Waits until it has so many bytes, or all. Gives how many it has. */
    synchronized long await(long wanted) {
        try {
            while (!ended && (fields == null || size < wanted)) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new LoadException("the load was interrupted", e);
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw (RuntimeException) failure;
        }
        return size;
    }

    synchronized List<Exporter.Field> fields() {
        await(0);
        return requireNonNull(fields);
    }

    String digest() {
        await(Long.MAX_VALUE);
        return digest.toString();
    }

    /** How much is to come is not known, so half is assumed. */
    private synchronized double share(long position) {
        return position / (double) Math.max(1, ended ? size : 2 * size);
    }

    RecordReader open() {
        return new Reader();
    }

    private final class Reader implements RecordReader {
        private long position;
        private long line;

        @Override
        public boolean fill(Records out, int mostRecords, int aboutBytes) {
            out.clear();
            // What is read beyond the last record is read again next time, so the rows so far tell how much to take.
            long wanted = Math.max(
                    PackedRows.HEAD, Math.min(aboutBytes, (line == 0 ? 1024 : position / line + 16) * mostRecords));
            read(out.bytes, (int) Math.min(wanted, await(position + wanted) - position));
            if (out.bytes.size == 0) {
                return false;
            }
            read(out.bytes, PackedRows.length(out.bytes.array, 0));
            int start = 0;
            while (out.count < mostRecords
                    && start + PackedRows.HEAD <= out.bytes.size
                    && start + PackedRows.length(out.bytes.array, start) <= out.bytes.size) {
                int end = start + PackedRows.length(out.bytes.array, start);
                out.add(start, end, ++line, null);
                start = end;
            }
            out.bytes.size = start;
            position += start;
            return true;
        }

        private void read(Bytes into, int length) {
            try {
                while (into.size < length) {
                    byte[] array = into.reserve(length - into.size);
                    into.size += file.read(
                            ByteBuffer.wrap(array, into.size, Math.min(1 << 20, length - into.size)),
                            position + into.size);
                }
            } catch (IOException e) {
                throw TemporaryFiles.failure(e);
            }
        }

        @Override
        public double progress() {
            return share(position);
        }

        @Override
        public void close() {}
    }

    /** A query that is still running fails at its next block. */
    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }
}
