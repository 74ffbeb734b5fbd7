package dev.tableload.internal.source.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.PlainSpelling;
import dev.tableload.internal.source.input.Inputs;
import dev.tableload.internal.text.FileErrors;
import dev.tableload.internal.text.Json;
import dev.tableload.schema.FieldDef;
import dev.tableload.spi.Format;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values of an iterable that may not bear a second reading, in a temporary file. Each is a tag, a length and its bytes. */
final class RecordedValues implements Format.Cursor {
    private enum Tag {
        END,
        ABSENT,
        NULL,
        TEXT,
        TYPED,
        BYTES,
        ERROR
    }

    private final DataInputStream in;
    private final List<FieldDef> fields;
    private final long count;
    private long number;

    RecordedValues(Path file, ObjectFields known) throws IOException {
        this.in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16));
        this.fields = known.definitions();
        this.count = known.count();
    }

    /** Reads the objects, and has {@code fields} meet each. */
    static Path write(Iterable<?> objects, ObjectFields fields, Inputs temporary) {
        try {
            Path file = temporary.newFile();
            try (OutputStream out = Files.newOutputStream(file)) {
                Recorder recorder = new Recorder(new Bytes());
                for (Object object : objects) {
                    fields.meet(object);
                    fields.give(object, recorder);
                    recorder.add(Tag.END, () -> {});
                    if (recorder.bytes.size > 1 << 16) {
                        recorder.moveTo(out);
                    }
                }
                recorder.moveTo(out);
            }
            return file;
        } catch (IOException e) {
            throw FileErrors.of("a temporary file", e);
        }
    }

    private record Recorder(Bytes bytes) implements Format.Cells {
        void add(Tag tag, Runnable content) {
            bytes.append(tag.ordinal());
            bytes.reserve(4);
            int start = bytes.size += 4;
            content.run();
            ByteBuffer.wrap(bytes.array).putInt(start - 4, bytes.size - start);
        }

        void moveTo(OutputStream out) throws IOException {
            out.write(bytes.array, 0, bytes.size);
            bytes.size = 0;
        }

        @Override
        public void value(@Nullable Object value) {
            if (value == null) {
                add(Tag.NULL, () -> {});
            } else if (value instanceof byte[] given) {
                add(Tag.BYTES, () -> bytes.append(given, 0, given.length));
            } else {
                add(value instanceof String ? Tag.TEXT : Tag.TYPED, () -> PlainSpelling.append(value, bytes));
            }
        }

        @Override
        public void text(ByteBuffer utf8) {
            value(UTF_8.decode(utf8).toString());
        }

        @Override
        public void number(long unscaled, int scale) {
            add(Tag.TYPED, () -> PlainSpelling.append(unscaled, scale, bytes));
        }

        @Override
        public void absent() {
            add(Tag.ABSENT, () -> {});
        }

        @Override
        public void error(String text) {
            add(Tag.ERROR, () -> bytes.append(text));
        }
    }

    @Override
    public List<FieldDef> fields() {
        return fields;
    }

    @Override
    public long next(Format.Cells cells) throws IOException {
        for (int given = 0; number < count; given++) {
            Tag tag = Tag.values()[in.read()];
            byte[] content = in.readNBytes(in.readInt());
            switch (tag) {
                case ABSENT -> cells.absent();
                case NULL -> cells.value(null);
                case TEXT -> cells.text(ByteBuffer.wrap(content));
                case TYPED -> cells.value(new Json.Literal(new String(content, UTF_8)));
                case BYTES -> cells.value(content);
                case ERROR -> cells.error(new String(content, UTF_8));
                case END -> {
                    // The other fields were first met in later records.
                    IntStream.range(given, fields.size()).forEach(field -> cells.absent());
                    return ++number;
                }
            }
        }
        return 0;
    }

    @Override
    public double progress() {
        return number / (double) Math.max(1, count);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
