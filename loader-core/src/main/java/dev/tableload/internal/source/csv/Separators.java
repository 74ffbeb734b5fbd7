package dev.tableload.internal.source.csv;

import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The separators that a file's first lines suggest, beyond the usual ones. */
record Separators(List<String> lines, boolean hasHeader) {
    private static final Pattern ALIGNED = Pattern.compile("\\S {2,}+\\S");
    /** A bar or a semicolon between two like signs, which no value is likely to begin and end with. */
    private static final Pattern FRAMED = Pattern.compile("([~^!@])[|;]\\1|\\|[~^!@;*#]?\\|");

    private static final Pattern UNUSUAL = Pattern.compile("[%^~!@:\\x01\\x1F¦§¬þ‖，；､、،؛│]+");

    static Separators of(String opening, boolean hasHeader) {
        return new Separators(opening.lines().filter(line -> !line.isBlank()).toList(), hasHeader);
    }

    /** One such as {@code ~|~}, which the usual separator inside it would cut in two. Without a header, {@code ||} may be an empty field. */
    Optional<String> framed() {
        return lines.stream()
                .filter(line -> StringUtils.containsAny(line, '|', ';'))
                .findFirst()
                .flatMap(first -> FRAMED.matcher(first)
                        .results()
                        .map(MatchResult::group)
                        .findFirst()
                        .filter(mark -> (hasHeader || mark.length() > 2)
                                && !StringUtils.containsAny(first.replace(mark, ""), mark.replaceAll("[^|;]", "")))
                        .filter(mark -> mark.length() > 2 || isEven(mark) || !isEven("|"))
                        .filter(mark -> 10
                                        * lines.stream()
                                                .filter(line -> StringUtils.countMatches(line, mark)
                                                        == StringUtils.countMatches(first, mark))
                                                .count()
                                > 7L * lines.size()));
    }

    private boolean isEven(String mark) {
        return lines.stream()
                        .map(line -> StringUtils.countMatches(line, mark))
                        .distinct()
                        .count()
                == 1;
    }

    /** For a file that seems to have one column: a mark that every line has equally often. */
    Optional<String> unusual() {
        // Times and sentences have colons and spaces, but their headers do not have as many.
        return Stream.concat(
                        lines.stream()
                                .limit(1)
                                .flatMap(first ->
                                        UNUSUAL.matcher(first).results().map(MatchResult::group)),
                        Stream.of(" "))
                .filter(mark -> hasHeader || !mark.matches("[: @]"))
                .filter(mark -> lines.size() > 1
                        && isEven(mark)
                        && StringUtils.countMatches(lines.get(0), mark) >= (mark.equals(" ") || !hasHeader ? 2 : 1))
                .findFirst();
    }

    boolean areAligned() {
        return lines.size() > 2
                && (lines.get(1).matches("-++( -++)++ *")
                        || lines.stream()
                                .limit(lines.size() - 1L)
                                .allMatch(line -> ALIGNED.matcher(line).find()));
    }
}
