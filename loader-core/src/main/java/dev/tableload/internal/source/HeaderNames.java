package dev.tableload.internal.source;

import dev.tableload.internal.text.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The fields' names, from a header's rows. */
final class HeaderNames {
    private HeaderNames() {}

    static int matches(List<String> names, Set<String> folded) {
        return (int) names.stream()
                .map(Names::fold)
                .filter(folded::contains)
                .distinct()
                .count();
    }

    /** The names of a header of several rows. If its first row has the columns' names by itself, the others are only labels. */
    static List<String> of(List<Header.Line> lines, int first, int rows, Set<String> folded) {
        List<String> joined = of(lines, first, rows);
        List<String> alone = rows == 1 ? joined : of(lines, first, 1);
        return rows > 1 && matches(alone, folded) > matches(joined, folded) ? alone : joined;
    }

    /** The names in some rows, joined. A blank in an upper row continues the cell to its left, as a merged cell does. */
    static List<String> of(List<Header.Line> lines, int first, int rows) {
        List<Header.Line> parts = lines.subList(first, Math.min(first + rows, lines.size()));
        List<String> names = new ArrayList<>();
        String[] above = new String[parts.size()];
        Arrays.fill(above, "");
        for (int field = 0,
                        width =
                                parts.stream()
                                        .mapToInt(line -> line.texts().size())
                                        .max()
                                        .orElse(0);
                field < width;
                field++) {
            Set<String> words = new LinkedHashSet<>();
            boolean any = false;
            for (int row = 0; row < parts.size(); row++) {
                String text = field < parts.get(row).texts().size()
                        ? parts.get(row).texts().get(field).strip()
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

    /** A blank header is {@code #4}, and a repeated one {@code name#4}. */
    static List<String> distinct(List<String> names) {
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
}
