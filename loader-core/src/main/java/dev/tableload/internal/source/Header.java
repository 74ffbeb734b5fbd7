package dev.tableload.internal.source;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.batch.Records;
import dev.tableload.internal.text.Names;
import dev.tableload.internal.text.Values;
import dev.tableload.row.LoadException;
import dev.tableload.spec.Reading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which of a source's first rows is its header, and what it names.
 *
 * @param dataLine the first line that can hold a record
 * @param line the header's own; 0 if there is none
 * @param matches how many of the expected names it has
 * @param underlined whether a row of dashes follows it
 * @param doubt why the choice cannot be trusted
 */
public record Header(
        List<String> names,
        int spare,
        long line,
        long dataLine,
        int matches,
        boolean quotesAll,
        boolean underlined,
        @Nullable String doubt) {
    public static final int LOOK_AT = 100;

    static final Pattern DATA = Pattern.compile(
            "[-+(]?\\p{Sc}?[-(]?[\\d.,]*\\d[\\d.,]*\\)?( ?\\p{Sc})?|\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}([ T].*)?");

    /** One of the first rows; a row that could not be split has no texts. */
    public record Line(long number, List<String> texts, boolean quoted) {
        long filled() {
            return texts.stream().filter(text -> !text.isBlank()).count();
        }

        boolean hasData() {
            return texts.stream().anyMatch(text -> DATA.matcher(text).matches() || isMostlyNumbers(text));
        }

        /** As a line of aligned columns is, when it is read as one field. */
        private static boolean isMostlyNumbers(String text) {
            List<String> words =
                    text.indexOf(' ') < 0 ? List.of() : List.of(text.strip().split(" +", 50));
            return words.stream().filter(word -> DATA.matcher(word).matches()).count() * 2 > words.size();
        }
    }

    /** Splits the first records, however many fields they have. A reader that gives fields itself needs room for them. */
    public static List<Line> sample(String source, RecordReader reader, Consumer<Records> split, int room) {
        List<Line> lines = new ArrayList<>();
        Records records = new Records(room);
        long size = 0;
        while (lines.size() < LOOK_AT + 10
                && (size < 1 << 20 || lines.size() < 2)
                && reader.fill(records, 16, 1 << 14)) {
            size += records.bytes.size;
            split.accept(records);
            int widest = Math.min(
                    Records.MAX_FIELDS,
                    Arrays.stream(records.widths, 0, records.count).max().orElse(0));
            if (widest > records.cells.length) {
                records.cells = new long[widest][records.starts.length];
                split.accept(records);
            }
            for (int row = 0; row < records.count; row++) {
                if (records.widths[row] > Records.MAX_FIELDS && lines.isEmpty()) {
                    throw tooWide(source, records.lines[row]);
                }
                boolean quoted = records.widths[row] > 0;
                for (int field = 0; field < Math.min(records.widths[row], Records.MAX_FIELDS); field++) {
                    long cell = records.cells[field][row];
                    quoted &= Cell.is(cell, Cell.QUOTED)
                            || (field > 0 && Cell.from(cell) == Cell.to(cell) && field == records.widths[row] - 1);
                }
                lines.add(new Line(records.lines[row], records.texts(row), quoted));
            }
        }
        return lines;
    }

    public static LoadException tooWide(String source, long line) {
        return new LoadException(source + ":" + line + ": the record has more than the limit of "
                + Values.count(Records.MAX_FIELDS, "field") + "; check the delimiter and the line ends");
    }

    /** For a source that is right to have no line at all. */
    public static Header ofEmptySource(List<String> names) {
        return new Header(names, 0, 1, Long.MAX_VALUE, 0, false, false, null);
    }

    /** For a format in which quotes say nothing about the file. */
    public Header unquoted() {
        return new Header(names, 0, line, dataLine, matches, false, underlined, doubt);
    }

    /** sqlcmd puts under each name at least as many dashes as that has letters. */
    private static boolean underlines(Line line, Line header) {
        return line.number == header.number + 1
                && line.texts.size() == header.texts.size()
                && line.texts.stream().anyMatch(text -> text.length() > 1)
                && IntStream.range(0, line.texts.size())
                        .allMatch(i -> line.texts.get(i).matches("-+")
                                && line.texts.get(i).length()
                                        >= header.texts.get(i).length());
    }

    public static Header find(List<Line> lines, Reading reading, ExpectedHeaders expected) {
        if (lines.isEmpty()) {
            return new Header(
                    reading.fields(),
                    0,
                    0,
                    1,
                    0,
                    false,
                    false,
                    reading.header() || reading.fields().isEmpty() ? "the file is empty" : null);
        }
        if (!reading.header()) {
            return absent(lines, reading, expected);
        }
        Set<String> folded = new HashSet<>();
        Stream.concat(expected.names().stream(), reading.fields().stream().filter(name -> !name.equals("-")))
                .forEach(name -> folded.add(Names.fold(name)));
        boolean isFirst = reading.skip() != null || lines.get(0).texts.contains(Shape.PROBLEM);
        int candidates = isFirst ? 1 : Math.min(lines.size(), LOOK_AT);
        Line rival = null;
        int best = 0;
        int most = 0;
        for (int i = 0; i < candidates && most < folded.size(); i++) {
            // A line below the first must do better than the rows that it would turn into a title.
            int matches = HeaderNames.matches(HeaderNames.of(lines, i, reading.headerRows(), folded), folded);
            if (matches > most && (most == 0 || !lines.get(i).hasData() || matches > most + 1)) {
                rival = rival == null && headsRecords(lines, best, i, most) ? lines.get(best) : rival;
                best = i;
                most = matches;
            }
        }
        if (!isFirst && (most == 0 || most * 2L < lines.get(best).filled())) {
            HeaderGuess guess = new HeaderGuess(lines);
            int widest = guess.firstWideLine();
            best = most == 0 || widest < best ? widest : best;
            if (most == 0 && reading.headerRows() == 1) {
                HeaderGuess.Choice choice = guess.choose();
                best = choice.place();
                rival = choice.rival();
            } else if (most == 0) {
                // An upper row of merged cells is as sparse as a title, so only the records show where the header ends.
                int rows = reading.headerRows();
                while (best > widest - rows + 1 && isRightBelow(lines, best) && hasData(lines, best + rows - 1)) {
                    best--;
                }
                rival = isRightBelow(lines, best) && !hasData(lines, best + rows) ? lines.get(best - 1) : null;
            }
        }
        int last = Math.min(best + reading.headerRows(), lines.size()) - 1;
        boolean underlined = last + 1 < lines.size() && underlines(lines.get(last + 1), lines.get(last));
        List<Line> data = lines.subList(last + (underlined ? 2 : 1), lines.size());
        Line first = lines.get(best);
        List<String> names = HeaderNames.of(lines, best, reading.headerRows(), folded);
        boolean labelled = !names.equals(HeaderNames.of(lines, best, reading.headerRows()));
        int named = reading.fields().isEmpty()
                ? Math.max(HeaderWidths.used(names, data), HeaderWidths.wanted(names, data, expected))
                : reading.fields().size();
        int spare = Math.max(0, Math.max(names.size(), HeaderWidths.usual(data, named)) - named);
        String doubt = rival == null
                ? doubt(
                        lines.subList(best, last + 1),
                        data,
                        labelled && lines.get(last).hasData() ? 0 : most,
                        reading,
                        expected)
                : "the header could be line " + first.number + " or line " + rival.number + "; say which with --skip "
                        + (first.number - 1) + " or --skip " + (rival.number - 1);
        if (!reading.fields().isEmpty() && (named < HeaderWidths.used(names, data) || named > names.size())) {
            doubt = fieldsDiffer(named, names.size());
        }
        names = reading.fields().isEmpty() ? names.subList(0, named) : reading.fields();
        return new Header(
                HeaderNames.distinct(names),
                spare,
                first.number,
                data.isEmpty() ? Long.MAX_VALUE : data.get(0).number,
                most,
                first.quoted && data.stream().allMatch(line -> line.quoted || line.texts.isEmpty()),
                underlined,
                doubt);
    }

    /** Whether a line is mostly columns' names, with a record under it before a better header. Skipping it would lose records. */
    private static boolean headsRecords(List<Line> lines, int place, int better, int matches) {
        Line line = lines.get(place);
        return matches > 1
                && matches * 2L > line.filled()
                && place + 1 < better
                && isRightBelow(lines, place + 1)
                && lines.get(place + 1).filled() * 2 > line.filled();
    }

    private static boolean isRightBelow(List<Line> lines, int place) {
        return place > 0 && lines.get(place - 1).number + 1 == lines.get(place).number;
    }

    private static boolean hasData(List<Line> lines, int place) {
        return place < lines.size() && lines.get(place).hasData();
    }

    private static String fieldsDiffer(int named, int found) {
        return "--fields has " + Values.count(named, "name") + ", but the file has " + Values.count(found, "field")
                + "; name each one, with - for those to leave out";
    }

    /** Taking a record for the header would lose it, so a header that names no column must at least look like one. */
    private static @Nullable String doubt(
            List<Line> rows, List<Line> data, int matches, Reading reading, ExpectedHeaders expected) {
        Line first = rows.get(0);
        if (first.texts.isEmpty()) {
            return "line " + first.number + ", the header, cannot be split; mend its quotes, or give --quote or --skip";
        }
        if (matches > 0 || reading.skip() != null) {
            return null;
        }
        Line last = rows.get(rows.size() - 1);
        if (rows.size() > 1 && last.hasData()) {
            return "line " + last.number
                    + " may be a record, not part of the header; give fewer --header-rows, or --skip "
                    + (first.number - 1) + " if the header does start on line " + first.number;
        }
        boolean namesUnused =
                !reading.fields().isEmpty() || expected.names().stream().anyMatch(name -> name.startsWith("#"));
        boolean likeData = first.hasData() || (namesUnused && data.stream().noneMatch(Line::hasData));
        return !likeData
                ? null
                : "line " + first.number
                        + " may be a record, not a header; give --no-header if the file has none, or --skip "
                        + (first.number - 1) + " if that line is it";
    }

    private static Header absent(List<Line> lines, Reading reading, ExpectedHeaders expected) {
        int usual = HeaderWidths.usual(lines, Integer.MAX_VALUE);
        int named = reading.fields().isEmpty()
                ? expected.columns().size()
                : reading.fields().size();
        int used = HeaderWidths.used(Collections.nCopies(usual, ""), lines);
        int filled = IntStream.range(0, usual)
                        .filter(field -> lines.stream()
                                .anyMatch(line -> field < line.texts.size()
                                        && !line.texts.get(field).isBlank()))
                        .max()
                        .orElse(0)
                + 1;
        int width = named >= used && named <= usual ? named : Math.min(usual, filled);
        boolean differs = !reading.fields().isEmpty() && width != named;
        List<String> names = reading.fields().isEmpty() ? Collections.nCopies(width, "") : reading.fields();
        return new Header(
                HeaderNames.distinct(names),
                usual - width,
                0,
                lines.get(0).number,
                0,
                false,
                false,
                differs ? fieldsDiffer(named, usual) : null);
    }

    /** The shape of a source with this header. */
    public Shape shape(
            String source,
            Reading reading,
            Set<Shape.Trait> traits,
            Map<String, Object> settings,
            List<String> recognised) {
        if (doubt != null) {
            throw new LoadException(source + ": " + doubt);
        }
        Set<Shape.Trait> all = new HashSet<>(traits);
        boolean unnamed = names.contains(Shape.PROBLEM)
                && names.stream().allMatch(name -> name.equals(Shape.PROBLEM) || name.matches("#\\d+"));
        if ((line == 0 && reading.fields().isEmpty()) || unnamed) {
            all.add(Shape.Trait.POSITIONAL);
        }
        if (quotesAll) {
            all.add(Shape.Trait.QUOTES_ALL);
        }
        List<String> notes = new ArrayList<>(recognised);
        if (line > 1) {
            notes.add("header on line " + line + ", " + Values.count(line - 1, "line") + " skipped above it");
        }
        if (underlined) {
            notes.add("the dashes under the header and any count of rows are not data");
        }
        return new Shape(names, spare, all, Map.of(), settings, notes);
    }
}
