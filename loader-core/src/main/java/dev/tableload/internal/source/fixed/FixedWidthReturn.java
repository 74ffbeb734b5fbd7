package dev.tableload.internal.source.fixed;

import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.text.TextOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.IntStream;

/** Rejects as lines of fixed width. Nothing separates the reason from the last field, so each begins with its header. */
record FixedWidthReturn(List<String> headers, FixedWidthSplitter places, Charset encoding, boolean marked)
        implements ReturnFormat {
    private static final String MARK = " " + Shape.PROBLEM;

    @Override
    public String extension() {
        return "txt";
    }

    @Override
    public void write(Iterable<StoredReject> rejects, boolean decimalComma, OutputStream out) throws IOException {
        int width = places.end() < Integer.MAX_VALUE
                ? places.end()
                : IntStream.range(0, headers.size())
                        .map(field ->
                                places.starts().get(field) + places.lengths().get(field))
                        .max()
                        .orElse(0);
        int[] header = " ".repeat(width).codePoints().toArray();
        for (int field = 0; field < headers.size(); field++) {
            int[] name = ReturnFormat.headers(headers)
                    .get(field)
                    .codePoints()
                    .limit(places.lengths().get(field))
                    .toArray();
            System.arraycopy(name, 0, header, places.starts().get(field), name.length);
        }
        TextOutput text = TextOutput.start(out, encoding, marked);
        text.line(new String(header, 0, width) + MARK);
        for (StoredReject reject : rejects) {
            String record = ReturnFormat.text(reject);
            String reason = MARK + " " + ReturnFormat.problem(reject);
            int older = record.indexOf(MARK + " line ");
            if (older >= 0) {
                text.line(record.substring(0, older) + reason);
            } else {
                text.line(reject, " ".repeat(Math.max(0, width - record.codePointCount(0, record.length()))) + reason);
            }
        }
    }
}
