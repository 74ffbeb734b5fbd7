package dev.tableload.internal.source.dump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.batch.StoredReject;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Header;
import dev.tableload.internal.source.RecordReader;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.ReturnFormat;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.TextOutput;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.internal.text.Names;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A dump's records. It has a header only if its first line is nothing but the columns' names, or if it is a file of rejects. */
public record DumpSource(
        String name, Shape shape, Supplier<RecordReader> readers, DumpSplitter splitter, ReturnFormat returnFormat)
        implements RecordSource {
    public static RecordSource open(Input input, Reading reading, ExpectedHeaders expected, String format) {
        DumpDialect dialect = DumpDialect.of(format, reading);
        DumpSplitter splitter = new DumpSplitter(dialect);
        try (TextReader reader =
                new DumpReader(input, reading, dialect).from(requireNonNullElse(reading.skip(), 0) + 1L)) {
            List<Header.Line> lines = Header.sample(input.name(), reader, splitter::splitAll, 0);
            List<String> first =
                    lines.isEmpty() ? expected.columns() : lines.get(0).texts();
            if (dialect.mysql()
                    && reading.delimiter() != null
                    && !reading.quoteStated()
                    && first.stream().anyMatch(text -> text.matches("(?s)\".*\""))) {
                throw new LoadException(
                        input.name()
                                + ": values seem to be enclosed in quotes; give --quote '\"', or --quote none if those are part of them");
            }
            boolean named = reading.header()
                    && (first.contains(Shape.PROBLEM)
                            || (first.size() > 1
                                    && first.stream().allMatch(text -> Names.find(text, expected.names()) >= 0)));
            // The table of a dump may well be empty.
            Header header = lines.isEmpty()
                    ? Header.ofEmptySource(first)
                    : named
                            ? Header.find(lines, reading, expected)
                            : Header.find(lines, reading.withoutHeader(), new ExpectedHeaders(expected.names(), first));
            Set<Shape.Trait> traits = dialect.mysql() && reader.encoding().equals(UTF_8)
                    ? Set.of(Shape.Trait.STORED, Shape.Trait.RAW_BYTES)
                    : Set.of(Shape.Trait.STORED);
            Shape shape = header.unquoted().shape(input.name(), reading, traits, Map.of("format", format), List.of());
            return new DumpSource(
                    input.name(),
                    shape,
                    () -> new DumpReader(input, reading, dialect).from(header.dataLine()),
                    splitter,
                    new Returned(shape.headers(), (char) dialect.delimiter(), reader.encoding()));
        }
    }

    @Override
    public RecordReader open() {
        return readers.get();
    }

    @Override
    public void split(Records records) {
        splitter.splitAll(records);
        records.mayHaveNul = true;
    }

    /** Rejects as a dump again. */
    private record Returned(List<String> headers, char delimiter, Charset encoding) implements ReturnFormat {
        @Override
        public String extension() {
            return "tsv";
        }

        @Override
        public void write(Iterable<StoredReject> rejects, boolean decimalComma, OutputStream out) throws IOException {
            TextOutput text = TextOutput.start(out, encoding, false);
            text.line(String.join(String.valueOf(delimiter), ReturnFormat.headers(headers)));
            for (StoredReject reject : rejects) {
                text.line(
                        reject,
                        headers.contains(Shape.PROBLEM)
                                ? ""
                                : delimiter
                                        + ReturnFormat.problem(reject)
                                                .replace("\\", "\\\\")
                                                .replace(String.valueOf(delimiter), "\\" + delimiter));
            }
        }
    }
}
