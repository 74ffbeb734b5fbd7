package dev.tableload.internal.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.input.Input;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Lines of text in a source's own encoding. */
public record TextOutput(OutputStream out, Charset encoding) {
    /** Starts with a byte-order mark where a reader needs one, or the source had one. */
    public static TextOutput start(OutputStream out, Charset encoding, boolean marked) throws IOException {
        Charset ordered = encoding.equals(StandardCharsets.UTF_16) ? StandardCharsets.UTF_16BE : encoding;
        if (marked) {
            out.write("\uFEFF".getBytes(ordered));
        }
        return new TextOutput(out, ordered);
    }

    public void line(String text) throws IOException {
        out.write((text + "\n").getBytes(encoding));
    }

    /** A record whose bytes were not valid keeps them, or keeps being invalid; it must not come back with a question mark for them. */
    public void line(StoredReject reject, String after) throws IOException {
        if (encoding.equals(UTF_8)) {
            out.write(requireNonNullElse(reject.rawBytes(), reject.raw().getBytes(UTF_8)));
            line(after);
        } else {
            line(ReturnFormat.text(reject).replace(Input.UNDECODABLE, "[invalid bytes]") + after);
        }
    }
}
