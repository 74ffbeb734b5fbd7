package dev.tableload.internal.source;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the header among a source's first lines when there are no names to go by, from the shape of the lines below it. */
final class HeaderGuess {
    /** The header's place among the lines, and another line that could be it just as well. */
    record Choice(int place, Header.@Nullable Line rival) {}

    /** A block of details above a table has no more lines than this. A longer one is a table of its own. */
    private static final int LONGEST_BLOCK = 30;

    private final List<Header.Line> lines;
    /** How many cells a record usually fills. */
    private final long usual;
    /** The fields in which most of the later lines have a number or a date. */
    private final int[] dataFields;

    HeaderGuess(List<Header.Line> lines) {
        this.lines = lines;
        this.usual = lines.stream().mapToLong(Header.Line::filled).sorted().toArray()[lines.size() / 2];
        List<Header.Line> later = lines.subList(lines.size() - Math.max(1, lines.size() / 3), lines.size());
        this.dataFields = IntStream.range(
                        0,
                        later.stream()
                                .mapToInt(line -> line.texts().size())
                                .max()
                                .orElse(0))
                .filter(field ->
                        2 * later.stream().filter(line -> isData(line, field)).count() > later.size())
                .toArray();
    }

    private static String text(Header.Line line, int field) {
        return field < line.texts().size() ? line.texts().get(field).strip() : "";
    }

    private static boolean isData(Header.Line line, int field) {
        return Header.DATA.matcher(text(line, field)).matches();
    }

    /** Up to its last filled cell. */
    private static int width(Header.Line line) {
        return IntStream.range(0, line.texts().size())
                        .filter(field -> !text(line, field).isEmpty())
                        .max()
                        .orElse(-1)
                + 1;
    }

    private boolean followsGap(int place) {
        Header.Line above = lines.get(place - 1);
        return lines.get(place).number()
                > above.number()
                        + String.join("", above.texts()).lines().count()
                        + (above.texts().isEmpty() ? 1 : 0);
    }

    /** Titles and notes fill few cells, the header and the records many. */
    int firstWideLine() {
        for (int i = 0; i < Math.min(lines.size(), Header.LOOK_AT); i++) {
            Header.Line line = lines.get(i);
            // Half of a header's cells may be blank, but a title in a narrow table does not reach the last column.
            boolean half = usual > 0
                    && line.filled() * 2 == usual
                    && !text(line, (int) usual - 1).isEmpty();
            if (half || line.filled() * 2 > usual || (line.texts().isEmpty() && i == 0)) {
                return i;
            }
        }
        return 0;
    }

    Choice choose() {
        int wide = firstWideLine();
        OptionalInt main = IntStream.range(wide + 1, Math.min(lines.size() - 1, Header.LOOK_AT))
                .filter(place -> beginsTable(place, wide))
                .max();
        if (main.isPresent()) {
            int place = main.getAsInt();
            boolean isBlock = place - wide <= LONGEST_BLOCK
                    && !isTable(wide, place)
                    && (width(lines.get(wide)) < width(lines.get(place))
                            || 2 * (place - wide) <= lines.size() - place + 1);
            return isBlock ? new Choice(place, null) : new Choice(wide, lines.get(place));
        }
        if (wide > 0 && !followsGap(wide) && !lines.get(wide - 1).hasData() && !hasNames(lines.get(wide))) {
            // The line above has so many blank cells that it looked like a title.
            Header.Line above = lines.get(wide - 1);
            boolean reaches = above.texts().size() >= usual
                    && (above.filled() > 1
                            || usual == 2
                            || text(above, 0).isEmpty()
                            || (dataFields.length == 0 && !text(above, 0).contains(" ")));
            if (above.filled() > 1 && isRecord(lines.get(wide)) && !hasYears(lines.get(wide))) {
                return new Choice(wide - 1, null);
            }
            if (reaches) {
                return new Choice(wide - 1, lines.get(wide));
            }
        }
        return new Choice(wide, fullerLine(wide));
    }

    /** Whether some lines are names and then several records. Details are pairs of a label and a value, or have one line of values. */
    private boolean isTable(int from, int to) {
        Header.Line names = lines.get(from);
        return width(names) > 2
                && !names.hasData()
                && lines.subList(from + 1, to).stream()
                                .filter(line -> line.hasData() && width(line) == width(names))
                                .count()
                        > 1;
    }

    /** Whether a line has words where the records have numbers and dates. */
    private boolean hasNames(Header.Line line) {
        return dataFields.length > 0
                && Arrays.stream(dataFields).noneMatch(field -> isData(line, field))
                && 2
                                * Arrays.stream(dataFields)
                                        .filter(field -> !text(line, field).isEmpty())
                                        .count()
                        > dataFields.length;
    }

    private boolean isRecord(Header.Line line) {
        return Arrays.stream(dataFields).anyMatch(field -> isData(line, field));
    }

    private static boolean hasYears(Header.Line line) {
        return line.texts().stream()
                        .filter(text -> text.matches("(19|20)\\d\\d"))
                        .count()
                > 1;
    }

    /** Whether a line is the header of a table below the first wide line: it is wider than all above it, or stands apart from them. */
    private boolean beginsTable(int place, int wide) {
        Header.Line line = lines.get(place);
        boolean wider = lines.subList(wide, place).stream().allMatch(above -> width(above) < width(line));
        boolean apart = followsGap(place) && !followsGap(place + 1);
        boolean heads = dataFields.length == 0
                ? wider && apart && !line.hasData()
                : hasNames(line) && isRecord(lines.get(place + 1));
        return heads && line.filled() * 2 > usual && (apart || (wider && place - wide > 1));
    }

    /** The line with the most cells filled, if that has more, between a possible header and the first one with a number or a date. */
    private Header.@Nullable Line fullerLine(int header) {
        Header.Line first = lines.get(header);
        boolean onlyFirstBlank = first.texts().stream().skip(1).noneMatch(String::isBlank);
        return onlyFirstBlank || lines.stream().noneMatch(Header.Line::hasData)
                ? null
                : lines.stream()
                        .skip(header + 1L)
                        .takeWhile(line -> !line.hasData())
                        .filter(line -> line.filled() > first.filled())
                        .max(Comparator.comparingLong(Header.Line::filled))
                        .orElse(null);
    }
}
