package dev.tableload.internal.source.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.text.TextOutput;
import dev.tableload.internal.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rejects as a delimited file. */
public record CsvReturn(
        List<String> headers,
        String delimiter,
        @Nullable Character quote,
        @Nullable Character escape,
        @Nullable String comment,
        Charset encoding,
        boolean marked)
        implements ReturnFormat {
    @Override
    public String extension() {
        return delimiter.equals("\t") ? "tsv" : "csv";
    }

    @Override
    public void write(Iterable<StoredReject> rejects, boolean decimalComma, OutputStream out) throws IOException {
        TextOutput text = TextOutput.start(out, encoding, marked);
        List<String> written = ReturnFormat.headers(headers);
        text.line(written.stream().map(this::field).collect(joining(delimiter)));
        CsvDialect dialect = new CsvDialect(delimiter, quote, escape);
        for (StoredReject reject : rejects) {
            String reason = delimiter + field(ReturnFormat.problem(reject));
            if (reject.fields() != null) {
                long fields = Json.members(reject.fields()).keySet().stream()
                        .filter(header -> !header.equals(Shape.PROBLEM))
                        .count();
                text.line(
                        fitted(ReturnFormat.text(reject).getBytes(UTF_8), (int) Math.max(1, fields), dialect) + reason);
            } else {
                // With a second reason after its first, a short record would have the right number of fields.
                text.line(reject, headers.contains(Shape.PROBLEM) ? "" : reason);
            }
        }
    }

    /** A record without the empty fields or the older reason that follow its own. */
    private String fitted(byte[] record, int fields, CsvDialect dialect) {
        List<Integer> borders = dialect.borders(record);
        return new String(record, 0, borders.size() >= fields ? borders.get(fields - 1) : record.length, UTF_8);
    }

    private String field(String text) {
        if (quote == null) {
            return text.replace(delimiter, delimiter.isBlank() && !delimiter.equals("\t") ? "_" : " ");
        }
        String mark = String.valueOf(quote);
        boolean plain = text.chars().noneMatch(c -> delimiter.indexOf(c) >= 0 || c == quote || c < ' ')
                && (comment == null || !text.startsWith(comment));
        String escaped = escape == null || escape.equals(quote)
                ? text
                : text.replace(escape.toString(), escape.toString().repeat(2));
        return plain ? text : mark + escaped.replace(mark, mark + mark) + mark;
    }
}
