package dev.tableload.internal.source;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How many fields a source really has, by its header and its first records. */
final class HeaderWidths {
    private HeaderWidths() {}

    /** Up to the last unnamed field that a column is waiting for; or, with no table yet, that has any value. */
    static int wanted(List<String> names, List<Header.Line> data, ExpectedHeaders expected) {
        return IntStream.rangeClosed(1, names.size())
                .filter(place -> expected.names().isEmpty()
                        ? data.stream()
                                .anyMatch(line -> place <= line.texts().size()
                                        && !line.texts().get(place - 1).isBlank())
                        : names.get(place - 1).isEmpty()
                                && (expected.names().contains("#" + place)
                                        || expected.names().contains("column_" + place)))
                .max()
                .orElse(0);
    }

    /** The commonest number of fields, but no more than {@code named} unless nine lines in ten have that many. */
    static int usual(List<Header.Line> lines, int named) {
        Map<Integer, Integer> counts = new TreeMap<>();
        lines.stream()
                .filter(line -> !line.texts().isEmpty())
                .forEach(line -> counts.merge(line.texts().size(), 1, Integer::sum));
        int usual = counts.entrySet().stream()
                .max(Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
        // Extra separators are a habit only if nearly every line has them; on a few lines they mean shifted values.
        return usual > named
                        && counts.getOrDefault(usual, 0) * 10L
                                < lines.stream()
                                                .filter(line -> line.texts().size() > 1)
                                                .count()
                                        * 9L
                ? named
                : usual;
    }

    /** Without the unnamed fields at the end that are mostly empty; a value in one of those is a stray. */
    static int used(List<String> names, List<Header.Line> data) {
        int width = names.size();
        while (width > 1 && names.get(width - 1).isEmpty()) {
            int field = width - 1;
            if (data.stream()
                                    .filter(line -> field < line.texts().size()
                                            && !line.texts().get(field).isBlank())
                                    .count()
                            * 2
                    > data.size()) {
                break;
            }
            width--;
        }
        return width;
    }
}
