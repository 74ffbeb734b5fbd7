package dev.tableload.internal.convert.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tableload.internal.batch.Cell;
import dev.tableload.internal.source.RecordSource;
import dev.tableload.internal.source.Shape;
import dev.tableload.schema.FieldType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Which of a source's texts stand for a missing value. What takes the whole source to know is found out when a value needs it. */
public final class Markers {
    /** Where types are inferred, these are missing among numbers and dates. */
    public static final List<String> USUAL = List.of("NULL", "NA", "N/A", "#N/A");

    /** What databases write for NULL. */
    public static final String ESCAPED = "\\N";

    private static final String NULL = "NULL";
    private static final String PROVEN = "NULL is proven";
    private static final String BARE = "without quotes: ";

    private final RecordSource source;
    private final List<String> declared;
    private final boolean inferred;
    /** The fields in which NULL could be nothing but a marker. */
    private final Set<Integer> witnesses = ConcurrentHashMap.newKeySet();

    private final Map<String, Boolean> findings = new ConcurrentHashMap<>();

    /** {@code inferred} says that the types are, or were, those that {@code --create} gives. */
    public Markers(RecordSource source, List<String> declared, boolean inferred) {
        this.source = source;
        this.declared = declared;
        this.inferred = inferred;
        if (source.shape().settings().get(Shape.MARKERS) instanceof Map<?, ?> stored) {
            stored.forEach((question, answer) -> findings.put(question.toString(), Boolean.valueOf(answer.toString())));
        }
    }

    /** Says that a field goes into a column that is not text and takes NULL. To be called before the first row. */
    public void witness(int field) {
        witnesses.add(field);
    }

    public boolean areDeclared() {
        return !declared.isEmpty();
    }

    /** Whether a text of this length, which begins so, is worth asking about. Most are not. */
    public boolean mayBe(int length, byte first) {
        return (length <= 4 && (first == 'N' || first == '\\' || first == '#'))
                || (areDeclared() && hasDeclared(length));
    }

    private boolean hasDeclared(int length) {
        for (String marker : declared) {
            if (length >= marker.length() && length <= 3 * marker.length()) {
                return true;
            }
        }
        return false;
    }

    public boolean isMissing(String text, boolean quoted, FieldType kind) {
        boolean bare = source.shape().hasBareText();
        if (declared.contains(text)) {
            return !(quoted && bare && kind.isText() && finds(BARE + text, text, field -> true));
        }
        if (inferred
                && !kind.isText()
                && USUAL.contains(text)
                && (text.equals(NULL) || kind.isNumber() || kind.hasDate() || kind.hasTime())) {
            return true;
        }
        if (!bare || (quoted && kind.isText())) {
            return false;
        }
        return text.equals(ESCAPED)
                ? !quoted || finds(BARE + text, text, field -> true)
                : text.equals(NULL) && finds(PROVEN, NULL, witnesses::contains);
    }

    private boolean finds(String question, String marker, IntPredicate fields) {
        return findings.computeIfAbsent(question, unused -> {
            byte[] wanted = marker.getBytes(UTF_8);
            int[] asked = IntStream.range(0, source.shape().headers().size())
                    .filter(fields)
                    .toArray();
            boolean[] found = {false};
            source.scan(records -> {
                for (int field : asked) {
                    for (int row = 0; row < records.count; row++) {
                        long cell = records.cells[field][row];
                        found[0] |= !Cell.is(cell, Cell.QUOTED)
                                && records.widths[row] <= records.cells.length
                                && Arrays.equals(
                                        records.bytes.array, Cell.from(cell), Cell.to(cell), wanted, 0, wanted.length);
                    }
                }
                return !found[0] && asked.length > 0;
            });
            return found[0];
        });
    }

    /** Whether the source has shown that NULL is its marker. */
    public boolean provedNull() {
        return findings.getOrDefault(PROVEN, false);
    }

    /** What has been found out, for a replay. */
    public Map<String, Boolean> findings() {
        return new TreeMap<>(findings);
    }
}
