package dev.tableload.internal.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Bytes;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.input.Input;
import dev.tableload.row.Problem;
import dev.tableload.spec.Reading;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Buffers a text file for a subclass that finds where its records end. */
public abstract class TextReader implements RecordReader {
    /** From {@link #cut}: the record goes on past the bytes at hand. */
    public static final int MORE = -1;

    /** What sqlcmd and psql print below a result, in any language. */
    private static final Pattern ROW_COUNT = Pattern.compile("\\(\\d+ [\\p{L} ()]+\\) *");

    protected final Input input;
    private final Input.Text text;
    private final @Nullable Charset stated;
    private final byte @Nullable [] comment;
    private long discarded;
    private long firstLine = 1;
    private int position;
    private int sliceStart;
    private boolean skipsRowCount;

    protected byte[] buffer = new byte[Bytes.SLACK];
    protected int limit;
    protected boolean atEnd;
    protected long line = 1;

    protected TextReader(Input input, Reading reading) {
        input.requireUnchanged();
        this.input = input;
        this.stated = reading.encoding();
        this.comment = reading.comment() == null ? null : reading.comment().getBytes(UTF_8);
        try {
            this.text = input.text(stated);
        } catch (IOException e) {
            throw input.failure(e);
        }
    }

    /**
     * Finds the record that starts here, reports it with {@link #found} and counts its lines. Gives where the next one
     * starts, or {@link #MORE} having changed nothing.
     */
    protected abstract int cut(int start, Records out);

    /** Called when a record has outgrown the limit; a subclass may still find a shorter one. */
    protected int cutOversized(int start, Records out) {
        throw Records.tooLarge(input.name(), line);
    }

    /** Called at the end of the text. */
    protected void finish() {}

    /** Passes over the lines above this one, whatever they hold. */
    public final TextReader from(long first) {
        this.firstLine = first;
        return this;
    }

    public final Charset encoding() {
        return text.encoding();
    }

    /** Whether the text begins with a byte-order mark. */
    public final boolean isMarked() {
        return text.marked();
    }

    @Override
    public final boolean fill(Records out, int mostRecords, int aboutBytes) {
        out.clear();
        if (limit - position < aboutBytes / 2) {
            // A small file gets a small buffer; one more byte shows its end.
            readMore(offset(limit) == 0 && !input.packed() ? (int) Math.min(aboutBytes, text.size() + 1) : aboutBytes);
        }
        sliceStart = position;
        while (out.count < mostRecords
                && (position < limit || !atEnd)
                && (out.count == 0 || position - sliceStart < aboutBytes)) {
            int next = position == limit
                    ? MORE
                    : line < firstLine || isComment(position) ? cutLine(position, null) : cut(position, out);
            if (next == MORE && out.count == 0 && limit - position > Records.MAX_BYTES + 2) {
                next = cutOversized(position, out);
            }
            if (next != MORE) {
                position = next;
            } else if (out.count > 0) {
                break;
            } else {
                readMore(Math.max(aboutBytes, Math.min(2 * (limit - position) + 1, Records.MAX_BYTES + 3)));
            }
            if (out.count == 0) {
                sliceStart = position;
            }
        }
        if (out.count == 0) {
            finish();
        }
        out.bytes.append(buffer, sliceStart, position);
        return out.count > 0;
    }

    private void readMore(int size) {
        if (atEnd) {
            return;
        }
        int kept = limit - position;
        byte[] target = buffer.length - Bytes.SLACK < size ? new byte[size + Bytes.SLACK] : buffer;
        System.arraycopy(buffer, position, target, 0, kept);
        buffer = target;
        discarded += position;
        position = 0;
        try {
            limit = kept + text.stream().readNBytes(buffer, kept, size - kept);
        } catch (IOException e) {
            throw input.failure(e);
        }
        atEnd = limit < size;
        if (atEnd) {
            input.requireUnchanged();
        }
    }

    private boolean isComment(int start) {
        return comment != null
                && limit - start >= comment.length
                && Arrays.equals(buffer, start, start + comment.length, comment, 0, comment.length);
    }

    /** From now on, a line such as {@code (2 rows affected)} is no record. */
    public final TextReader withoutRowCount(boolean without) {
        this.skipsRowCount = without;
        return this;
    }

    protected final boolean isRowCount(int start, int end) {
        return skipsRowCount
                && buffer[start] == '('
                && end - start < 60
                && ROW_COUNT
                        .matcher(new String(buffer, start, end - start, UTF_8))
                        .matches();
    }

    /** Cuts one line, as a record unless it is blank or there is nowhere to put it. */
    protected final int cutLine(int start, @Nullable Records out) {
        int end = lineEnd(start);
        int next = afterLineEnd(end);
        if (next != MORE) {
            int first = start;
            while (first < end && (buffer[first] == ' ' || buffer[first] == '\t')) {
                first++;
            }
            if (out != null && first < end && !isRowCount(start, end)) {
                found(out, start, end, null);
            }
            line++;
        }
        return next;
    }

    protected final int lineEnd(int from) {
        int at = Words.findOrControl(buffer, from, limit, 0, 0);
        while (at < limit && buffer[at] != '\n' && buffer[at] != '\r') {
            at = Words.findOrControl(buffer, at + 1, limit, 0, 0);
        }
        return at;
    }

    protected final int afterLineEnd(int end) {
        if (end == limit || (buffer[end] == '\r' && end + 1 == limit)) {
            return atEnd ? limit : MORE;
        }
        return buffer[end] == '\r' && buffer[end + 1] == '\n' ? end + 2 : end + 1;
    }

    protected final int lineEndsIn(int from, int to) {
        int count = 0;
        for (int i = from; i < to; i++) {
            if (buffer[i] == '\r' || (buffer[i] == '\n' && (i == 0 || buffer[i - 1] != '\r'))) {
                count++;
            }
        }
        return count;
    }

    protected final void found(Records out, int start, int end, @Nullable Problem fault) {
        out.add(start - sliceStart, end - sliceStart, line, fault);
    }

    /** A second stream over the same text, from a place in the buffer. */
    protected final InputStream reopenAt(int place) throws IOException {
        InputStream in = input.text(stated).stream();
        IOUtils.skipFully(in, discarded + place);
        return in;
    }

    protected final long offset(int place) {
        return discarded + place;
    }

    @Override
    public final double progress() {
        return position < limit ? text.progress() * offset(position) / offset(limit) : text.progress();
    }

    @Override
    public final void close() {
        try {
            text.stream().close();
        } catch (IOException e) {
            throw input.failure(e);
        }
    }

    /** One record on each line. */
    public static final class Lines extends TextReader {
        public Lines(Input input, Reading reading) {
            super(input, reading);
        }

        @Override
        protected int cut(int start, Records out) {
            return cutLine(start, out);
        }
    }
}
