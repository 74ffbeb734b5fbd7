package dev.tableload.internal.source.json;

import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.text.TextOutput;
import dev.tableload.internal.text.Json;
import dev.tableload.row.Code;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;

/**
 * Rejects as JSON. A record that is no valid object stays as it is, without its reason.
 *
 * @param pointer where the array of records is in the document; null for JSON Lines
 * @param header the names, if the records are arrays; else empty
 */
record JsonReturn(@Nullable String pointer, List<String> header, Charset encoding, boolean marked)
        implements ReturnFormat {
    @Override
    public String extension() {
        return pointer == null ? "jsonl" : "json";
    }

    @Override
    public void write(Iterable<StoredReject> rejects, boolean decimalComma, OutputStream out) throws IOException {
        TextOutput text = TextOutput.start(out, encoding, marked);
        StringBuilder opening = new StringBuilder();
        int depth = 0;
        for (JsonPointer rest = JsonPointer.compile(requireNonNullElse(pointer, ""));
                !rest.matches();
                rest = rest.tail(), depth++) {
            opening.append('{').append(Json.write(rest.getMatchingProperty())).append(": ");
        }
        if (pointer != null) {
            text.line(opening + "[");
        }
        if (!header.isEmpty()) {
            text.line(Json.write(header) + (rejects.iterator().hasNext() ? "," : ""));
        }
        for (Iterator<StoredReject> next = rejects.iterator(); next.hasNext(); ) {
            StoredReject reject = next.next();
            String comma = pointer != null && next.hasNext() ? "," : "";
            if (List.of(Code.MALFORMED, Code.ENCODING)
                    .contains(reject.problems().get(0).code())) {
                text.line(reject, comma);
            } else {
                text.line((header.isEmpty() ? withProblem(reject) : withLastElement(reject)) + comma);
            }
        }
        if (pointer != null) {
            text.line("]" + "}".repeat(depth));
        }
    }

    private static String withProblem(StoredReject reject) {
        String key = Json.write(Shape.PROBLEM);
        String members = reject.raw()
                .substring(0, reject.raw().lastIndexOf('}'))
                .replaceFirst(",?\\s*+" + key + "\\s*+:\\s*+\"(?:[^\"\\\\]++|\\\\.)*+\"\\s*+$", "")
                .stripTrailing();
        return members + (members.endsWith("{") ? "" : ", ") + key + ": " + Json.write(ReturnFormat.problem(reject))
                + "}";
    }

    private static String withLastElement(StoredReject reject) {
        String elements = reject.raw()
                .substring(0, reject.raw().lastIndexOf(']'))
                .replaceFirst(",\\s*+\"line \\d+: (?:[^\"\\\\]++|\\\\.)*+\"\\s*+$", "")
                .stripTrailing();
        return elements + (elements.equals("[") ? "" : ", ") + Json.write(ReturnFormat.problem(reject)) + "]";
    }
}
