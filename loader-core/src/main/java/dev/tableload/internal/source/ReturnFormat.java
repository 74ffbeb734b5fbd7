package dev.tableload.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.row.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a source's rejected records are handed back: as the source had them, each with its reason in a last field. Two
 * sources can share a file if their formats are equal.
 */
public interface ReturnFormat {
    /** The usual ending of such a file's name. */
    String extension();

    /** Does not close the stream. {@code decimalComma} says how a later load will read a number that is written as text. */
    void write(Iterable<StoredReject> rejects, boolean decimalComma, OutputStream out) throws IOException;

    /** The format for a file with this ending, where the source can be written in more than one. */
    default ReturnFormat forExtension(String extension) {
        return this;
    }

    /** On one line. It begins with a word, so that no spreadsheet takes it for a formula. */
    static String problem(StoredReject reject) {
        return ("line " + reject.line() + ": "
                        + reject.problems().stream().map(Problem::toString).collect(joining(" | ")))
                .replaceAll("\\p{Cntrl}|\\R", " ");
    }

    static boolean isProblem(String text) {
        return text.matches("line \\d+: .+");
    }

    /** A record's text, with any NUL that the ledger cannot hold. */
    static String text(StoredReject reject) {
        return reject.rawBytes() == null ? reject.raw() : new String(reject.rawBytes(), UTF_8);
    }

    /** The headers as they are written: without the numbers that stand for blank ones, and with the reason's last. */
    static List<String> headers(List<String> headers) {
        return Stream.concat(
                        headers.stream()
                                .filter(header -> !header.equals(Shape.PROBLEM))
                                .map(header -> header.matches("#\\d+") ? "" : header),
                        Stream.of(Shape.PROBLEM))
                .toList();
    }
}
