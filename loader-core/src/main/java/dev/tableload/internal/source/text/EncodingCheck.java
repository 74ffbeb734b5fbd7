package dev.tableload.internal.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.Words;
import dev.tableload.internal.source.input.Input;
import dev.tableload.row.Code;
import dev.tableload.row.LoadException;
import dev.tableload.row.Problem;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Finds records whose bytes are not valid in the file's encoding.
 *
 * @param stated whether the user named the encoding; if not, it is more likely wrong than the row
 */
public record EncodingCheck(String source, Charset encoding, boolean stated) {
    void apply(Records records) {
        byte[] bytes = records.bytes.array;
        int size = records.bytes.size;
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        CharBuffer out = CharBuffer.allocate(1024);
        boolean transcoded = !encoding.equals(UTF_8);
        records.mayHaveNul = false;
        // The decoder is slow on ASCII, so it gets each record only from its first other byte on.
        for (int row = 0, at = Words.findUnusual(bytes, 0, size); row < records.count && at < size; row++) {
            int end = records.ends[row];
            at = at < records.starts[row] ? Words.findUnusual(bytes, records.starts[row], size) : at;
            if (at < end) {
                records.mayHaveNul |= Words.find(bytes, at, end, 0) < end;
                if (!valid(decoder, in.limit(end).position(at), out)
                        || (transcoded && records.bytes.text(at, end).contains(Input.UNDECODABLE))) {
                    refuse(records, row);
                }
            }
        }
    }

    private static boolean valid(CharsetDecoder decoder, ByteBuffer in, CharBuffer out) {
        CoderResult result;
        do {
            result = decoder.decode(in, out.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }

    private void refuse(Records records, int row) {
        if (!stated) {
            throw failure(records.lines[row]);
        }
        records.faults[row] = problem(encoding);
    }

    public LoadException failure(long line) {
        return new LoadException(source + ":" + line + ": the bytes are not valid " + encoding
                + "; name the file's encoding, as in --encoding windows-1252, or its --format");
    }

    public static Problem problem(Charset encoding) {
        return Problem.of(Code.ENCODING, "the record has bytes that are not valid " + encoding);
    }
}
