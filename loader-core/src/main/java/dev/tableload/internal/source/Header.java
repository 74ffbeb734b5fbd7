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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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

    private static int matches(List<String> names, Set<String> folded) {
        return (int) names.stream()
                .map(Names::fold)
                .filter(folded::contains)
                .distinct()
                .count();
    }

    /** The names of a header of several rows. If its first row has the columns' names by itself, the others are only labels. */
    private static List<String> names(List<Line> lines, int first, int rows, Set<String> folded) {
        List<String> joined = names(lines, first, rows);
        List<String> alone = rows == 1 ? joined : names(lines, first, 1);
        return rows > 1 && matches(alone, folded) > matches(joined, folded) ? alone : joined;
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
            int matches = matches(names(lines, i, reading.headerRows(), folded), folded);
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
        List<String> names = names(lines, best, reading.headerRows(), folded);
        boolean labelled = !names.equals(names(lines, best, reading.headerRows()));
        int named = reading.fields().isEmpty()
                ? Math.max(usedWidth(names, data), wantedWidth(names, data, expected))
                : reading.fields().size();
        int spare = Math.max(0, Math.max(names.size(), usualWidth(data, named)) - named);
        String doubt = rival == null
                ? doubt(
                        lines.subList(best, last + 1),
                        data,
                        labelled && lines.get(last).hasData() ? 0 : most,
                        reading,
                        expected)
                : "the header could be line " + first.number + " or line " + rival.number + "; say which with --skip "
                        + (first.number - 1) + " or --skip " + (rival.number - 1);
        if (!reading.fields().isEmpty() && (named < usedWidth(names, data) || named > names.size())) {
            doubt = fieldsDiffer(named, names.size());
        }
        names = reading.fields().isEmpty() ? names.subList(0, named) : reading.fields();
        return new Header(
                distinct(names),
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
        int usual = usualWidth(lines, Integer.MAX_VALUE);
        int named = reading.fields().isEmpty()
                ? expected.columns().size()
                : reading.fields().size();
        int used = usedWidth(Collections.nCopies(usual, ""), lines);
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
                distinct(names),
                usual - width,
                0,
                lines.get(0).number,
                0,
                false,
                false,
                differs ? fieldsDiffer(named, usual) : null);
    }

    /** The names in some rows, joined. A blank in an upper row continues the cell to its left, as a merged cell does. */
    private static List<String> names(List<Line> lines, int first, int rows) {
        List<Line> parts = lines.subList(first, Math.min(first + rows, lines.size()));
        List<String> names = new ArrayList<>();
        String[] above = new String[parts.size()];
        Arrays.fill(above, "");
        for (int field = 0,
                        width =
                                parts.stream()
                                        .mapToInt(line -> line.texts.size())
                                        .max()
                                        .orElse(0);
                field < width;
                field++) {
            Set<String> words = new LinkedHashSet<>();
            boolean any = false;
            for (int row = 0; row < parts.size(); row++) {
                String text = field < parts.get(row).texts.size()
                        ? parts.get(row).texts.get(field).strip()
                        : "";
                if (!text.isEmpty() || any || row == parts.size() - 1) {
                    above[row] = text;
                }
                any |= !text.isEmpty();
                words.add(above[row]);
            }
            words.remove("");
            names.add(any ? String.join(" ", words) : "");
        }
        return names;
    }

    /** Up to the last unnamed field that a column is waiting for; or, with no table yet, that has any value. */
    private static int wantedWidth(List<String> names, List<Line> data, ExpectedHeaders expected) {
        return IntStream.rangeClosed(1, names.size())
                .filter(place -> expected.names().isEmpty()
                        ? data.stream()
                                .anyMatch(line -> place <= line.texts.size()
                                        && !line.texts.get(place - 1).isBlank())
                        : names.get(place - 1).isEmpty()
                                && (expected.names().contains("#" + place)
                                        || expected.names().contains("column_" + place)))
                .max()
                .orElse(0);
    }

    /** The commonest number of fields, but no more than {@code named} unless nine lines in ten have that many. */
    static int usualWidth(List<Line> lines, int named) {
        Map<Integer, Integer> counts = new TreeMap<>();
        lines.stream()
                .filter(line -> !line.texts.isEmpty())
                .forEach(line -> counts.merge(line.texts.size(), 1, Integer::sum));
        int usual = counts.entrySet().stream()
                .max(Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
        // Extra separators are a habit only if nearly every line has them; on a few lines they mean shifted values.
        return usual > named
                        && counts.getOrDefault(usual, 0) * 10L
                                < lines.stream()
                                                .filter(line -> line.texts.size() > 1)
                                                .count()
                                        * 9L
                ? named
                : usual;
    }

    /** Without the unnamed fields at the end that are mostly empty; a value in one of those is a stray. */
    private static int usedWidth(List<String> names, List<Line> data) {
        int width = names.size();
        while (width > 1 && names.get(width - 1).isEmpty()) {
            int field = width - 1;
            if (data.stream()
                                    .filter(line -> field < line.texts.size()
                                            && !line.texts.get(field).isBlank())
                                    .count()
                            * 2
                    > data.size()) {
                break;
            }
            width--;
        }
        return width;
    }

    /** A blank header is {@code #4}, and a repeated one {@code name#4}. */
    private static List<String> distinct(List<String> names) {
        Set<String> seen = new LinkedHashSet<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name.isEmpty() || !seen.add(name)) {
                String numbered = name + "#" + (i + 1);
                while (!seen.add(numbered)) {
                    numbered += "#";
                }
            }
        }
        return List.copyOf(seen);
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
