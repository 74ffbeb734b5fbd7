package dev.tableload.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.text.TemporaryFiles;
import dev.tableload.row.Code;
import dev.tableload.row.Problem;
import dev.tableload.row.Reject;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Records kept in order, in memory while they are few and then in a temporary file that no crash leaves behind. */
public final class Spool implements AutoCloseable {
    private static final int BUFFER = 1 << 18;

    /** Writes one record's parts. */
    public final class Out {
        private Out() {}

        public Out number(long number) {
            ByteBuffer.wrap(tail.reserve(8)).putLong(tail.size, number);
            tail.size += 8;
            return this;
        }

        public Out bytes(byte @Nullable [] value) {
            number(value == null ? -1 : value.length);
            if (value != null && value.length >= BUFFER) {
                flush();
                flushed += write(ByteBuffer.wrap(value), flushed);
            } else if (value != null) {
                tail.append(value, 0, value.length);
            }
            return this;
        }

        public Out text(@Nullable String text) {
            return bytes(text == null ? null : text.getBytes(UTF_8));
        }

        public Out reject(StoredReject reject) {
            number(reject.id())
                    .text(reject.source())
                    .number(reject.line())
                    .number(reject.problems().size());
            reject.problems()
                    .forEach(p -> number(p.code().ordinal())
                            .text(p.column())
                            .text(p.value())
                            .text(p.reason())
                            .text(p.message()));
            return number(reject.kind().ordinal())
                    .text(reject.raw())
                    .text(reject.fields())
                    .bytes(reject.rawBytes())
                    .text(reject.carried());
        }
    }

    /** Reads the parts in the order in which they were written. */
    public record In(ByteBuffer buffer) {
        public long number() {
            return buffer.getLong();
        }

        public byte @Nullable [] bytes() {
            int length = (int) number();
            byte[] value = length < 0 ? null : new byte[length];
            if (value != null) {
                buffer.get(value);
            }
            return value;
        }

        public @Nullable String text() {
            byte[] bytes = bytes();
            return bytes == null ? null : new String(bytes, UTF_8);
        }

        public StoredReject reject() {
            long id = number();
            String source = requireNonNull(text());
            long line = number();
            List<Problem> problems = new ArrayList<>();
            for (long left = number(); left > 0; left--) {
                problems.add(new Problem(
                        Code.values()[(int) number()], text(), text(), requireNonNull(text()), requireNonNull(text())));
            }
            return new StoredReject(
                    id,
                    source,
                    line,
                    Reject.Kind.values()[(int) number()],
                    problems,
                    requireNonNull(text()),
                    text(),
                    bytes(),
                    text());
        }
    }

    private final Out out = new Out();
    private Bytes tail = new Bytes();
    private @Nullable FileChannel file;
    private long flushed;

    /** Adds a record and gives its offset. If that fails, as when memory runs out, no part of the record stays. */
    public long add(Consumer<Out> record) {
        long offset = end();
        try {
            record.accept(out.number(0));
            long length = end() - offset - 8;
            if (offset >= flushed) {
                ByteBuffer.wrap(tail.array).putLong((int) (offset - flushed), length);
            } else {
                write(ByteBuffer.allocate(8).putLong(0, length), offset);
            }
            // A record is read either from memory or from the file.
            if (offset < flushed || tail.size >= BUFFER) {
                flush();
            }
            return offset;
        } catch (RuntimeException | Error e) {
            flushed = Math.min(flushed, offset);
            tail.size = (int) (offset - flushed);
            throw e;
        }
    }

    private void flush() {
        flushed += write(ByteBuffer.wrap(tail.array, 0, tail.size), flushed);
        tail = new Bytes();
    }

    private int write(ByteBuffer bytes, long offset) {
        try {
            if (file == null) {
                file = TemporaryFiles.open(".spool");
            }
            while (bytes.hasRemaining()) {
                file.write(bytes, offset + bytes.position());
            }
            return bytes.limit();
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
    }

    /** The offset after the last record. */
    public long end() {
        return flushed + tail.size;
    }

    /** Reads records at any offset, best in order. Each reader has a buffer of its own. */
    public final class Cursor {
        private ByteBuffer window = ByteBuffer.allocate(0);
        private long windowStart;
        private long next;

        public In at(long offset) {
            int length = (int) slice(offset, 8).getLong();
            next = offset + 8 + length;
            In record = new In(slice(offset + 8, length));
            if (length > BUFFER) {
                // A huge record must not stay in memory once it has been read.
                window = ByteBuffer.allocate(0);
            }
            return record;
        }

        /** The offset after the record that was read last. */
        public long next() {
            return next;
        }

        private ByteBuffer slice(long offset, int length) {
            if (offset >= flushed) {
                return ByteBuffer.wrap(tail.array, (int) (offset - flushed), length);
            }
            if (offset < windowStart || offset + length > windowStart + window.limit()) {
                // Reading ahead pays only when the records come in order, or in reverse.
                boolean near = offset > windowStart - 4096 && offset < windowStart + window.limit() + 4096;
                windowStart = near && offset < windowStart ? Math.max(0, offset - (1 << 15)) : offset;
                window = ByteBuffer.allocate((int) Math.min(
                        flushed - windowStart, Math.max(offset - windowStart + length, near ? 1 << 16 : 1024)));
                try {
                    while (window.hasRemaining()) {
                        if (requireNonNull(file).read(window, windowStart + window.position()) < 0) {
                            throw new EOFException();
                        }
                    }
                } catch (IOException e) {
                    throw TemporaryFiles.failure(e);
                }
            }
            return window.slice((int) (offset - windowStart), length);
        }
    }

    public Cursor cursor() {
        return new Cursor();
    }

    /** The records of a spool that holds only rejects. */
    public Iterable<StoredReject> rejects() {
        return () -> new Iterator<>() {
            private final Cursor cursor = cursor();

            @Override
            public boolean hasNext() {
                return cursor.next < end();
            }

            @Override
            public StoredReject next() {
                return cursor.at(cursor.next).reject();
            }
        };
    }

    /** Gives rejects in lists that are bounded in number and in size. */
    public static void inChunks(Iterable<StoredReject> rejects, Consumer<List<StoredReject>> action) {
        for (Iterator<StoredReject> next = rejects.iterator(); next.hasNext(); ) {
            List<StoredReject> some = new ArrayList<>();
            for (long size = 0;
                    next.hasNext() && size < 1 << 17;
                    size += 128 + some.get(some.size() - 1).raw().length()) {
                some.add(next.next());
            }
            action.accept(some);
        }
    }

    /** Empties it; it can be used again. */
    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
        file = null;
        flushed = 0;
        tail = new Bytes();
    }
}
