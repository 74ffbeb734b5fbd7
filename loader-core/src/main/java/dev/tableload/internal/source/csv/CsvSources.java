package dev.tableload.internal.source.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tableload.internal.batch.Records;
import dev.tableload.internal.source.ExpectedHeaders;
import dev.tableload.internal.source.Header;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.internal.source.Splitter;
import dev.tableload.internal.source.input.Input;
import dev.tableload.internal.source.text.EncodingCheck;
import dev.tableload.internal.source.text.TextReader;
import dev.tableload.internal.source.text.TextSource;
import dev.tableload.row.LoadException;
import dev.tableload.spec.LoadSpec;
import dev.tableload.spec.Reading;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises a delimited file's separator and header. */
public final class CsvSources {
    /** How files of other formats begin, and what to do about each. */
    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "(?s)\\[?\\s*\\{\\s*\"[^\"]*\"\\s*:.*|\\[\\s*\\[.*", "JSON; give --format json",
            "(?s)<\\?xml.*", "XML; give --format xml",
            "(?is)<(!doctype html|html).*", "a web page; check its address, and whether it needs a login");

    private static final Pattern SEP_LINE = Pattern.compile("(?i)\"?sep=([ -~\t])\"?[ ,;\t]*");

    private record Guess(CsvDialect dialect, Header header, int width, long agreeing) {}

    private CsvSources() {}

    public static RecordSource open(Input input, Reading reading, ExpectedHeaders expected, boolean tabs) {
        long firstLine = requireNonNullElse(reading.skip(), 0) + 1L;
        List<String> delimiters = tabs ? List.of("\t", ",", ";", "|") : List.of(",", ";", "\t", "|");
        String opening;
        EncodingCheck encoding;
        boolean marked;
        try (TextReader lines = new TextReader.Lines(input, reading)) {
            Records first = new Records(0);
            lines.fill(first, Header.LOOK_AT + 10, 1 << 16);
            encoding = new EncodingCheck(input.name(), lines.encoding(), reading.encoding() != null);
            marked = lines.isMarked();
            opening = first.bytes.text(0, first.bytes.size);
            String top = first.count == 0 ? "" : first.bytes.text(first.starts[0], first.ends[0]);
            if (top.indexOf(0) >= 0 && (reading.header() || top.length() == 1)) {
                throw encoding.failure(first.lines[0]);
            }
            OTHER_FORMATS.forEach((beginning, advice) -> {
                if (reading.format() == null
                        && reading.delimiter() == null
                        && reading.header()
                        && opening.matches(beginning)) {
                    throw new LoadException(input.name() + " seems to be " + advice + "; or give --format csv");
                }
            });
            delimiters = Separators.of(opening, reading.header())
                    .framed()
                    .map(List::of)
                    .orElse(delimiters);
            Matcher sep = SEP_LINE.matcher(top);
            if (sep.matches()) {
                delimiters = List.of(sep.group(1));
                firstLine = Math.max(firstLine, first.lines[0] + 1);
            }
        }
        if (reading.delimiter() != null) {
            delimiters = List.of(reading.delimiter());
        }
        Guess best = null;
        for (String delimiter : delimiters) {
            if (best == null || opening.contains(delimiter) || firstLine > 1) {
                Guess guess = guess(
                        input,
                        reading,
                        expected,
                        new CsvDialect(delimiter, reading.quote(), reading.escape()),
                        firstLine);
                best = best == null || better(guess, best) ? guess : best;
            }
        }
        if (requireNonNull(best).width == 1 && best.header.matches() == 0 && reading.delimiter() == null) {
            best = otherDelimiter(input, reading, expected, Separators.of(opening, reading.header()), firstLine)
                    .orElse(best);
        }
        return source(input, reading, best, encoding, marked);
    }

    /** A CSV file that the loader itself reads, such as a layout. */
    public static RecordSource own(Path file, List<String> headers) {
        return open(
                new Input(file.toString(), file, null),
                LoadSpec.from(file).build().reading(),
                new ExpectedHeaders(headers, headers),
                false);
    }

    /** One column in which every line has some mark equally often is more likely several. It is sure only if they have the columns' names. */
    private static Optional<Guess> otherDelimiter(
            Input input, Reading reading, ExpectedHeaders expected, Separators seen, long firstLine) {
        if (seen.areAligned()) {
            throw new LoadException(
                    input.name()
                            + ": the fields seem to stand in aligned columns; give --widths or --layout, or --delimiter , if there is just one field");
        }
        return seen.unusual().map(mark -> {
            Guess guess =
                    guess(input, reading, expected, new CsvDialect(mark, reading.quote(), reading.escape()), firstLine);
            if (guess.header.matches() < 2 || mark.equals(" ")) {
                throw new LoadException(input.name() + ": the fields seem to be separated by \"" + mark
                        + "\"; give that as --delimiter, or --delimiter , if there is just one field");
            }
            return guess;
        });
    }

    private static Guess guess(
            Input input, Reading reading, ExpectedHeaders expected, CsvDialect dialect, long firstLine) {
        try (TextReader reader = new CsvReader(input, reading, dialect, false).from(firstLine)) {
            List<Header.Line> lines =
                    Header.sample(input.name(), reader, new CsvSplitter(dialect, true, 0)::splitAll, 0);
            Header header = Header.find(lines, reading, expected);
            int width = header.names().size();
            long agreeing = lines.stream()
                    .filter(line -> line.texts().size() >= width && line.texts().size() <= width + header.spare())
                    .count();
            return new Guess(dialect, header, width, agreeing);
        }
    }

    /** By the names that match, then by how many lines agree on more than one field, then by the number of fields. */
    private static boolean better(Guess guess, Guess best) {
        return Comparator.<Guess>comparingInt(g -> g.header.matches())
                        .thenComparing(g -> g.header.doubt() == null || g.header.line() > 0)
                        .thenComparingLong(g -> g.width > 1 ? g.agreeing : 0)
                        .thenComparingInt(g ->
                                g.dialect.separator.equals(",") && g.width > 1 && g.header.line() == 0 ? 1 : g.width)
                        .compare(guess, best)
                > 0;
    }

    private static RecordSource source(
            Input input, Reading reading, Guess guess, EncodingCheck encoding, boolean marked) {
        CsvDialect dialect = guess.dialect;
        Header header = guess.header;
        String names = String.join("", header.names());
        if (names.contains("\uFFFD") || names.contains(Input.UNDECODABLE)) {
            throw encoding.failure(header.line());
        }
        if (dialect.quote == '"'
                && reading.skip() == null
                && header.line() > 0
                && !header.names().isEmpty()
                && header.names().stream()
                        .anyMatch(name -> name.length() > 2 && name.startsWith("'") && name.endsWith("'"))) {
            throw new LoadException(input.name() + ":" + header.line()
                    + ": the header has single quotes; give --quote \"'\", or --skip " + (header.line() - 1)
                    + " if they are part of the names");
        }
        List<String> notes = new ArrayList<>();
        if (!dialect.separator.equals(",") && reading.delimiter() == null) {
            notes.add("separated by " + dialect.describe());
        }
        if (!encoding.encoding().equals(UTF_8) && reading.encoding() == null) {
            notes.add(encoding.encoding().name());
        }
        Shape shape = header.shape(
                input.name(),
                reading,
                dialect.separator.equals(";") ? Set.of(Shape.Trait.SEMICOLONS) : Set.of(),
                Map.of("format", "csv", "delimiter", dialect.separator),
                notes);
        // Commas and semicolons are common in text, so a real quoted value often has as many as a record.
        boolean doubtsQuotes = !reading.quoteStated() && !header.quotesAll() && !dialect.separator.matches("[,;] ?| ");
        Splitter splitter = new CsvSplitter(dialect, reading.trim(), header.spare());
        return new TextSource(
                input.name(),
                shape,
                () -> new CsvReader(input, reading, dialect, header.quotesAll() && guess.width > 1)
                        .doubtingQuotes(doubtsQuotes ? guess.width + header.spare() : 0)
                        .withoutRowCount(header.underlined() || guess.width > 1)
                        .from(header.dataLine()),
                encoding,
                reading.format() == null ? new DumpWatch(input.name(), splitter) : splitter,
                Set::of,
                new CsvReturn(
                        shape.headers(),
                        dialect.separator,
                        reading.quote(),
                        reading.escape(),
                        reading.comment(),
                        encoding.encoding(),
                        marked));
    }
}
